// Package plugin runs a user's program on the model, and checks its answer.
package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
)

const (
	maxAnswer = 256 << 20
	// maxStderr is how much of the end of a failed plugin's standard error is shown.
	maxStderr = 2 << 10
	// pipeGrace is how long a plugin's children may hold its streams open after it has ended.
	pipeGrace = 2 * time.Second
)

var (
	errTimeout  = errors.New("timed out")
	errTooLarge = fmt.Errorf("it printed more than %d MiB", maxAnswer>>20)
)

// Run hands the request to a plugin, and returns its files with paths from the output folder. With an error, it returns none.
func Run(ctx context.Context, p config.Plugin, request []byte) ([]target.File, diag.List) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(p.Timeout, func() { stop(errTimeout) }).Stop()
	stdout, stderr := &limited{overflow: stop}, &tail{}
	cmd := exec.CommandContext(ctx, p.Command[0], p.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.Dir, bytes.NewReader(request), stdout, stderr, pipeGrace
	killWithChildren(cmd)
	err := cmd.Run()

	var files []target.File
	var diags diag.List
	fail := func(format string, args ...any) *diag.Diagnostic {
		return diags.Errorf(p.Pos, "plugin-failed", "the plugin %s %s", p.Name, fmt.Sprintf(format, args...))
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errTimeout):
		fail("did not finish within %s, and was stopped", p.Timeout).Hintf("if it needs longer, set its `timeout`")
	case cause != nil:
		fail("was stopped: %v", cause)
	case cmd.Process == nil:
		fail("cannot be started: %v", err).Hintf("name a program on the PATH, or one from the folder of %s, as in ./plugin", config.FileName)
	case errors.Is(err, exec.ErrWaitDelay):
		_ = cmd.Cancel()
		fail("left a process behind that holds its output open")
	case err != nil:
		fail("failed: %v", err)
	default:
		files, diags = read(p, stdout.text)
	}
	// A plugin that reports its own error has said why already.
	if i := slices.IndexFunc(diags, func(d diag.Diagnostic) bool { return d.ID != "plugin" }); i >= 0 {
		diags[i].Hint = strings.TrimSpace(strings.ToValidUTF8(strings.TrimSpace(string(stderr.text)), "") + "\n" + diags[i].Hint)
	}
	return files, diags
}

// limited collects up to maxAnswer bytes.
type limited struct {
	text     []byte
	overflow func(error)
}

func (l *limited) Write(data []byte) (int, error) {
	if len(l.text)+len(data) > maxAnswer {
		l.overflow(errTooLarge)
		return 0, errTooLarge
	}
	l.text = append(l.text, data...)
	return len(data), nil
}

// tail keeps the last maxStderr bytes.
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-maxStderr):]
	return len(data), nil
}
