package output

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

type files = foldertest.Files

// stageAll runs the targets go and docs, or those named; a file's target is its first folder.
func stageAll(t *testing.T, dir string, options Options, wanted files, targets ...string) *Transaction {
	t.Helper()
	transaction, err := Begin(t.Context(), []string{dir}, options)
	foldertest.Must(t, err)
	if targets == nil {
		targets = []string{"go", "docs"}
	}
	for _, target := range targets {
		transaction.Folder(dir).Run(target)
	}
	for path, content := range wanted {
		target, _, _ := strings.Cut(path, "/")
		_, err := transaction.Folder(dir).Put(target, path, []byte(content), false)
		foldertest.Must(t, err)
	}
	return transaction
}

func generate(t *testing.T, dir string, options Options, wanted files, targets ...string) Report {
	t.Helper()
	transaction := stageAll(t, dir, options, wanted, targets...)
	defer transaction.Close()
	report, err := transaction.Commit()
	foldertest.Must(t, err)
	return report
}

func fresh(t *testing.T, wanted files) files {
	dir := t.TempDir()
	generate(t, dir, Options{}, wanted)
	return foldertest.Read(t, dir)
}

func wantDiagnostic(t *testing.T, diags diag.List, id, file string) {
	t.Helper()
	if diags = diags.Sorted(); len(diags) != 1 || diags[0].ID != id || diags[0].Place() != file {
		t.Fatalf("got\n%swant %s at %s", diags.Text(), id, file)
	}
}

var (
	first  = files{"go/a/same.go": "same", "go/a/edit.go": "old", "go/gone/x.go": "x", "docs/a.md": "a"}
	second = files{"go/a/same.go": "same", "go/a/edit.go": "new", "go/a/add.go": "add", "go/b/c/d.go": "d", "go/b/e.go": "e", "docs/a.md": "a"}
	third  = files{"go/a/same.go": "same", "go/a/add.go": "changed", "docs/z.md": "z"}
)

func TestWritesOnlyWhatChanged(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	generate(t, dir, Options{}, first)
	foldertest.Write(t, dir, files{"go/a/mine.go": "mine"})
	long := time.Now().Add(-time.Hour).Truncate(time.Second)
	foldertest.Must(t, os.Chtimes(filepath.Join(dir, "go/a/same.go"), long, long))

	report := generate(t, dir, Options{}, second)

	want := fresh(t, second)
	want["go/a/mine.go"] = "mine"
	foldertest.Equal(t, foldertest.Read(t, dir), want)
	if info, _ := os.Stat(filepath.Join(dir, "go/a/same.go")); !info.ModTime().Equal(long) {
		t.Error("an unchanged file was written again")
	}
	if len(report.Changes) != 5 || report.Unchanged != 2 {
		t.Errorf("report: %+v", report)
	}
}

func TestOneTargetLeavesTheOthersAlone(t *testing.T) {
	dir := t.TempDir()
	generate(t, dir, Options{}, first)
	generate(t, dir, Options{}, files{"docs/z.md": "z"}, "docs")
	foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, files{"go/a/same.go": "same", "go/a/edit.go": "old", "go/gone/x.go": "x", "docs/z.md": "z"}))
}

func TestCheckWritesNothing(t *testing.T) {
	dir := t.TempDir()
	generate(t, dir, Options{}, first)
	before := foldertest.Read(t, dir)
	var got []string
	for _, change := range generate(t, dir, Options{Check: true}, second).Changes {
		got = append(got, fmt.Sprint(change.Action, " ", filepath.Base(change.Path)))
		if change.Action == Update && (!strings.Contains(change.Diff, "-old") || !strings.Contains(change.Diff, "+new")) {
			t.Errorf("diff:\n%s", change.Diff)
		}
	}
	if want := []string{"create add.go", "update edit.go", "create d.go", "create e.go", "remove x.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	foldertest.Equal(t, foldertest.Read(t, dir), before)

	absent := filepath.Join(dir, "absent")
	if report := generate(t, absent, Options{Check: true}, first); len(report.Changes) != len(first) {
		t.Errorf("for a folder that is not there: %+v", report)
	}
	foldertest.Equal(t, foldertest.Read(t, dir), before)
}

func TestLostManifestIsRebuilt(t *testing.T) {
	dir := foldertest.Write(t, t.TempDir(), first)
	if report := generate(t, dir, Options{Check: true}, first); len(report.Changes) != 1 {
		t.Errorf("the check should miss the manifest: %+v", report)
	}
	generate(t, dir, Options{}, first)
	foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, first))
}

