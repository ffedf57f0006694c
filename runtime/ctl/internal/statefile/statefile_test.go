package statefile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/resource"
)

func holding(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "state.json")
	foldertest.Must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func locked(t testing.TB, path string) *File {
	t.Helper()
	f, err := Lock(t.Context(), path, "aws", func() { t.Error("it had to wait") })
	foldertest.Must(t, err)
	t.Cleanup(f.Close)
	return f
}

func entry(name string) Entry {
	return Entry{Key: Key{"default", "EcsService", name}, Record: record.Of("prod/" + name)}
}

// testdata/version1.json is what users have stored, so it must never be changed.
func TestTheFirstVersionIsReadAndWrittenWhole(t *testing.T) {
	fixture := foldertest.ReadFile(t, "testdata/version1.json")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(fixture)
	foldertest.Must(t, err)
	for name, text := range map[string]string{
		"as written": fixture, "from Notepad": "\ufeff" + strings.ReplaceAll(fixture, "\n", "\r\n"), "from PowerShell": utf16,
	} {
		path := holding(t, text)
		f := locked(t, path)
		got := f.Entries()
		if len(got) != 2 || !got[0].KeepOnDelete || got[0].Record.Place.Account != "012345678901" || got[1].Record.Creation.Token != "3f9a" {
			t.Fatalf("%s: got %+v", name, got)
		}
		foldertest.Must(t, f.Put(entry("extra")))
		foldertest.Must(t, f.Put(Entry{Key: entry("extra").Key}))
		if written := foldertest.ReadFile(t, path); written != fixture {
			t.Errorf("%s: it was written as:\n%s", name, written)
		}
	}
}

func TestWhatIsRefusedIsLeftAsItIs(t *testing.T) {
	fixture := foldertest.ReadFile(t, "testdata/version1.json")
	with := func(old, replacement string) string { return strings.Replace(fixture, old, replacement, 1) }
	cases := map[string]string{
		"":                                "the file is empty",
		"[]":                              "no state file of Facet's",
		`{"version": 4, "resources": []}`: "no state file of Facet's",
		"<<<<<<< HEAD\n" + fixture:        "no readable state file",
		fixture + fixture:                 "no readable state file",

		with(`"version": 1`, `"version": 2`):                 "upgrade Facet",
		with(`        "version": 1`, `        "version": 2`): "upgrade Facet",
		with(`"aws"`, `"azure"`):                             `of the provider "azure"`,
		with(`"resources"`, `"resource"`):                    "lacks",
		with(`"provider"`, `"note": "x", "provider"`):        "a write would lose it",
		with(`"DoNotTerminate"`, `"Keep"`):                   "can only be DoNotTerminate",
		with(`"terminationPolicy"`, `"terminationPolcy"`):    "unknown field",
		with(`"name": "web",`, ""):                           "state.json:6:5",
		with(`"tagged": true`, `"taken": 3`):                 "damaged",

		strings.NewReplacer(`"shop"`, `"default"`, `"Ec2Fleet"`, `"EcsService"`, `"batch"`, `"web"`).Replace(fixture): "has an earlier entry",
	}
	for length := 1; length < len(fixture)-1; length += 37 {
		cases[fixture[:length]] = "no readable state file"
	}
	for text, want := range cases {
		path := holding(t, text)
		_, err := Lock(t.Context(), path, "aws", nil)
		files, _ := os.ReadDir(filepath.Dir(path))
		if !strings.Contains(fmt.Sprint(err), want) || foldertest.ReadFile(t, path) != text || len(files) != 1 {
			t.Errorf("got %v, want %q, and left %v, for:\n%s", err, want, files, text)
		}
	}
}

func TestALinkStaysALinkAndSharesTheLock(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there, and files have no mode")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link.json"), filepath.Join(dir, "kept", "state.json")
	foldertest.Must(t, os.Mkdir(filepath.Dir(target), 0o777))
	foldertest.Must(t, os.Symlink("kept/state.json", link))
	first := locked(t, link)
	second, err := Lock(t.Context(), target, "aws", func() {
		foldertest.Must(t, first.Put(entry("web")))
		first.Close()
	})
	foldertest.Must(t, err)
	defer second.Close()
	if len(second.Entries()) != 1 {
		t.Error("the second run did not wait, or did not read what the first wrote meanwhile")
	}
	info, err := os.Stat(target)
	foldertest.Must(t, err)
	if _, err := os.Readlink(link); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the link: %v; the mode: %s", err, info.Mode())
	}
}

func TestEachPutIsOnTheDiskWhenItReturns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	f := locked(t, path)
	var puts sync.WaitGroup
	for i := range 20 {
		puts.Go(func() {
			mine := entry(fmt.Sprint("web", i))
			if err := f.Put(mine); err != nil {
				t.Error(err)
			} else if reread, err := Read(path, "aws"); err != nil || reread.Record(mine.Key).ID != mine.Record.ID {
				t.Errorf("%s is not in the file: %v", mine.Name, err)
			}
		})
	}
	puts.Wait()
}

// BenchmarkPut saves one change among 300 entries. Creating a resource takes three or four.
func BenchmarkPut(b *testing.B) {
	f := locked(b, holding(b, foldertest.ReadFile(b, "testdata/version1.json")))
	web := f.Entries()[0]
	for i := range 300 {
		web.Name, web.Record.ID = fmt.Sprint("web", i), fmt.Sprint("prod/web", i)
		foldertest.Must(b, f.Put(web))
	}
	for i := int64(0); b.Loop(); i++ {
		web.Record.Applied = web.Record.Applied.With("desiredCount", resource.Int(i))
		foldertest.Must(b, f.Put(web))
	}
}
