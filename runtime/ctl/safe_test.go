package ctl_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/ctl"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// safes is a cloud whose kind has a write-only secret, and that may or may not record owners.
type safes struct {
	t            *testing.T
	dir, state   string
	recordsOwner bool
	// beforeWrite, unless nil, may refuse a write such as "create a".
	beforeWrite func(write string) error
	// rules are those of the kind's present release.
	rules []resource.Rule

	mu     sync.Mutex
	all    map[string]lifecycle.Live
	writes []string
}

func newSafes(t *testing.T, recordsOwner bool) *safes {
	dir := t.TempDir()
	return &safes{t: t, dir: dir, state: filepath.Join(dir, "state.json"), recordsOwner: recordsOwner, all: map[string]lifecycle.Live{}}
}

func withAndWithoutOwners(t *testing.T, test func(*testing.T, *safes)) {
	t.Run("with owner tags", func(t *testing.T) { test(t, newSafes(t, true)) })
	t.Run("without tags", func(t *testing.T) { test(t, newSafes(t, false)) })
}

func (*safes) Name(spec resource.Value) string { return spec.Get("label").AsString() }

func (s *safes) Traits() lifecycle.Traits { return lifecycle.Traits{RecordsOwner: s.recordsOwner} }

func (s *safes) write(verb, id string, spec resource.Value, owner string) (lifecycle.Result, error) {
	if s.beforeWrite != nil {
		if err := s.beforeWrite(verb + " " + id); err != nil {
			return lifecycle.Result{}, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.recordsOwner {
		owner = ""
	}
	s.writes, s.all[id] = append(s.writes, verb+" "+id), lifecycle.Live{ID: id, Spec: spec, Owner: owner}
	if verb == "delete" {
		delete(s.all, id)
	}
	return lifecycle.Result{ID: id}, nil
}

func (s *safes) Create(_ context.Context, req lifecycle.CreateRequest) (lifecycle.Result, error) {
	return s.write("create", s.Name(req.Spec), req.Spec, req.Owner)
}

func (s *safes) Update(_ context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	return s.write("update", req.Live.ID, req.Spec, req.Owner)
}

func (s *safes) Delete(_ context.Context, req lifecycle.DeleteRequest) (lifecycle.Result, error) {
	return s.write("delete", req.Live.ID, resource.Value{}, "")
}

func (s *safes) Read(_ context.Context, id string) (*lifecycle.Live, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	live, ok := s.all[id]
	if !ok {
		return nil, lifecycle.ErrNotFound
	}
	live.Spec = live.Spec.With("combination", resource.Value{})
	return &live, nil
}

func refusing(refused string) func(string) error {
	return func(write string) error {
		if write == refused {
			return errors.New("refused")
		}
		return nil
	}
}

func safe(name, fields string) string {
	return fmt.Sprintf("---\napiVersion: bank.kubeform.com/v1alpha1\nkind: BankSafe\nmetadata: {name: %s}\nspec: {label: %s, %s}\n", name, name, fields)
}

// renamed gives the manifest of one safe another name.
func renamed(manifest, name string) string {
	before, rest, _ := strings.Cut(manifest, "{name: ")
	_, after, _ := strings.Cut(rest, "}")
	return before + "{name: " + name + "}" + after
}

func (s *safes) program() ctl.Program {
	kind := &resource.Descriptor{Name: "bank.Safe", Kind: "BankSafe", Spec: &resource.Object{Rules: s.rules, Fields: []*resource.Field{
		{Name: "label", Required: true, Immutable: true},
		{Name: "metal", Immutable: true},
		{Name: "color"},
		{Name: "alarm", Default: resource.String("off")},
		{Name: "keys", Type: resource.Type{Kind: resource.TypeList, Items: &resource.Type{}}},
		{Name: "combination", Sensitive: true, WriteOnly: true},
		{Name: "contents", Sensitive: true},
	}}}
	return ctl.Program{Clock: wait.NewFakeClock(time.Unix(1e9, 0)), Registry: &lifecycle.Registry{
		Name: "bank", APIVersion: "bank.kubeform.com/v1alpha1",
		Kinds: []lifecycle.Kind{{Descriptor: kind, NewDriver: func(*lifecycle.Connection) (lifecycle.Driver, error) { return s, nil }}},
	}}
}

// attempt runs a command line on manifests. In it, STATE stands for --state and the file, and DIR for that one's folder.
func (s *safes) attempt(line, manifests string) (status int, stdout, stderr string) {
	var args []string
	for arg := range strings.FieldsSeq(line) {
		args = append(args, strings.NewReplacer("STATE", "--state="+s.state, "DIR", s.dir).Replace(arg))
	}
	if manifests != "" {
		args = append(args, "-f", "-")
	}
	var out, errs strings.Builder
	status = s.program().Run(s.t.Context(), args, ctl.Streams{In: strings.NewReader(manifests), Out: &out, Err: &errs})
	return status, out.String(), errs.String()
}

// run is attempt, and checks the status, the writes, and that the output holds each of says.
func (s *safes) run(line, manifests string, status int, writes string, says ...string) string {
	s.t.Helper()
	s.writes = nil
	got, stdout, stderr := s.attempt(line, manifests)
	isMissing := func(text string) bool { return !strings.Contains(stdout+stderr, text) }
	if made := strings.Join(s.writes, ", "); got != status || made != writes || slices.ContainsFunc(says, isMissing) {
		s.t.Fatalf("%s: status %d and writes %q, want %d and %q, and that it says %q:\n%s%s", line, got, made, status, writes, says, stderr, stdout)
	}
	return stdout + stderr
}

func (s *safes) expectLeft(want string) {
	s.t.Helper()
	if got := strings.Join(slices.Sorted(maps.Keys(s.all)), " "); got != want {
		s.t.Fatalf("the safes are %q, want %q", got, want)
	}
}

func (s *safes) stateText() string {
	s.t.Helper()
	return foldertest.ReadFile(s.t, s.state)
}
