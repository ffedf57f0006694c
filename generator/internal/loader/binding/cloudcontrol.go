package binding

import (
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
)

const cloudControlPackage = "github.com/facetgen/facet/runtime/aws/cloudcontrol"

var cloudFormationType = regexp.MustCompile(`^[A-Za-z0-9]+::[A-Za-z0-9]+::[A-Za-z0-9]+$`)

func resolveCloudControl(r *model.Resource) diag.List {
	d := documentResolver{r: r}
	typeName, identifier := r.API.Get("type"), r.API.Get("identifier")
	if !cloudFormationType.MatchString(typeName.String()) {
		d.diags.Errorf(typeName.Pos, "bad-binding", "%q is no CloudFormation type", typeName.String()).Hintf("write it like AWS::SQS::Queue")
	}
	if len(identifier.List()) == 0 {
		d.diags.Errorf(identifier.Pos, "bad-binding", "the identifier has no parts").Hintf("list the fields or outputs that make up the id")
	}
	for _, part := range identifier.List() {
		d.checkPath(part, r.Spec, r.Outputs)
	}
	d.settings.keys(r.API, "type", "identifier")
	d.setTags()
	actions := []string{"CreateResource", "DeleteResource", "GetResource", "GetResourceRequestStatus"}
	for _, handler := range []struct{ key, lacking, action string }{{"update", "NoUpdate", "UpdateResource"}, {"list", "NoList", "ListResources"}} {
		if node := r.API.Get(handler.key); node != nil && !node.Bool() {
			d.settings.flag(handler.lacking, true)
		} else {
			actions = append(actions, handler.action)
		}
	}
	for _, name := range r.API.Get("listBy").List() {
		if r.Spec.Field(name.String()) == nil {
			d.diags.Errorf(name.Pos, "bad-binding", "there is no top-level field %q", name.String()).Suggest(name.String(), r.Spec.FieldNames())
		}
	}
	for _, path := range r.API.Get("unordered").List() {
		d.checkPath(path, r.Spec)
	}
	d.settings.keys(r.API, "listBy", "deleteFirst", "unordered")
	d.setTransforms()
	d.setNames(func(field string) string { return strings.ToUpper(field[:1]) + field[1:] })
	for _, action := range actions {
		r.Permissions = append(r.Permissions, "cloudformation:"+action) // Cloud Control's prefix in IAM
	}
	slices.Sort(r.Permissions)
	r.Permissions = slices.Compact(r.Permissions)
	return d.bind(cloudControlPackage, model.Symbol{Package: "github.com/aws/aws-sdk-go-v2/aws", Name: "Config"})
}

func (d *documentResolver) setTransforms() {
	transforms := map[string]string{}
	for entry := range d.r.API.Get("transforms").All() {
		if names := strings.Split(entry.Key, "."); len(d.r.Spec.Follow(names)) != len(names) {
			d.diags.Errorf(entry.Value.Pos, "bad-binding", "this transform is for %q, which is no field", entry.Key).Suggest(entry.Key, d.r.Spec.FieldNames())
		}
		transforms[entry.Key] = entry.Value.String()
	}
	d.settings.textMap("Transforms", transforms)
}

// documentResolver resolves a resource whose driver sends it as one JSON document,
// and so needs no generated mapping.
type documentResolver struct {
	r        *model.Resource
	settings settings
	diags    diag.List
}

func (d *documentResolver) bind(runtime string, config model.Symbol) diag.List {
	if !d.diags.HasErrors() {
		d.r.Binding = &model.Binding{Driver: d.r.API.Get("driver").String(), Generic: &model.GenericBinding{
			New: model.Symbol{Package: runtime, Name: "New"}, Settings: model.Symbol{Package: runtime, Name: "Binding"},
			Config: config, Values: d.settings,
		}}
	}
	return d.diags
}

// checkPath refuses a dotted path that leads to a field of none of the roots.
func (d *documentResolver) checkPath(node *source.Node, roots ...*model.Object) {
	names := strings.Split(node.String(), ".")
	var known []string
	for _, root := range roots {
		if len(root.Follow(names)) == len(names) {
			return
		}
		known = append(known, root.FieldNames()...)
	}
	d.diags.Errorf(node.Pos, "bad-binding", "there is no field %q", node.String()).Suggest(node.String(), known)
}

// setTags passes over tags inside an object: the lifecycle keeps an owner only in a top-level field.
func (d *documentResolver) setTags() {
	if node := d.r.API.Get("tags"); node != nil {
		if d.checkPath(node, d.r.Spec); d.r.Spec.Field(node.String()) != nil {
			d.settings.text("Tags", node.String())
		}
	}
}

// setNames lists the properties that are not named as usual, each under the first path to its field.
func (d *documentResolver) setNames(usual func(field string) string) {
	type property struct {
		owner *model.Object
		name  string
	}
	names, taken := map[string]string{}, map[property]*model.Field{}
	d.eachField(func(field *model.Field, path string) {
		name := d.propertyOf(field, usual(field.Name))
		if name != usual(field.Name) {
			names[path] = name
		}
		if other := taken[property{field.Owner, name}]; other != nil && !field.Control && !other.Control {
			d.diags.Errorf(field.Pos, "member-bound-twice", "%s and %s are both the property %s", other.Name, field.Name, name).
				Hintf("give one of them its own, with api: {name: ...}")
		}
		taken[property{field.Owner, name}] = field
	})
	d.settings.textMap("Names", names)
}

// eachField visits each field of the spec and the outputs, at any depth, with the first dotted path to it.
func (d *documentResolver) eachField(visit func(field *model.Field, path string)) {
	seen := map[*model.Object]bool{}
	var walk func(o *model.Object, prefix string)
	walk = func(o *model.Object, prefix string) {
		seen[o] = true
		for _, field := range o.Fields {
			visit(field, prefix+field.Name)
			if inner := field.Type.Element().Object; inner != nil && !seen[inner] {
				walk(inner, prefix+field.Name+".")
			}
		}
	}
	walk(d.r.Spec, "")
	walk(d.r.Outputs, "")
}

func (d *documentResolver) propertyOf(field *model.Field, usual string) string {
	switch name := field.API.Get("name").String(); {
	case field.API == nil:
		return usual
	case name != "" && len(field.API.Entries) == 1:
		return name
	default:
		d.diags.Errorf(field.API.Pos, "bad-binding", "the driver %s takes only the name of a field's property", d.r.API.Get("driver").String()).
			Hintf("write api: {name: %s}", usual)
		return usual
	}
}