func TestForeignFileStopsTheRun(t *testing.T) {
	dir := t.TempDir()
	generate(t, dir, Options{}, first)
	before := foldertest.Read(t, foldertest.Write(t, dir, files{"go/a/add.go": "mine"}))
	wantDiagnostic(t, generate(t, dir, Options{}, second).Diagnostics, "output-not-owned", filepath.Join(dir, "go/a/add.go"))
	foldertest.Equal(t, foldertest.Read(t, dir), before)
}

func TestLinksAreNeverFollowed(t *testing.T) {
	for link, target := range map[string]string{"go": ".", "go/b": ".", "go/a/edit.go": "edit.go", "go/a/add.go": "absent"} {
		t.Run(link, func(t *testing.T) {
			dir, outside := t.TempDir(), foldertest.Write(t, t.TempDir(), files{"edit.go": "old", "gone/x.go": "x"})
			generate(t, dir, Options{}, first)
			foldertest.Must(t, os.RemoveAll(filepath.Join(dir, link)))
			foldertest.Must(t, os.Symlink(filepath.Join(outside, target), filepath.Join(dir, link)))
			before, beforeOutside := foldertest.Read(t, dir), foldertest.Read(t, outside)
			wantDiagnostic(t, generate(t, dir, Options{}, second).Diagnostics, "output-obstacle", filepath.Join(dir, link))
			foldertest.Equal(t, foldertest.Read(t, dir), before)
			foldertest.Equal(t, foldertest.Read(t, outside), beforeOutside)
		})
	}
}

func TestStaleFilesAndTheStageBehindLinksStay(t *testing.T) {
	dir, outside := t.TempDir(), foldertest.Write(t, t.TempDir(), files{"x.go": "x"})
	generate(t, dir, Options{}, first)
	foldertest.Must(t, os.RemoveAll(filepath.Join(dir, "go/gone")))
	foldertest.Must(t, os.Symlink(outside, filepath.Join(dir, "go/gone")))
	foldertest.Must(t, os.Symlink(outside, filepath.Join(dir, stageName)))
	foldertest.Must(t, generate(t, dir, Options{}, second).Diagnostics.Err())
	foldertest.Equal(t, foldertest.Read(t, outside), files{"x.go": "x"})
}

func TestOutputFolderMayItselfBeALink(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "out")
	foldertest.Must(t, os.Symlink(dir, link))
	generate(t, link, Options{}, first)
	foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, first))
}

func TestStaleFileThatIsNotAsWrittenStays(t *testing.T) {
	dir := t.TempDir()
	generate(t, dir, Options{}, files{"go/edited.go": "a\n", "go/crlf.go": "b\n"})
	foldertest.Write(t, dir, files{"go/edited.go": "my work\n", "go/crlf.go": "b\r\n"})
	wantDiagnostic(t, generate(t, dir, Options{}, nil).Diagnostics, "output-edited", filepath.Join(dir, "go/edited.go"))
	foldertest.Equal(t, foldertest.Read(t, dir), files{"go/edited.go": "my work\n", ManifestName: manifestHeader})
}

