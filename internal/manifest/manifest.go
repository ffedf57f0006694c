// Package manifest reads and writes kubeform manifests, for facetctl and facet validate.
package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// DefaultNamespace is that of a manifest which names none.
const DefaultNamespace = "default"

// Manifest is one valid document of a provider's kinds.
type Manifest struct {
	Descriptor      *resource.Descriptor
	Namespace, Name string
	Pos             diag.Pos
	kubeshape.Envelope
	// Protected says that updatePolicy is DoNotDestroy in so many words, not by default.
	Protected bool
	// Spec holds the kind's own fields, in canonical form.
	Spec resource.Value
	// ReferencePos has the position of each of the envelope's References.
	ReferencePos []diag.Pos
	// Emptied lists the blocks that are written as [], which Spec cannot tell from unset ones.
	Emptied [][]string
}

// Owner returns the manifest's owner key: "default/EcsService/web".
func (m *Manifest) Owner() string { return m.Namespace + "/" + m.Descriptor.Kind + "/" + m.Name }

// Reader reads the manifests of one provider.
type Reader struct {
	APIVersion string // "aws.kubeform.com/v1alpha1"
	Kinds      []string
	// Lookup returns the descriptor of one of Kinds, or of a schema name. Nil passes the document over.
	Lookup func(kind string) *resource.Descriptor
	// IgnoreProviderRef accepts a spec without one, which Kubernetes would refuse.
	IgnoreProviderRef bool
	// Namespace, unless empty, is that of every manifest. One that names another is an error.
	Namespace string
	// Excuse, unless nil, returns those of a spec's violations that are only warnings, in a manifest's names.
	Excuse func(*Manifest) []resource.Violation
	// OnSecret, unless nil, is given each Kubernetes Secret, which is otherwise passed over.
	OnSecret func(Secret)
}

// Read returns the valid manifests of a file, and counts its documents of other kinds.
// Name is how diagnostics call the file.
func (r Reader) Read(name string, data []byte) (manifests []Manifest, passedOver int, diags diag.List) {
	documents, diags := Parse(name, data, r)
	if diags.HasErrors() {
		return nil, 0, diags
	}
	file := reading{Reader: r, diags: diags}
	for _, document := range documents {
		asKubectlReads(document)
		file.document(document)
	}
	return file.manifests, file.passedOver, file.diags
}

type reading struct {
	Reader
	manifests  []Manifest
	passedOver int
	diags      diag.List
}

func (r *reading) document(root *source.Node) {
	kind := root.Get("kind").String()
	switch {
	case root.Is(resource.KindList):
		r.diags.Errorf(root.Pos, "not-a-manifest", "a manifest is an object, not a list").
			Hintf("separate several manifests with a line of ---")
	case strings.HasSuffix(kind, "List") && root.Get("items").Is(resource.KindList):
		for _, item := range root.Get("items").List() {
			r.document(item)
		}
	case kind == "" || root.Get("apiVersion").String() == "":
		r.diags.Errorf(root.Pos, "not-a-manifest", "a manifest needs an apiVersion and a kind").
			Hintf("start it with apiVersion: %s, and a kind", r.APIVersion)
	case r.OnSecret != nil && kind == "Secret" && root.Get("apiVersion").String() == "v1":
		r.OnSecret(Secret{
			Namespace: cmp.Or(root.Get("metadata", "namespace").String(), r.Namespace, DefaultNamespace),
			Name:      root.Get("metadata", "name").String(), Pos: root.Pos, root: root,
		})
	case r.isOurs(root):
		if descriptor := r.Lookup(kind); descriptor != nil {
			r.manifest(root, descriptor)
		}
	}
}

// isOurs passes over what is another tool's, and reports what only looks so by mistake.
func (r *reading) isOurs(root *source.Node) bool {
	apiVersion, kind := root.Get("apiVersion"), root.Get("kind")
	ourGroup, _, _ := strings.Cut(r.APIVersion, "/")
	group, _, _ := strings.Cut(apiVersion.Text, "/")
	known := slices.Contains(r.Kinds, kind.Text)
	switch {
	case known && apiVersion.Text == r.APIVersion:
		return true
	case strings.HasSuffix(group, "."+ourGroup):
		r.diags.Errorf(apiVersion.Pos, "kubeform-2021", "%s is kubeform's 2021 layout, with a group for each service and the fields under spec.resource, which is another API", apiVersion.Text).
			Hintf("use apiVersion: %s, put the service in the kind's name, and move the fields up to spec", r.APIVersion)
	case known:
		r.diags.Errorf(apiVersion.Pos, "api-version", "%s is not in %s", kind.Text, apiVersion.Text).
			Hintf("write apiVersion: %s", r.APIVersion)
	case group == ourGroup && slices.ContainsFunc(r.Kinds, func(k string) bool { return isMisspelling(kind.Text, k) }):
		r.diags.Errorf(kind.Pos, "unknown-kind", "there is no kind %s", kind.Text).Suggest(kind.Text, r.Kinds)
	case group == ourGroup:
		r.passedOver++
		r.diags.Warnf(kind.Pos, "unknown-kind", "the schema has no kind %s, so this document is passed over", kind.Text)
	default:
		r.passedOver++
	}
	return false
}

