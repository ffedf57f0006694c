package manifest

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/facetgen/facet/runtime/resource"
)

var queue = &resource.Descriptor{Kind: "ShopQueue", Spec: &resource.Object{Fields: []*resource.Field{
	{Name: "title", Required: true},
	{Name: "subnetId", Kube: "subnetID"},
	{Name: "mode", Type: resource.Type{Enum: []string{"fifo", "random"}}},
	{Name: "password", Sensitive: true, Type: resource.Type{Limits: resource.Limits{MinSize: new(12)}}},
	{Name: "legacy", Deprecated: "Use ${subnetId}."},
	{Name: "labels", Type: resource.Type{Kind: resource.TypeMap, Items: &resource.Type{}}},
	{Name: "retry", Type: resource.Type{Kind: resource.TypeObject, Object: &resource.Object{Fields: []*resource.Field{
		{Name: "times", Type: resource.Type{Kind: resource.TypeInteger}},
	}}}},
}}}

var reader = Reader{
	APIVersion: "shop.kubeform.com/v1alpha1", Kinds: []string{"ShopQueue"}, IgnoreProviderRef: true,
	Lookup: func(string) *resource.Descriptor { return queue },
}

const (
	header = "apiVersion: shop.kubeform.com/v1alpha1\nkind: ShopQueue\n"
	start  = header + "metadata: {name: q}\nspec:\n  title: t\n"
)

func TestDiagnostics(t *testing.T) {
	for _, tc := range []struct{ text, want, hint string }{
		{"a: 1", "not-a-manifest 1:1", "apiVersion"},
		{"- a", "not-a-manifest 1:1", "---"},
		{"apiVersion: shop.kubeform.com/v1\nkind: ShopQueue", "api-version 1:13", "v1alpha1"},
		{"apiVersion: mq.shop.kubeform.com/v1alpha1\nkind: Queue", "kubeform-2021 1:13", "move the fields"},
		{"apiVersion: shop.kubeform.com/v1alpha1\nkind: shopqeue", "unknown-kind 2:7", "ShopQueue"},
		{"apiVersion: shop.kubeform.com/v1alpha1\nkind: ShopTill", "unknown-kind 2:7", ""},
		{header + "spec: {title: t}", "manifest-name 1:1", "stays the same"},
		{header + "metadata: {name: Big_Q}\nspec: {title: t}", "manifest-name 3:18", "lower-case"},
		{header + "metadata: {name: q}", "invalid-spec 1:1", ""},
		{header + "metadata: {name: q}\nspec: {}", "invalid-spec 4:1", ""},
		{start + "mode: fifo", "unknown-field 6:1", "under spec"},
		{start + "  subnetId: s", "unknown-field 6:3", "subnetID"},
		{start + "  retry: [{tims: 1}]", "unknown-field 6:12", "times"},
		{start + "  retry: {times: 1}", "invalid-spec 6:3", "list of one item"},
		{start + "  subnetID: 12", "invalid-spec 6:3", "quotes"},
		{start + "  mode: FIFO", "invalid-spec 6:3", "fifo"},
		{start + "  ignoreChanges: [titel]", "invalid-spec 6:19", ""},
		{start + "  password: hunter2", "invalid-spec 6:3", ""},
		{start + "  title: again", "duplicate-key 6:3", "keep one"},
		{start + "  remoteBackend: {}", "remote-backend 6:3", "remove"},
		{start + "  legacy: x", "deprecated 6:3", "subnetID"},
		{start + "---\n" + start, "duplicate-manifest 7:1", "another"},
	} {
		manifests, _, diags := reader.Read("q.yaml", []byte(tc.text))
		diags = append(diags, Duplicates(manifests)...)
		if len(diags) != 1 || fmt.Sprintf("%s %d:%d", diags[0].ID, diags[0].Line, diags[0].Col) != tc.want ||
			!strings.Contains(diags[0].Hint, tc.hint) || strings.Contains(diags.Text(), "hunter2") {
			t.Errorf("%q: got %s, want %s with %q", tc.text, diags.Text(), tc.want, tc.hint)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := "---\n# none\n---\napiVersion: v1\nkind: Secret\n---\n" + header +
		"metadata: {name: q, namespace: team, labels: &l {a: b}}\nspec:\n  title: t\n  labels: *l\n  retry: []\n  updatePolicy: DoNotDestroy\nstatus: {}\n"
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	list := `{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Secret"},{"apiVersion":"shop.kubeform.com/v1alpha1","kind":"ShopQueue",
		"metadata":{"name":"q","namespace":"team"},"spec":{"title":"t","labels":{"a":"b"},"retry":[],"updatePolicy":"DoNotDestroy"}}]}`
	for _, data := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), string(wide), list} {
		manifests, others, diags := reader.Read("q.yaml", []byte(data))
		if len(diags) > 0 || len(manifests) != 1 || others != 1 {
			t.Fatalf("got %d and %d others: %s", len(manifests), others, diags.Text())
		}
		m := manifests[0]
		if got := fmt.Sprintf("%s %v %v %v", m.Owner(), m.Spec, m.Emptied, m.Protected); got != `team/ShopQueue/q {labels: {a: "b"}, title: "t"} [[retry]] true` {
			t.Errorf("got %s", got)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "1", "1e3", "no", "null", "~", "<<", " a\n b\n", "2030-01-01", "0o7", "a: b", "#"}))
	rapid.Check(t, func(t *rapid.T) {
		spec := resource.MustJSON(`{"retry":{"times":0}}`).With("title", resource.String(texts.Draw(t, "title"))).
			WithPath([]string{"labels", texts.Draw(t, "key")}, resource.String(texts.Draw(t, "value")))
		m := Manifest{Descriptor: queue, Namespace: "team", Name: "123", Spec: spec}
		m.ID = "q/1"
		text, err := m.YAML(reader.APIVersion)
		read, _, diags := reader.Read("q.yaml", text)
		if err != nil || len(read) != 1 || !read[0].Spec.Equal(spec) || read[0].Owner() != m.Owner() || read[0].ID != m.ID {
			t.Fatalf("%v, %s\n%s", err, diags.Text(), text)
		}
	})
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"m/b.YML", "m/a/c.json", "m/notes.txt", "m/.git/d.yaml", "m/.#b.yaml"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil || os.WriteFile(name, nil, 0o666) != nil {
			t.Fatal("cannot write", name)
		}
	}
	files, diags := Files([]string{"m", "./m/b.YML", Stdin, "gone.yaml"})
	if want := []string{filepath.FromSlash("m/a/c.json"), filepath.FromSlash("m/b.YML"), Stdin, "gone.yaml"}; diags != nil || !slices.Equal(files, want) {
		t.Errorf("got %q, %v", files, diags)
	}
	if _, _, diags := Load("gone.yaml", nil); len(diags) != 1 || diags[0].ID != "unreadable" {
		t.Errorf("got %v", diags)
	}
}
