package ctl_test

import (
	"context"
	"errors"
	"iter"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facetgen/facet/runtime/ctl"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// library is a cloud of shelves, and of books that stand on them. It refuses to break that order.
type library struct {
	sync.Mutex
	all    map[string]*lifecycle.Live
	writes []string
	// refused is the one write that fails, such as "create a".
	refused string
}

type stock struct {
	*library
	books bool
}

func (stock) Traits() lifecycle.Traits { return lifecycle.Traits{RecordsOwner: true} }

func (s stock) Name(spec resource.Value) string {
	if shelf := spec.Get("shelf"); s.books && !shelf.IsUnknown() {
		return shelf.AsString() + "/" + spec.Get("name").AsString()
	} else if s.books {
		return ""
	}
	return spec.Get("name").AsString()
}

func (s stock) write(verb, id string, live *lifecycle.Live) (lifecycle.Result, error) {
	s.Lock()
	defer s.Unlock()
	shelf, _, _ := strings.Cut(id, "/")
	holdsBooks := slices.ContainsFunc(slices.Collect(maps.Keys(s.all)), func(other string) bool { return strings.HasPrefix(other, id+"/") })
	if verb+" "+id == s.refused || s.books && s.all[shelf] == nil || live == nil && holdsBooks {
		return lifecycle.Result{}, errors.New("the library refuses to " + verb + " " + id)
	}
	if s.writes, s.all[id] = append(s.writes, verb+" "+id), live; live == nil {
		delete(s.all, id)
	} else {
		live.ID, live.Outputs = id, resource.Value{}.With("edition", resource.Int(int64(len(s.writes))))
	}
	return lifecycle.Result{ID: id}, nil
}

func (s stock) Create(_ context.Context, req lifecycle.CreateRequest) (lifecycle.Result, error) {
	return s.write("create", s.Name(req.Spec), &lifecycle.Live{Spec: req.Spec, Owner: req.Owner})
}

func (s stock) Update(_ context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	return s.write("update", req.Live.ID, &lifecycle.Live{Spec: req.Spec, Owner: req.Owner})
}

func (s stock) Delete(_ context.Context, req lifecycle.DeleteRequest) (lifecycle.Result, error) {
	return s.write("delete", req.Live.ID, nil)
}

func (s stock) Read(_ context.Context, id string) (*lifecycle.Live, error) {
	s.Lock()
	defer s.Unlock()
	if live, ok := s.all[id]; ok {
		return live, nil
	}
	return nil, lifecycle.ErrNotFound
}

func (s stock) List(context.Context, resource.Value) iter.Seq2[*lifecycle.Live, error] {
	s.Lock()
	defer s.Unlock()
	all := maps.Clone(s.all)
	return func(yield func(*lifecycle.Live, error) bool) {
		for id, live := range all {
			if strings.Contains(id, "/") == s.books && !yield(live, nil) {
				return
			}
		}
	}
}

// run returns the exit status, the output and the writes.
func (l *library) run(t *testing.T, line string, manifests ...string) (int, string, string) {
	name := &resource.Field{Name: "name", Required: true, Immutable: true}
	outputs := &resource.Object{Fields: []*resource.Field{{Name: "edition", Type: resource.Type{Kind: resource.TypeInteger}}}}
	kind := func(typeName string, fields ...*resource.Field) lifecycle.Kind {
		return lifecycle.Kind{
			Descriptor: &resource.Descriptor{Name: "room." + typeName, Kind: typeName, Spec: &resource.Object{Fields: append(fields, name)}, Outputs: outputs},
			NewDriver:  func(*lifecycle.Connection) (lifecycle.Driver, error) { return stock{l, typeName == "Book"}, nil },
		}
	}
	program := ctl.Program{Clock: wait.NewFakeClock(time.Unix(1e9, 0)), Registry: &lifecycle.Registry{
		Name: "room", APIVersion: "room.kubeform.com/v1alpha1", Kinds: []lifecycle.Kind{
			kind("Shelf", &resource.Field{Name: "color"}),
			kind("Book",
				&resource.Field{Name: "shelf", Required: true, Immutable: true, Refers: &resource.Reference{To: "room.Shelf"}},
				&resource.Field{Name: "cites", Refers: &resource.Reference{}, Type: resource.Type{Kind: resource.TypeList, Items: &resource.Type{}}},
				&resource.Field{Name: "model", Immutable: true, Refers: &resource.Reference{}},
				&resource.Field{Name: "code", Sensitive: true}),
		},
	}}
	var output strings.Builder
	before := len(l.writes)
	shared := &lockedWriter{w: &output}
	streams := ctl.Streams{In: strings.NewReader(strings.Join(manifests, "---\n")), Out: shared, Err: shared}
	status := program.Run(t.Context(), strings.Fields(line+" -f -"), streams)
	return status, output.String(), strings.Join(l.writes[before:], ", ")
}

type lockedWriter struct {
	sync.Mutex
	w *strings.Builder
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.w.Write(p)
}

// expect runs a command, and checks its status, its writes and that it says each of some things.
func (l *library) expect(t *testing.T, line string, manifests []string, status int, writes string, says ...string) string {
	t.Helper()
	got, output, wrote := l.run(t, line, manifests...)
	if got != status || wrote != writes || slices.ContainsFunc(says, func(text string) bool { return !strings.Contains(output, text) }) {
		t.Fatalf("%s: status %d and writes %q; want %d, %q and %q in:\n%s", line, got, wrote, status, writes, says, output)
	}
	return output
}

func object(kind, name, fields string) string {
	return "apiVersion: room.kubeform.com/v1alpha1\nkind: " + kind + "\nmetadata: {name: " + name + "}\nspec: {" + fields + "}\n"
}

var (
	shelf = object("Shelf", "top", "name: a")
	atlas = object("Book", "atlas", "name: atlas, shelfRef: {name: top}")
	guide = object("Book", "guide", "name: guide, shelfRef: {name: top}, citesRef: [{kind: Book, name: atlas}, {kind: Shelf, name: top, output: edition}]")
)

func withAndWithoutState(t *testing.T, test func(t *testing.T, l *library, flags string)) {
	t.Run("no state", func(t *testing.T) { test(t, &library{all: map[string]*lifecycle.Live{}}, "") })
	t.Run("state", func(t *testing.T) {
		test(t, &library{all: map[string]*lifecycle.Live{}}, " --state "+filepath.Join(t.TempDir(), "state.json"))
	})
}

func TestReferencesOrderTheManifests(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		for seed := range 6 {
			all := []string{guide, atlas, shelf}
			rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			writing := flags + " --parallel " + strconv.Itoa(1+seed%3)
			l.expect(t, "plan"+flags, all, 0, "", "+ shelf: (unknown)", "? cites[1] is known once Shelf/top is applied", "3 to create")
			l.expect(t, "apply"+writing, all, 0, "create a, create a/atlas, create a/guide")
			if cites := l.all["a/guide"].Spec.Get("cites"); cites.Index(0).AsString() != "a/atlas" || cites.Index(1).AsString() != l.all["a"].Outputs.Get("edition").String() {
				t.Fatalf("the guide cites %s", cites)
			}
			l.expect(t, "apply"+writing, all, 0, "", "No changes.")
			l.expect(t, "wait"+flags, all, 0, "", "Book/guide is steady")
			l.expect(t, "delete --yes --no-wait"+writing, all, 0, "delete a/guide, delete a/atlas, delete a")
			l.expect(t, "delete"+writing, all, 0, "", "Book/guide not found")
		}
	})
}

