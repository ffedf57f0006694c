package manual

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/fences"
)

// Reader follows pages in one terminal, as a user would. docs/internals/testing.md lists the conventions.
type Reader struct {
	// Dir is where each terminal opens.
	Dir string
	// Env is added to the environment of each terminal.
	Env []string
	// Instead holds pairs of a text in the page's blocks and what takes its place.
	Instead []string

	t *testing.T
	// own is a folder with the programs on PATH, and with the terminal's variables and working folder.
	own string
}

// NewReader returns a reader in dir, who has the named tools on PATH.
func NewReader(t *testing.T, dir string, tools ...string) *Reader {
	r := &Reader{Dir: dir, t: t, own: t.TempDir()}
	harness.Write(t, filepath.Join(r.own, "variables"), "")
	harness.Write(t, filepath.Join(r.own, "folder"), dir)
	for _, name := range tools {
		r.Provide(name, fmt.Sprintf(`exec %q "$@"`, harness.Tool(t, name)))
	}
	return r
}

// Clone makes a stand-in for a clone in dir, and returns it. It has no source: [Reader.Follow] supplies what a page builds from cmd.
func Clone(t *testing.T, dir string) string {
	dir = filepath.Join(dir, "facet")
	harness.Must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(harness.Root("examples"))))
	harness.Must(t, os.Symlink(harness.Root("out"), filepath.Join(dir, "out")))
	return dir
}

// Provide puts a shell script on PATH.
func (r *Reader) Provide(name, script string) { r.writeScript(filepath.Join(r.own, name), script) }

// Install puts one of Facet's commands on PATH.
func (r *Reader) Install(name string) { r.Provide(name, r.hurried(name)) }

func (r *Reader) writeScript(path, script string) {
	harness.Write(r.t, path, "#!/bin/sh\n"+script+"\n")
	harness.Must(r.t, os.Chmod(path, 0o755))
}

// hurried returns a script that runs one of Facet's commands with a short poll.
func (r *Reader) hurried(name string) string {
	flags := map[string]string{"facetctl": "--poll=50ms", "facet-controller": "--poll=200ms"}
	return fmt.Sprintf(`exec %q %s "$@"`, harness.Command(r.t, name), flags[name])
}

var (
	fileLead    = regexp.MustCompile("[Ww]rite `([^`]+)`:$")
	buildLine   = regexp.MustCompile(`(?m)^go (build|install) .*\./cmd/\w.*$`)
	commandPath = regexp.MustCompile(`\./cmd/(\S+)`)
)

// Follow writes the page's files, runs its commands, and fails the test unless they print what the page shows.
func (r *Reader) Follow(page string) {
	r.t.Helper()
	var output string
	for _, block := range fences.All(harness.Read(r.t, harness.Root("docs", page))) {
		text := strings.TrimSuffix(strings.NewReplacer(r.Instead...).Replace(block.Text), "\n")
		switch file := fileLead.FindStringSubmatch(block.Lead); {
		case file != nil:
			harness.Write(r.t, filepath.Join(r.folder(), file[1]), text+"\n")
		case block.Language == "text":
			if !shows(output, text) {
				r.t.Errorf("%s shows\n%s\nbut the commands printed\n%s", page, text, output)
			}
		case block.Language != "sh":
			r.t.Fatalf("%s does not say what to do with\n%s", page, text)
		case strings.HasSuffix(text, "# keeps running"):
			r.start(r.Dir, "exec "+text)
		case strings.HasSuffix(text, "&"):
			r.start(r.folder(), r.resume()+"exec "+strings.TrimSuffix(text, "&"))
		default:
			output = r.Run(buildLine.ReplaceAllStringFunc(text, r.supply))
		}
	}
}

// shows tells whether output holds the text, in which "…" stands for anything.
func shows(output, text string) bool {
	for part := range strings.SplitSeq(text, "…") {
		var found bool
		if _, output, found = strings.Cut(output, strings.Trim(part, "\n")); !found {
			return false
		}
	}
	return true
}

// supply stands in for a line that builds Facet's commands, since the harness shares one build among all tests.
func (r *Reader) supply(line string) string {
	for _, match := range commandPath.FindAllStringSubmatch(line, -1) {
		if name := match[1]; strings.HasPrefix(line, "go install") {
			r.Install(name)
		} else {
			r.writeScript(filepath.Join(r.folder(), "bin", name), r.hurried(name))
		}
	}
	return ""
}

func (r *Reader) folder() string { return harness.Read(r.t, filepath.Join(r.own, "folder")) }

func (r *Reader) open() string { return fmt.Sprintf("PATH=%q:$PATH\nexec 2>&1\n", r.own) }

func (r *Reader) resume() string { return fmt.Sprintf(". %q/variables\n", r.own) }

// Run runs commands in the reader's terminal, and returns all that they print. The last must fail if it ends in "# fails".
func (r *Reader) Run(commands string) string {
	r.t.Helper()
	script := commands
	if strings.HasSuffix(commands, "# fails") {
		last := strings.LastIndexByte(commands, '\n') + 1
		script = commands[:last] + "if " + commands[last:] + "\nthen exit 1; fi"
	}
	save := fmt.Sprintf("\nexport -p > %[1]q/variables; printf %%s \"$PWD\" > %[1]q/folder", r.own)
	result := harness.Exec(r.t, r.folder(), r.Env, "bash", "-ec", r.open()+r.resume()+script+save)
	if result.Code != 0 {
		r.t.Fatalf("%s\nended otherwise than the page says:\n%s%s", commands, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// start runs a program until the test ends. If it is the sandbox, the reader pastes the lines that it prints.
func (r *Reader) start(dir, script string) {
	const sandbox = "facetctl sandbox"
	if strings.Contains(script, sandbox) { // it writes its samples into a temporary folder
		script = fmt.Sprintf("export TMPDIR=%q\n", r.own) + strings.Replace(script, sandbox, sandbox+" --speed 100", 1)
	} else {
		script = "exec > /dev/null 2>&1\n" + script
	}
	cmd := harness.Prepare(r.t, dir, r.Env, "bash", "-ec", r.open()+script)
	output, err := cmd.StdoutPipe()
	harness.Must(r.t, err)
	harness.Must(r.t, cmd.Start())
	r.t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	if !strings.Contains(script, sandbox) {
		return
	}

	var pasted string
	for lines := bufio.NewScanner(output); lines.Scan() && lines.Text() != "Then try:"; {
		if line := lines.Text(); strings.HasPrefix(line, "export ") || strings.HasPrefix(line, "unset ") {
			pasted += line + "\n"
		}
	}
	if pasted == "" {
		r.t.Fatal("the sandbox printed nothing to paste")
	}
	r.Run(pasted)
}
