package model

import (
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/internal/tagsall"
	"github.com/facetgen/facet/runtime/resource"
)

// Resource is one resource of a schema.
type Resource struct {
	Names
	Pos      diag.Pos
	Provider *Provider

	Description Text
	Banner      Text
	Deprecated  Text // empty unless it is deprecated
	Notes       []Note
	Causes      []Cause

	// Spec and Outputs are never nil, and share no field name in any target.
	Spec, Outputs *Object
	// Objects and Enums list every type that Spec and Outputs reach, each once,
	// in the order of first use. Objects does not hold those two.
	Objects []*Object
	Enums   []*Enum

	Examples []*Example
	Timeouts resource.Timeouts // with defaults filled in
	Import   Import
	// Permissions lists the cloud actions that the driver needs, sorted: "ecs:CreateService".
	Permissions []string
	Columns     []Column
	Scale       *Scale // nil for a kind that `kubectl scale` does not serve

	// API is the `api` key as written, and Binding is what it resolves to. Both
	// are nil when the user supplies the driver.
	API     *source.Node
	Binding *Binding

	// Descriptor is what the runtime will see of the resource.
	Descriptor *resource.Descriptor
}

// Names holds what each target calls a resource. It is plain data, which
// provider-wide files are built from.
type Names struct {
	Name   string // "ecs.Service"
	Module string // "ecs"
	Type   string // "Service"
	// Slug is the stem of the resource's files and pages, unique in its module
	// and safe on any file system: "service", "task-definition".
	Slug string

	Go     GoNames
	Kube   KubeNames
	Pulumi PulumiNames
	// Terraform is the type's name after the provider's: "ecs_service".
	Terraform string
}

// GoNames are a resource's names in go/<Package>/.
type GoNames struct {
	Package string // "ecs"
	Name    string // "Service", which derived identifiers start with
	Stem    string // "task_definition", which its files' names start with
}

// File names the resource's file, here and in the kubeform package. Its ending
// keeps Go from reading the stem's last word as "_test" or as a platform.
func (n GoNames) File() string { return n.Stem + "_gen.go" }

// SDKFile names the file that maps the resource to its SDK.
func (n GoNames) SDKFile() string { return n.Stem + "_sdk_gen.go" }

// KubeNames are a resource's names in Kubernetes and in kubeform/apis/<Go.Package>/<version>/.
type KubeNames struct {
	Kind       string // "EcsService"
	Singular   string // "ecsservice"
	Plural     string // "ecsservices"
	ShortNames []string
}

// PulumiNames are a resource's names in the Pulumi package.
type PulumiNames struct {
	Module string // "ecs"
	Name   string // "Service"
	Token  string // "facet-aws:ecs/service:Service"
}

// LookUpToken is that of the function which reads the resource by its id: "facet-aws:ecs/getService:getService".
func (n PulumiNames) LookUpToken() string {
	module, _, _ := strings.Cut(n.Token, "/")
	return module + "/get" + n.Name + ":get" + n.Name
}

// TagsAll returns the output that Pulumi adds to a resource with a map of tags, or nil. A field of that name wins.
func (r *Resource) TagsAll() *Field {
	if !tagsall.InPulumi(r.Descriptor) {
		return nil
	}
	tags := r.Spec.Fields[slices.IndexFunc(r.Spec.Fields, func(f *Field) bool { return f.Pulumi == "tags" })]
	return &Field{
		Name: "tagsAll", Pulumi: "tagsAll", Type: tags.Type, Owner: r.Outputs, Sensitive: tags.Sensitive,
		Description: Plain("All tags, the provider's default ones included."),
	}
}

// Note is a remark that the docs set apart.
type Note struct {
	Title string
	Text  Text
}

// Cause is a reason that the resource's waiter can give for a failure. Several may share a code.
type Cause struct {
	Code      string // "image-pull"
	Text, Fix Text   // Fix may be empty
}

// Import says how an existing resource is named.
type Import struct {
	ID          string // the form: "CLUSTER/NAME"; "ID" by default
	Example     string // "prod/web"; by default the form, as "<CLUSTER/NAME>"
	Description Text
}

// Scale holds the two top-level integers of the CRD's scale subresource.
type Scale struct {
	// Wanted is a field of the spec, and Observed is a field or an output.
	Wanted, Observed *Field
}

// Column is a printer column of the CRD.
type Column struct {
	Name string
	// Path leads through nested objects to a scalar of the outputs or the spec.
	Path []*Field
	// Observed is true for the cloud's value, and false for the one in the spec.
	Observed bool
	Wide     bool // shown by `kubectl get -o wide` only
}

// Example is a spec that has passed validation.
type Example struct {
	Pos         diag.Pos
	Title       string
	Description Text
	Name        string // of the resource in the program; "example" by default
	// Spec is canonical, and holds the sample value wherever Refs has a reference.
	Spec resource.Value
	// Refs maps a path of Spec, as resource.Path prints it, to the value that goes there.
	Refs map[string]Ref
	Uses []*Use

	IgnoreChanges []resource.Path
	DependsOn     []*Use
}

// Use is a resource that an example takes as given.
type Use struct {
	Name        string // "cluster"
	Description string
	// Values holds a sample of each of its values, a string or a number: {id: "prod"}.
	Values resource.Value
}

// Ref is one value of a [Use].
type Ref struct {
	Use   *Use
	Value string // "id"
}
