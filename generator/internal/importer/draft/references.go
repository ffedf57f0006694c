package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/internal/source/emit"
	"github.com/facetgen/facet/runtime/resource"
)

// Reference names the field or output of another resource whose value a field usually holds.
// The zero Reference may lead to any resource.
type Reference struct {
	To     *Draft
	Output *Field
}

var (
	identifierWords = strings.Fields("id ids arn arns identifier identifiers uuid uuids")
	// A name after one of these words, or a field that ends in one, belongs to no other resource.
	plainWords = strings.Fields("display friendly first last full given family middle common file key value values description comment type")
	// saysIdentifier matches "The IDs of the subnets" and "The short name or full ARN of the cluster".
	saysIdentifier = regexp.MustCompile(`^[^.]{0,120}(\b(ARN|ID)s?\b|\b(?i:names? of)\b)`)
)

// NamesAnother reports whether a field's name says that it holds an id, a name or an ARN of
// something other than its own resource. A mark too many costs only a key that nobody uses.
func NamesAnother(resourceName, field string, isTopLevel bool) bool {
	words := names.Words(names.Snake(field))
	if len(words) == 0 {
		return false
	}
	last, stem := words[len(words)-1], words[:len(words)-1]
	isOwn := isTopLevel && !strings.HasSuffix(last, "s") && strings.HasSuffix(strings.ToLower(resourceName), strings.Join(stem, ""))
	if last == "name" || last == "names" {
		return !isOwn && len(stem) > 0 && !slices.Contains(plainWords, stem[len(stem)-1])
	}
	return !isOwn && slices.Contains(identifierWords, last)
}

// refers reports whether a field is worth a reference, going by its name, its description and its pattern.
func (d *Draft) refers(f *Field, isTopLevel bool) bool {
	item := f.Type
	if item.Kind == resource.TypeList || item.Kind == resource.TypeSet {
		item = item.Items
	}
	words := names.Words(f.Name)
	last := strings.ToLower(words[len(words)-1])
	switch {
	case item.Kind != resource.TypeString && item.Kind != resource.TypeInteger, item.Enum != nil, f.Sensitive:
		return false
	case f.Refers != nil:
		return true
	case item.Kind == resource.TypeInteger:
		return (last == "id" || last == "ids") && NamesAnother(d.Name, f.Name, isTopLevel)
	case last == "name" || slices.Contains(identifierWords, last):
		return NamesAnother(d.Name, f.Name, isTopLevel)
	default:
		return NamesAnother(d.Name, f.Name, isTopLevel) || strings.Contains(item.Limits.Pattern, "arn:") ||
			!slices.Contains(plainWords, last) && saysIdentifier.MatchString(f.Description)
	}
}

// ref returns the value of a field's key `ref`, or nil.
func (d *Draft) ref(f *Field, isTopLevel bool) *emit.Node {
	switch {
	case !d.refers(f, isTopLevel):
		return nil
	case f.Refers == nil || f.Refers.To == nil:
		return emit.Literal("true")
	default:
		return emit.Map().Text("to", f.Refers.To.FullName()).Text("output", f.Refers.Output.Name)
	}
}

// ForgetReferencesOutside makes each reference to a resource that is not kept one to any resource. It
// reports whether there was one.
func (d *Draft) ForgetReferencesOutside(kept map[*Draft]bool) (changed bool) {
	for _, f := range d.Spec.Fields {
		if f.Refers != nil && f.Refers.To != nil && !kept[f.Refers.To] {
			f.Refers, changed = &Reference{}, true
		}
	}
	return changed
}