func TestDependsOnOrdersWithoutAValue(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		all := []string{object("Book", "atlas", "name: atlas, shelf: a, dependsOn: [Shelf/low, Shelf/top]"), shelf, object("Shelf", "low", "name: z")}
		l.expect(t, "apply"+flags, all[:2], 1, "", "spec.dependsOn[0]: Shelf/low is not in the files")
		l.expect(t, "apply"+flags, all, 0, "create z, create a, create a/atlas")
		l.expect(t, "apply"+flags, all, 0, "")
		l.expect(t, "delete --yes"+flags, all, 0, "delete a/atlas, delete a, delete z")
	})
}

func TestAChangedOutputIsFollowed(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		l.run(t, "apply"+flags, guide, atlas, shelf)
		painted := []string{guide, atlas, object("Shelf", "top", "name: a, color: red")}
		l.expect(t, "apply"+flags, painted, 0, "update a, update a/guide", "Plan: 2 to update.")

		moved := []string{guide, atlas, object("Shelf", "top", "name: b, color: red")}
		l.expect(t, "apply"+flags, moved, 1, "", "delete and replace 3 resources")
		l.refused = "create b/guide"
		l.expect(t, "apply --yes"+flags, moved, 1, "create b, create b/atlas", "Shelf/top: held back")
		l.refused = ""
		l.expect(t, "apply --yes"+flags, moved, 0, "create b/guide, delete a/guide, delete a/atlas, delete a")
		l.expect(t, "plan --check"+flags, moved, 0, "")
	})
}

