package ctl_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/ctl"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// notes is a cloud in a map.
type notes map[string]*lifecycle.Live

func (notes) Name(spec resource.Value) string { return spec.Get("title").AsString() }

func (notes) Traits() lifecycle.Traits { return lifecycle.Traits{RecordsOwner: true} }

func (n notes) Create(_ context.Context, req lifecycle.CreateRequest) (lifecycle.Result, error) {
	id := n.Name(req.Spec)
	n[id] = &lifecycle.Live{ID: id, Spec: req.Spec, Owner: req.Owner}
	return lifecycle.Result{ID: id}, nil
}

func (n notes) Read(_ context.Context, id string) (*lifecycle.Live, error) {
	if live, ok := n[id]; ok {
		return live, nil
	}
	return nil, lifecycle.ErrNotFound
}

func (n notes) Update(_ context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	n[req.Live.ID] = &lifecycle.Live{ID: req.Live.ID, Spec: req.Spec, Owner: req.Owner}
	return lifecycle.Result{}, nil
}

func (n notes) Delete(_ context.Context, req lifecycle.DeleteRequest) (lifecycle.Result, error) {
	delete(n, req.Live.ID)
	return lifecycle.Result{}, nil
}

func (n notes) program() ctl.Program {
	note := &resource.Descriptor{Name: "desk.Note", Kind: "DeskNote", Spec: &resource.Object{Fields: []*resource.Field{
		{Name: "title", Required: true, Immutable: true},
		{Name: "paper", Immutable: true},
		{Name: "authorId", Kube: "authorID"},
		{Name: "pin", Sensitive: true},
	}}}
	return ctl.Program{Name: "deskctl", Clock: wait.NewFakeClock(time.Unix(1e9, 0)), Registry: &lifecycle.Registry{
		Name: "desk", APIVersion: "desk.kubeform.com/v1alpha1",
		Kinds: []lifecycle.Kind{{Descriptor: note, NewDriver: func(*lifecycle.Connection) (lifecycle.Driver, error) { return n, nil }}},
	}}
}

func init() {
	record.Rounds = 1
	_ = os.Unsetenv("FACET_STATE") // the tests must not write to the developer's own file
}

func note(fields string) string {
	return "apiVersion: desk.kubeform.com/v1alpha1\nkind: DeskNote\nmetadata: {name: shopping}\nspec: {title: list, " + fields + "}\n"
}

func ExampleProgram_Run() {
	program := notes{}.program()
	for _, command := range []string{"plan", "apply", "apply"} {
		streams := ctl.Streams{In: strings.NewReader(note("authorID: alice, pin: '1234'")), Out: os.Stdout, Err: &strings.Builder{}}
		program.Run(context.Background(), []string{command, "-f", "-"}, streams)
	}
	// Output:
	// Acting for the owner default/DeskNote/shopping.
	// + DeskNote/shopping: create
	//     + title: "list"
	//     + authorID: "alice"
	//     + pin: (secret)
	// Plan: 1 to create.
	// DeskNote/shopping created: list
	// DeskNote/shopping unchanged: list
}

// run runs a command line, in which FILE holds manifest. An answer makes it interactive.
func (n notes) run(t *testing.T, line, manifest, answer string) (status int, output string) {
	file := filepath.Join(t.TempDir(), "note.yaml")
	foldertest.Must(t, os.WriteFile(file, []byte(manifest), 0o666))
	var both strings.Builder
	streams := ctl.Streams{In: strings.NewReader(answer), Out: &both, Err: &both, Interactive: answer != ""}
	return n.program().Run(t.Context(), strings.Fields(strings.ReplaceAll(line, "FILE", file)), streams), both.String()
}