func TestBadManifest(t *testing.T) {
	sum := fmt.Sprintf("go %016x ", uint64(SumOf([]byte("mine"))))
	for _, line := range []string{sum + "../mine", sum + "/etc/mine", sum + "go/../../mine", sum + ".git/config", sum + `..\mine`, sum + ".", "go 12 a", "nonsense", "facet-manifest 2"} {
		parent := foldertest.Write(t, t.TempDir(), files{"mine": "mine", "out/.git/config": "mine", "out/" + ManifestName: manifestHeader + line + "\n"})
		before := foldertest.Read(t, parent)
		_, err := Begin(t.Context(), []string{filepath.Join(parent, "out")}, Options{})
		diags, _ := errors.AsType[diag.List](err)
		wantDiagnostic(t, diags, "output-manifest", filepath.Join(parent, "out", ManifestName)+":4:1")
		foldertest.Equal(t, foldertest.Read(t, parent), before)
	}
}

func TestGeneratingSettlesAMergeConflict(t *testing.T) {
	ours, theirs := fresh(t, first)[ManifestName], fresh(t, second)[ManifestName]
	dir := foldertest.Write(t, foldertest.Write(t, t.TempDir(), first), second)
	foldertest.Write(t, dir, files{ManifestName: "<<<<<<< HEAD\n" + ours + "=======\n" + theirs + ">>>>>>> topic\n"})
	generate(t, dir, Options{}, third)
	foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, third))
}

func TestPathsThatLeaveOrClash(t *testing.T) {
	dir := t.TempDir()
	transaction := stageAll(t, dir, Options{}, files{"go/a.go": "1", "go/A.go": "2"})
	defer transaction.Close()
	wantDiagnostic(t, transaction.Diagnostics(), "output-clash", filepath.Join(dir, "go/a.go"))
	for _, path := range []string{"../x", "go/../../x", "/x", ManifestName, "go/a\nb"} {
		if _, err := transaction.Folder(dir).Put("go", path, nil, true); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
}

// In these two, each path is a file in one and a folder in the other.
var (
	shape   = files{"go/a/b/c": "1", "go/a/d": "2", "go/e": "3"}
	swapped = files{"go/a": "4", "go/e/f/g": "5", "go/e/h": "6"}
)

func TestAFolderBecomesAFileAndBack(t *testing.T) {
	dir := t.TempDir()
	for _, wanted := range []files{shape, swapped, shape} {
		before := foldertest.Read(t, dir)
		checked := generate(t, dir, Options{Check: true}, wanted)
		foldertest.Equal(t, foldertest.Read(t, dir), before)
		report := generate(t, dir, Options{}, wanted)
		foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, wanted))
		if len(checked.Diagnostics)+len(report.Diagnostics) > 0 || !slices.Equal(checked.Changes, report.Changes) {
			t.Errorf("the check says %+v, and the run %+v", checked, report)
		}
	}
}

func TestOnlyStaleFilesMakeWay(t *testing.T) {
	for mine, obstacle := range map[string]string{"go/a/b/mine": "go/a", "go/a/own/mine": "go/a", "go/a/d": "go/a", "go/e": "go/e"} {
		dir := t.TempDir()
		generate(t, dir, Options{}, shape)
		before := foldertest.Read(t, foldertest.Write(t, dir, files{mine: "mine"}))
		diags := generate(t, dir, Options{}, swapped).Diagnostics
		diags = slices.DeleteFunc(diags, func(d diag.Diagnostic) bool { return d.ID == "output-edited" })
		wantDiagnostic(t, diags, "output-obstacle", filepath.Join(dir, obstacle))
		foldertest.Equal(t, foldertest.Read(t, dir), before)
	}

	dir := t.TempDir()
	generate(t, dir, Options{}, shape)
	ofAnIdleTarget := generate(t, dir, Options{}, files{"go/a": "4"}, "docs").Diagnostics
	wantDiagnostic(t, ofAnIdleTarget, "output-obstacle", filepath.Join(dir, "go/a"))
	foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, shape))
}