func isMisspelling(wrong, right string) bool {
	return levenshtein.Distance(strings.ToLower(wrong), strings.ToLower(right), nil) <= 2
}

var topKeys = []string{"apiVersion", "kind", "metadata", "spec", "status"}

func (r *reading) manifest(root *source.Node, descriptor *resource.Descriptor) {
	before := len(r.diags)
	for entry := range root.All() {
		if !slices.Contains(topKeys, entry.Key) {
			r.misplaced(entry, topKeys, descriptor)
		}
	}
	m := Manifest{Descriptor: descriptor, Pos: root.Pos}
	r.metadata(root, &m)
	r.spec(root, &m)
	if !r.diags[before:].HasErrors() {
		r.manifests = append(r.manifests, m)
	}
}

func (r *reading) misplaced(entry source.Entry, allowed []string, descriptor *resource.Descriptor) {
	d := r.diags.Errorf(entry.Pos, "unknown-field", "%s is not a known field here", entry.Key)
	if descriptor.Spec.FieldIn(resource.Kubeform, entry.Key) != nil || kubeshape.InEnvelope(descriptor.Spec, entry.Key) {
		d.Hintf("move it under spec")
	} else {
		d.Suggest(entry.Key, allowed)
	}
}

var metadataKeys = []string{
	"name", "namespace", "labels", "annotations", "finalizers", "ownerReferences", "generateName", "uid", "selfLink",
	"resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields",
}

// IsName reports whether Kubernetes takes text as the name of an object.
func IsName(text string) bool { return len(content.IsDNS1123Subdomain(text)) == 0 }

func (r *reading) metadata(root *source.Node, m *Manifest) {
	for entry := range root.Get("metadata").All() {
		if !slices.Contains(metadataKeys, entry.Key) {
			r.misplaced(entry, metadataKeys, m.Descriptor)
		}
	}
	m.Name, m.Namespace = root.Get("metadata", "name").String(), root.Get("metadata", "namespace").String()
	if m.Name == "" {
		r.diags.Errorf(root.Locate(resource.PathOf("metadata", "name")), "manifest-name", "metadata.name is required").
			Hintf("give it a name that stays the same: it marks the resource as this manifest's")
	}
	for _, key := range []string{"name", "namespace"} {
		node := root.Get("metadata", key)
		if node.Is(resource.KindList) || node.Is(resource.KindMap) || node.String() != "" && !IsName(node.Text) {
			r.diags.Errorf(node.Pos, "manifest-name", "metadata.%s is not a valid name", key).
				Hintf("use up to %d lower-case letters, digits, - and ., with a letter or digit at each end", content.DNS1123SubdomainMaxLength)
		}
	}
	if r.Namespace != "" && m.Namespace != "" && m.Namespace != r.Namespace {
		r.diags.Errorf(root.Get("metadata", "namespace").Pos, "other-namespace", "the manifest's namespace is %s, but the command's is %s", m.Namespace, r.Namespace).
			Hintf("take metadata.namespace out, or pass --namespace %s", m.Namespace)
	}
	m.Namespace = cmp.Or(m.Namespace, r.Namespace, DefaultNamespace)
	r.metadataTypes(root)
}

// Duplicates reports each manifest that has the namespace, kind and name of an earlier one.
func Duplicates(manifests []Manifest) diag.List {
	var diags diag.List
	first := map[string]diag.Pos{}
	for _, m := range manifests {
		if earlier, seen := first[m.Owner()]; seen {
			diags.Errorf(m.Pos, "duplicate-manifest", "%s is already declared at %s", m.Owner(), earlier).
				Hintf("give one of the two another metadata.name")
		} else {
			first[m.Owner()] = m.Pos
		}
	}
	return diags
}