func TestAReplacementWithUnknownValuesIsJudgedOnceTheyAreKnown(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		manifests := func(top, other string) []string {
			return []string{
				object("Shelf", "top", "name: "+top), object("Shelf", "other", "name: "+other),
				object("Book", "atlas", "name: atlas, shelfRef: {name: top}, modelRef: {kind: Shelf, name: other}"),
				object("Book", "copy", "name: copy, shelfRef: {name: top}, modelRef: {kind: Book, name: atlas}"),
			}
		}
		l.expect(t, "apply"+flags, manifests("a", "x"), 0, "create a, create x, create a/atlas, create a/copy")
		// On another shelf the new atlas has another id, so the old one stays until the copy has moved.
		l.expect(t, "apply --yes"+flags, manifests("b", "x"), 0, "create b, create b/atlas, create b/copy, delete a/copy, delete a/atlas, delete a")
		l.expect(t, "apply --yes"+flags, manifests("b", "z"), 1, "create z", "Book/copy uses it and cannot move")
	})
}

func TestWhatAnotherGoesOnUsingIsNotDeleted(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		book := func(fields string) string {
			return object("Book", "atlas", "name: atlas, shelfRef: {name: top}, "+fields)
		}
		renamed := object("Shelf", "top", "name: b")
		l.expect(t, "apply"+flags, []string{atlas, shelf}, 0, "create a, create a/atlas")
		l.expect(t, "delete --yes --format json"+flags, []string{book("terminationPolicy: DoNotTerminate"), shelf}, 1, "", "Book/atlas uses it and keeps running", `"in-use"`)
		l.expect(t, "apply --yes"+flags, []string{book("ignoreChanges: [shelf]"), renamed}, 1, "", "ignores changes to spec.shelfRef")
		l.expect(t, "apply --yes --replace"+flags, []string{atlas, shelf}, 1, "", "cannot move")
		if flags != "" {
			l.expect(t, "delete --yes"+flags, []string{shelf}, 1, "", "Book/atlas is on record as using it")
			l.expect(t, "apply --yes"+flags, []string{renamed}, 1, "", "Book/atlas is on record as using it")
		}
	})
}

func TestAForgottenNamespacePrunesNoOther(t *testing.T) {
	l, state := &library{all: map[string]*lifecycle.Live{}}, " --state "+filepath.Join(t.TempDir(), "state.json")
	l.expect(t, "apply -n prod"+state, []string{shelf, atlas}, 0, "create a, create a/atlas")
	l.expect(t, "apply --prune --yes"+state, []string{object("Shelf", "top", "name: b")}, 0, "create b", "prod/Book/atlas is not pruned")
}