func TestStatusAndMessages(t *testing.T) {
	for _, tc := range []struct {
		line, manifest, answer string
		status                 int
		says, paper            string // paper is what the note is on afterwards
	}{
		{"", "", "", 0, "Usage", "white"},
		{"burn", "", "", 2, "unknown command", "white"},
		{"plan", "", "", 2, "-f FILE", "white"},
		{"plan -f FILE --format xml", "", "", 2, "text or json", "white"},
		{"plan -f FILE --timeout 5", "", "", 2, "unit", "white"},
		{"plan -f FILE --set color=red", note(""), "", 2, "no field color", "white"},
		{"get DeskNot list", "", "", 2, `did you mean "DeskNote"`, "white"},
		{"list", "", "", 2, "name a kind (DeskNote)", "white"},
		{"list DeskNote", "", "", 1, "driver is no Lister", "white"},
		{"get DeskNote", "", "", 2, "DeskNote ID", "white"},
		{"rescue DeskNote list --count 1", "", "", 2, "--restore", "white"},
		{"get desknote gone", "", "", 1, "not found", "white"},
		{"rescue DeskNote list --yes", "", "", 1, "cannot be rescued", "white"},
		{"diagnose --from FILE", "SERVICES\tACTIVE", "", 1, "note.yaml:1:1: this is no JSON or YAML that a cloud's CLI prints [not-cli-output]", "white"},
		{"apply -f FILE", "", "", 1, "no manifest", "white"},
		{"apply -f FILE --yes", note("paper: red") + "---\n" + note("papr: red"), "", 1, "note.yaml:9:21: spec.papr", "white"},
		{"apply -f FILE --yes", strings.Replace(note(""), "shopping", "other", 1), "", 1, "`id: list`", "white"},
		{"plan -f FILE", note("paper: red"), "", 0, `~ paper: "white" -> "red"  (forces replacement`, "white"},
		{"plan -f FILE --check", note("paper: red"), "", 1, "1 to replace", "white"},
		{"plan -f FILE --check", note("paper: white"), "", 0, "No changes", "white"},
		{"plan -f FILE --check", strings.Replace(note("id: list"), "shopping", "other", 1), "", 1, "Plan: 1 to adopt.", "white"},
		{"delete -f FILE", note("terminationPolicy: DoNotTerminate"), "", 0, "Plan: 1 to release.", "white"},
		{"plan -f FILE --format json", note("pin: new-secret"), "", 0, `"new": "(secret)"`, "white"},
		{"apply -f FILE", note("paper: red"), "", 1, "--yes", "white"},
		{"apply -f FILE", note("paper: red"), "\n", 1, "not confirmed", "white"},
		{"apply -f FILE", note("paper: red"), "Y\n", 0, "replaced", "red"},
		{"apply -f FILE --yes", note("paper: red, updatePolicy: DoNotDestroy"), "", 1, "DoNotDestroy", "white"},
		{"apply -f FILE --yes --replace", note(""), "", 0, "replaced", "white"},
		{"delete -f FILE", note(""), "", 1, "--yes", "white"},
		{"delete -f FILE", note("terminationPolicy: DoNotTerminate"), "", 0, "released", "white"},
		{"delete -f FILE", note(""), "yes\n", 0, "deleted", "gone"},
		{"get DeskNote list", "", "", 0, "name: shopping", "white"},
		{"wait DeskNote list", "", "", 0, "is steady", "white"},
	} {
		n := notes{}
		n.run(t, "apply -f FILE", note("paper: white, pin: old-secret"), "")
		status, output := n.run(t, tc.line, tc.manifest, tc.answer)
		paper := "gone"
		if n["list"] != nil {
			paper = n["list"].Spec.Get("paper").AsString()
		}
		if status != tc.status || !strings.Contains(output, tc.says) || paper != tc.paper || strings.Contains(output, "-secret") {
			t.Errorf("%q: status %d, paper %q, and:\n%s", tc.line, status, paper, output)
		}
	}
}

func TestAPlanSaysWhoseResourceAnIDDeletes(t *testing.T) {
	copied := strings.NewReplacer("shopping", "other", "title: list", "title: copy").Replace
	const warning = "list belongs to default/DeskNote/shopping, and is deleted because spec.id names it."
	for _, tc := range []struct {
		line, applied, manifest string
		warns                   bool
	}{
		{"plan -f FILE", "", copied(note("id: list")), true},
		{"plan -f FILE --format json", "", copied(note("id: list")), true},
		{"plan -f FILE", copied(note("")), copied(note("id: list")), true},
		{"delete -f FILE", "", copied(note("id: list")), true},
		{"delete -f FILE", "", copied(note("id: list, terminationPolicy: DoNotTerminate")), false},
		{"plan -f FILE", "", note("id: list, paper: red"), false},
	} {
		n := notes{}
		n.run(t, "apply -f FILE", note(""), "")
		n.run(t, "apply -f FILE", tc.applied, "")
		if _, output := n.run(t, tc.line, tc.manifest, ""); strings.Contains(output, warning) != tc.warns || !tc.warns && strings.Contains(output, "warning") {
			t.Errorf("%q of\n%s\nprinted:\n%s", tc.line, tc.manifest, output)
		}
	}
}

func TestAPlanWarnsOfAResourceThatCannotBeFoundAgain(t *testing.T) {
	n := notes{}
	for driver, warns := range map[lifecycle.Driver]bool{&n: false, &struct{ lifecycle.Driver }{n}: true} {
		program := n.program()
		program.Registry.Kinds[0].NewDriver = func(*lifecycle.Connection) (lifecycle.Driver, error) { return driver, nil }
		var both strings.Builder
		program.Run(t.Context(), []string{"plan", "-f", "-"}, ctl.Streams{In: strings.NewReader(note("")), Out: &both, Err: &both})
		if strings.Contains(both.String(), "with --state, or set spec.id") != warns {
			t.Errorf("%T: %s", driver, &both)
		}
	}
}

func TestOnlyAReplacementDeletesFirst(t *testing.T) {
	n := notes{}
	n.run(t, "apply -f FILE", note(""), "")
	for fields, want := range map[string]bool{"": false, "authorID: bob": false, "paper: red": true} {
		if _, output := n.run(t, "plan -f FILE --format json", note(fields), ""); strings.Contains(output, "deleteFirst") != want {
			t.Errorf("%q: %s", fields, output)
		}
	}
}

func TestOutputNeverDrivesTheTerminal(t *testing.T) {
	if status, output := (notes{}).run(t, "apply -f FILE", strings.Replace(note(""), "list", `"a\e[2Jb"`, 1), ""); status != 0 || strings.Contains(output, "\x1b") {
		t.Errorf("status %d, and %q", status, output)
	}
}

func TestAnInterruptEndsAReadOfTheTerminal(t *testing.T) {
	terminal, keyboard := io.Pipe()
	t.Cleanup(func() { _ = keyboard.Close() })
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(keyboard, "kind:") // returns once the command is reading
		interrupt()
	}()
	var both strings.Builder
	status := notes{}.program().Run(ctx, []string{"apply", "-f", "-"}, ctl.Streams{In: terminal, Out: &both, Err: &both})
	if status != 1 || !strings.Contains(both.String(), "interrupted") {
		t.Errorf("status %d: %s", status, &both)
	}
}
