package binding

import (
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

const azurePackage = "github.com/facetgen/facet/runtime/azure"

func resolveARM(r *model.Resource) diag.List {
	d := documentResolver{r: r}
	d.checkTemplate(r.API.Get("path"))
	d.settings.keys(r.API, "path").text("APIVersion", r.API.Get("apiVersion").String())
	d.setTags()
	d.setNames(func(field string) string { return field })
	return d.bind(azurePackage, model.Symbol{Package: azurePackage, Name: "Config"})
}

// checkTemplate makes sure that a spec always spells a whole path, and that no update can move it.
func (d *documentResolver) checkTemplate(path *source.Node) {
	segments, rooted := strings.CutPrefix(path.String(), "/")
	if !rooted {
		d.diags.Errorf(path.Pos, "bad-binding", "the path must start with /")
	}
	for segment := range strings.SplitSeq(segments, "/") {
		name := strings.TrimSuffix(strings.TrimPrefix(segment, "{"), "}")
		field := d.r.Spec.Field(name)
		switch {
		case name == "" || strings.ContainsAny(name, "{}?#% ") || segment != name && segment != "{"+name+"}":
			d.diags.Errorf(path.Pos, "bad-binding", "the path has the segment %q", segment).Hintf("a segment is a plain word, or one {field}")
		case segment == name, field == nil && name == "subscriptionId":
		case field == nil:
			d.diags.Errorf(path.Pos, "bad-binding", "the path names %s, which is no field", segment).Suggest(name, d.r.Spec.FieldNames())
		case field.Type.Kind != resource.TypeString || !field.Required || !field.Immutable:
			d.diags.Errorf(field.Pos, "bad-binding", "%s is a part of the path", name).Hintf("make it a required, immutable string")
		}
	}
}
