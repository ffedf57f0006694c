package ctl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/runtime/ctl/internal/sandbox"
)

func (r *run) sandboxCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sandbox", Short: "Run a simulated cloud on loopback, to try everything without an account", Args: cobra.NoArgs}
	port := cmd.Flags().Uint16("port", 0, "the port on 127.0.0.1 (default: a free one)")
	speed := cmd.Flags().Float64("speed", 10, "how many times faster than the real cloud rollouts go")
	folder := cmd.Flags().String("samples", "", "the `FOLDER` for the sample manifests (default: a new temporary one)")
	typeFiles := cmd.Flags().StringArray("type", nil, "simulate a further kind, from the cloud's own schema `FILE`; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !(*speed > 0) {
			return usagef("--speed must be above zero")
		}
		types, err := r.readSaved(*typeFiles)
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
		if err != nil {
			return err
		}
		defer listener.Close()
		url := "http://" + listener.Addr().String()
		handler, env, err := r.Sandbox.Start(sandbox.Options{URL: url, Speed: *speed, Types: types})
		if err != nil {
			return err
		}
		samples, err := r.writeSamples(*folder)
		if err != nil {
			return fmt.Errorf("writing the samples: %w", err)
		}
		if err := r.introduce(url, env, samples); err != nil {
			return err
		}
		ctx, cancel := r.bounded(cmd.Context())
		defer cancel()
		server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
		defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports what matters
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}
	return cmd
}

// writeSamples leaves a file that is already there as it is, since the user may have edited it.
func (r *run) writeSamples(folder string) (string, error) {
	if r.Sandbox.Samples == nil {
		return "", nil
	}
	var err error
	if folder == "" {
		folder, err = os.MkdirTemp("", r.Name+"-sandbox-")
	} else {
		err = os.MkdirAll(folder, 0o777)
	}
	if err != nil {
		return "", err
	}
	entries, err := fs.ReadDir(r.Sandbox.Samples, ".")
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); !exists(path) {
			text, readErr := fs.ReadFile(r.Sandbox.Samples, entry.Name())
			err = errors.Join(err, readErr, os.WriteFile(path, text, 0o666))
		}
	}
	if err != nil {
		return "", err
	}
	return filepath.Abs(folder)
}

func (r *run) introduce(url string, env []string, samples string) error {
	variables := map[string]string{}
	var lines, unset []string
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if value == "" { // to the AWS CLI, an empty variable is not an unset one
			unset = append(unset, name)
		} else {
			variables[name] = value
			lines = append(lines, "export "+name+"="+shellQuoted(value))
		}
	}
	for few := range slices.Chunk(unset, 3) {
		lines = append(lines, "unset "+strings.Join(few, " "))
	}
	if r.format == formatJSON {
		return r.out.json(struct {
			URL     string            `json:"url"`
			Env     map[string]string `json:"env"`
			Unset   []string          `json:"unset,omitempty"`
			Samples string            `json:"samples,omitempty"`
		}{url, variables, unset, samples})
	}
	r.err.linef("A simulated cloud is listening on %s. It keeps nothing; Ctrl-C stops it.\nIn another terminal, paste:\n", url)
	r.out.linef("%s", strings.Join(lines, "\n"))
	r.err.linef("\nThen try:\n")
	for _, line := range r.Sandbox.Tour {
		r.err.linef("  %s %s", r.Name, strings.ReplaceAll(line, "$SAMPLES", shellQuoted(samples)))
	}
	return nil
}

var needsNoQuotes = regexp.MustCompile(`^[\w./:@%+=,-]+$`)

func shellQuoted(text string) string {
	if needsNoQuotes.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