func TestAFailureHoldsBackWhatDependsOnIt(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		all := []string{guide, atlas, shelf, object("Shelf", "low", "name: z")}
		l.refused = "create a/atlas"
		l.expect(t, "apply --format json"+flags, all, 1, "create a, create z", "held back, since Book/atlas has not succeeded", `"code": "skipped"`)
		l.refused = "delete a/guide"
		l.expect(t, "apply"+flags, all, 0, "create a/atlas, create a/guide")
		l.expect(t, "delete --yes"+flags, all, 1, "delete z", "Shelf/top: held back")
	})
}

func TestATargetOutsideTheFiles(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		l.expect(t, "apply --format json"+flags, []string{object("Shelf", "low", "name: z"), atlas}, 1, "", "Shelf/top is not in the files", `"code": "dependency-not-found"`)
		l.expect(t, "apply"+flags, []string{shelf}, 0, "create a")
		l.expect(t, "apply -n other"+flags, []string{atlas}, 1, "", "other/Shelf/top is not in the files")
		l.expect(t, "apply"+flags, []string{atlas}, 0, "create a/atlas")
		if flags != "" {
			l.expect(t, "apply --prune --yes"+flags, []string{atlas}, 1, "", "it would be pruned, but Book/atlas refers to it")
		}
		l.expect(t, "delete --yes"+flags, []string{atlas}, 0, "delete a/atlas")
	})
}

func TestWrongReferencesWriteNothing(t *testing.T) {
	l := &library{all: map[string]*lifecycle.Live{}}
	for fields, says := range map[string]string{
		"shelf: a, shelfRef: {name: top}":                    "shelf already has a value",
		"shelfRef: {name: top, kind: Shelve}":                `there is no kind Shelve`,
		"shelfRef: {name: top, output: height}":              "<stdin>:9:18: spec.shelfRef: Shelf has no output height",
		"shelf: a, dependsOn: [top]":                         "spec.dependsOn[0]: must match",
		"shelfRef: {}":                                       "spec.shelfRef.name: is required",
		"shelfReff: {name: top}":                             `did you mean "shelfRef"`,
		"shelf: a, citesRef: [{name: top}]":                  "spec.citesRef[0].kind: is required",
		"shelf: a, citesRef: [{kind: Book, name: me}]":       "Book/me -> Book/me",
		"shelfRef: {kind: Book, name: other, output: code}":  "is secret",
		"shelfRef: {kind: Book, name: other, output: cites}": "no single value",
		"shelf: a, codeSecretRef: {name: safe, key: code}":   "the files have no Secret safe",
	} {
		l.expect(t, "apply", []string{shelf, object("Book", "me", "name: me, "+fields)}, 1, "", says)
	}
}

func TestASecretComesFromTheFilesAndIsNeverShown(t *testing.T) {
	withAndWithoutState(t, func(t *testing.T, l *library, flags string) {
		book := object("Book", "diary", "name: diary, shelfRef: {name: top}, codeSecretRef: {name: safe, key: code}")
		safe := func(content string) []string {
			return []string{book, shelf, "apiVersion: v1\nkind: Secret\nmetadata: {name: safe}\n" + content + "\n"}
		}
		output := l.expect(t, "apply"+flags, safe("data: {code: sesame!}"), 1, "", "is not Base64")
		output += l.expect(t, "apply"+flags, safe("data: {other: c2VzYW1l}"), 1, "", "has no key code")
		output += l.expect(t, "apply"+flags, safe("data: {code: c2VzYW1l}"), 0, "create a, create a/diary", "code: (secret)")
		output += l.expect(t, "apply"+flags, safe("stringData: {code: sesame}"), 0, "")
		output += l.expect(t, "apply"+flags, safe("stringData: {code: sesame2}"), 0, "update a/diary")
		if code := l.all["a/diary"].Spec.Get("code").AsString(); code != "sesame2" || strings.Contains(output, "sesame") {
			t.Errorf("the code is %q after:\n%s", code, output)
		}
		l.expect(t, "delete --yes"+flags, []string{book, shelf}, 0, "delete a/diary, delete a")
	})
}
