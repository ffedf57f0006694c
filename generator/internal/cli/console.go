package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/pipeline"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source/emit"
)

// errReported ends a command with status 1 after it has said why itself.
var errReported = errors.New("failed")

// usageError ends a command with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// console is where commands talk: results to stdout, all else to stderr.
type console struct {
	stdout, stderr io.Writer
	terminal       bool // stderr is one
	extras         Extras

	mu       sync.Mutex
	barShown bool
}

func newConsole(stdout, stderr io.Writer) *console {
	file, ok := stderr.(*os.File)
	return &console{stdout: stdout, stderr: stderr, terminal: ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (c *console) isLite() bool { return c.extras.Pulumi == nil }

func (c *console) program() string {
	if c.isLite() {
		return "facet-lite"
	}
	return "facet"
}

// available leaves out the targets that this program lacks.
func (c *console) available(targets []string) []string {
	return slices.DeleteFunc(targets, func(name string) bool { return c.isLite() && pipeline.NeedsPulumi(name) })
}

// notef prints a line to stderr, in place of any progress bar.
func (c *console) notef(format string, args ...any) {
	c.clearProgress()
	fmt.Fprintf(c.stderr, format+"\n", args...)
}

// report prints diagnostics to stderr, and returns errReported if one is an error.
func (c *console) report(diags diag.List) error {
	c.clearProgress()
	fmt.Fprint(c.stderr, diags.Sorted().Text())
	if diags.HasErrors() {
		return errReported
	}
	return nil
}

func (c *console) printJSON(value any) error {
	text, err := emit.JSON(value)
	if err == nil {
		_, err = c.stdout.Write(text)
	}
	return err
}

// progress returns a function that draws a bar, and that any goroutine may call.
// The bar shows only on a terminal, and only once the work has taken a moment.
func (c *console) progress(label string) func(done, total int) {
	const width, quietFor, redrawEvery = 30, 300 * time.Millisecond, 80 * time.Millisecond
	next := time.Now().Add(quietFor)
	return func(done, total int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if !c.terminal || total <= 0 || time.Now().Before(next) {
			return
		}
		next, c.barShown = time.Now().Add(redrawEvery), true
		bar := strings.Repeat("=", width*min(done, total)/total)
		fmt.Fprintf(c.stderr, "\r%s [%-*s] %d/%d", label, width, bar, done, total)
	}
}

func (c *console) clearProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.barShown {
		c.barShown = false
		fmt.Fprintf(c.stderr, "\r%79s\r", "")
	}
}

var count = names.Count