// eachStep calls test with a commit from one set of files to another that is planned, for each of its moves.
func eachStep(t *testing.T, from, to files, test func(dir string, transaction *Transaction, folder *Folder, step int)) {
	for step, steps := 0, 1; step < steps; step++ {
		dir := t.TempDir()
		generate(t, dir, Options{}, from)
		transaction := stageAll(t, dir, Options{}, to)
		folder := transaction.Folder(dir)
		foldertest.Must(t, folder.plan())
		steps = len(folder.moves)
		test(dir, transaction, folder, step)
	}
}

func TestKilledRunIsMendedByTheNext(t *testing.T) {
	for _, runs := range [][3]files{{first, second, third}, {shape, swapped, shape}, {shape, swapped, swapped}, {shape, swapped, third}} {
		want := fresh(t, runs[2])
		eachStep(t, runs[0], runs[1], func(dir string, _ *Transaction, folder *Folder, step int) {
			folder.moves = folder.moves[:step]
			foldertest.Must(t, folder.apply())
			folder.unlock() // all that the system does for a dead process
			if report := generate(t, dir, Options{}, runs[2]); len(report.Diagnostics) > 0 {
				t.Fatalf("after step %d: %s", step, report.Diagnostics.Text())
			}
			foldertest.Equal(t, foldertest.Read(t, dir), want)
		})
	}
}

func TestFailedMoveChangesNothing(t *testing.T) {
	for _, runs := range [][2]files{{first, second}, {shape, swapped}} {
		want := fresh(t, runs[0])
		eachStep(t, runs[0], runs[1], func(dir string, transaction *Transaction, folder *Folder, step int) {
			folder.moves[step].from = stageName + "/absent"
			if folder.apply() == nil {
				t.Fatal("the move should fail")
			}
			foldertest.Must(t, folder.rollBack())
			transaction.Close()
			foldertest.Equal(t, foldertest.Read(t, dir), want)
		})
	}
}

func TestAbandonedRunLeavesNoFolder(t *testing.T) {
	parent := t.TempDir()
	stageAll(t, filepath.Join(parent, "a", "b"), Options{}, first).Close()
	foldertest.Equal(t, foldertest.Read(t, parent), files{})
}

func TestSecondRunWaits(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	holder := stageAll(t, dir, Options{}, first)

	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Begin(ctx, []string{dir}, Options{Waiting: func(string) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancelled wait", err)
	}
	// The first run fails while the second waits, and takes its new folder away.
	generate(t, dir, Options{Waiting: func(string) { holder.Close() }}, second)
	foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, second))
}

// The fixture is never regenerated: it stands for the folders that users have.
func TestFormat1StaysReadable(t *testing.T) {
	dir := foldertest.Write(t, t.TempDir(), foldertest.Read(t, "testdata/format1"))
	report := generate(t, dir, Options{}, files{"go/kept.txt": "replaced\n"})
	if len(report.Diagnostics) > 0 {
		t.Fatal(report.Diagnostics.Text())
	}
	foldertest.Equal(t, foldertest.Read(t, dir), fresh(t, files{"go/kept.txt": "replaced\n"}))
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(manifestHeader + "go 0123456789abcdef go/a b.go\r\n<<<<<<< HEAD\ndocs 0123456789abcdef ../x\n"))
	f.Add([]byte(manifestHeader + "sdk-go 0123456789abcdef pulumi/sdk/é.go\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, diags := parseManifest("manifest", data)
		if diags.HasErrors() {
			if entries != nil || diags[0].Line == 0 || diags.Text() == "" {
				t.Fatalf("a refusal needs a line and no entries: %v", diags)
			}
			return
		}
		again, diags := parseManifest("manifest", formatManifest(entries))
		foldertest.Must(t, diags.Err())
		for _, e := range entries {
			if !strings.HasPrefix(filepath.Join("/out", e.path), "/out/") || !slices.Contains(again, e) {
				t.Fatalf("%+v leaves the folder, or does not survive being written", e)
			}
		}
	})
}
