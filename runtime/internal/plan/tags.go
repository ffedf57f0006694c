package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// TagOptions are a user's settings for the tags of all kinds.
type TagOptions struct {
	// DefaultTags go below each spec's own.
	DefaultTags map[string]string
	// IgnoreTags and IgnoreTagPrefixes select the tags that other tools set, by their exact keys and
	// by how those start. Such a tag is never reported and never removed.
	IgnoreTags, IgnoreTagPrefixes []string
	// NoOwnerTag keeps Facet from writing its owner and origin tags.
	NoOwnerTag bool
}

// Tagging reads and writes a kind's tags, whether they are a map or a list of pairs.
// With no field, the kind has no tags.
type Tagging struct {
	field      *resource.Field
	key, value string // the fields of a pair; empty for a map
	reserved   []string
	options    TagOptions
}

// tagSet holds each tag's item, a string or a pair, by its key.
type tagSet map[string]resource.Value

func newTagging(d *resource.Descriptor, traits lifecycle.Traits, options TagOptions) Tagging {
	t := Tagging{field: d.Spec.Field(traits.Tags), reserved: traits.ReservedTagPrefixes, options: options}
	if t.field == nil || t.field.Type.Kind == resource.TypeMap || t.field.Type.Kind == resource.TypeJSON {
		return t
	}
	if pair := t.field.Type.Element().Object; pair != nil && t.field.Type.Items != nil {
		for _, field := range pair.Fields {
			switch strings.ToLower(field.Name) {
			case "key", "tagkey":
				t.key = field.Name
			case "value", "tagvalue":
				t.value = field.Name
			}
		}
	}
	if t.key == "" || t.value == "" {
		return Tagging{}
	}
	return t
}

// OwnerReader returns the function that reads the owner from a spec as a driver reports it,
// or nil if the named field cannot hold one.
func OwnerReader(d *resource.Descriptor, tagsField string) func(spec resource.Value) string {
	t := newTagging(d, lifecycle.Traits{Tags: tagsField}, TagOptions{})
	if t.field == nil {
		return nil
	}
	return func(spec resource.Value) string { return t.Get(spec, lifecycle.OwnerTagKey) }
}

// Field returns the field that holds the tags, or nil.
func (t Tagging) Field() *resource.Field { return t.field }

// MarksOwner reports whether writes put the owner in a tag.
func (t Tagging) MarksOwner() bool { return t.field != nil && !t.options.NoOwnerTag }

// Get returns the value of one tag of a spec, or "".
func (t Tagging) Get(spec resource.Value, key string) string { return t.text(t.read(spec)[key]) }

// maxTags is how many tags a resource can have. AWS and Azure allow 50, unless the schema knows better.
func (t Tagging) maxTags() int {
	if limit := t.field.Type.Limits.MaxSize; limit != nil {
		return *limit
	}
	return 50
}

// HasRoomForOrigin reports whether a write would give a resource, as it is reported, an origin tag.
func (t Tagging) HasRoomForOrigin(reported resource.Value) bool {
	return t.MarksOwner() && t.Get(t.withOrigin(reported, reported, Marks{Origin: "any"}), ability.OriginTagKey) != ""
}

// withOrigin puts the origin, unless it is empty, in a spec's tags. If the resource passes from an owner whose
// key is that origin, it also records that former owner. Both tags are left out if the user's own leave no
// room.
func (t Tagging) withOrigin(spec, reported resource.Value, marks Marks) resource.Value {
	if t.field == nil {
		return spec
	}
	tags := t.read(spec)
	if origin := lifecycle.OwnerTag(marks.Origin); origin != "" && t.MarksOwner() {
		tags[ability.OriginTagKey] = t.item(ability.OriginTagKey, origin)
		if marks.Owner != origin && t.Get(reported, lifecycle.OwnerTagKey) == origin {
			tags[ability.FormerOwnerTagKey] = t.item(ability.FormerOwnerTagKey, origin)
		}
	}
	for _, key := range []string{ability.FormerOwnerTagKey, ability.OriginTagKey} {
		if len(tags) > t.maxTags() {
			delete(tags, key)
		}
	}
	return t.write(spec, tags)
}

func (t Tagging) in(spec resource.Value) resource.Value {
	if t.field == nil {
		return resource.Value{}
	}
	return spec.Get(t.field.Name)
}

func (t Tagging) read(spec resource.Value) tagSet {
	tags := tagSet(maps.Collect(t.in(spec).Entries()))
	for _, pair := range t.in(spec).Items() {
		tags[pair.Get(t.key).AsString()] = pair
	}
	return tags
}

func (t Tagging) write(spec resource.Value, tags tagSet) resource.Value {
	if t.field == nil || len(tags) == 0 && !t.in(spec).IsSet() {
		return spec
	}
	if t.key == "" {
		return spec.With(t.field.Name, resource.Map(maps.Clone(tags)))
	}
	var pairs []resource.Value
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		pairs = append(pairs, tags[key])
	}
	return spec.With(t.field.Name, resource.List(pairs...))
}

func (t Tagging) item(key, value string) resource.Value {
	if t.key == "" {
		return resource.String(value)
	}
	pair := map[string]resource.Value{t.key: resource.String(key), t.value: resource.String(value)}
	for _, field := range t.field.Type.Element().Object.Fields {
		if field.Required && field.Type.Kind == resource.TypeBoolean {
			pair[field.Name] = resource.Bool(false) // such as "propagate at launch"
		}
	}
	return resource.Map(pair)
}

func (t Tagging) text(item resource.Value) string {
	if t.key != "" {
		item = item.Get(t.value)
	}
	return item.AsString()
}

func (t Tagging) isHidden(key string) bool { return t.isReserved(key) || t.isIgnored(key) }

// isIgnored passes over an empty prefix, which would hide every tag.
func (t Tagging) isIgnored(key string) bool {
	return slices.Contains(t.options.IgnoreTags, key) || slices.ContainsFunc(t.options.IgnoreTagPrefixes, func(prefix string) bool {
		return prefix != "" && strings.HasPrefix(key, prefix)
	})
}

func (t Tagging) isReserved(key string) bool {
	return strings.HasPrefix(key, ability.TagPrefix) || slices.ContainsFunc(t.reserved, func(prefix string) bool {
		return len(key) >= len(prefix) && strings.EqualFold(key[:len(prefix)], prefix)
	})
}

// Check refuses a tag that reads hide, since it would show as a change in every plan.
func (t Tagging) Check(spec resource.Value) error {
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(t.read(spec))), slices.Sorted(maps.Keys(t.options.DefaultTags))) {
		switch {
		case t.isReserved(key):
			return fmt.Errorf("the tag %q has a prefix that is reserved for Facet or the cloud; rename it", key)
		case t.isIgnored(key):
			return fmt.Errorf("the tag %q is among those that the settings ignore; take it out of the tags, or stop ignoring it", key)
		}
	}
	return nil
}

// Hide returns a spec without the tags of Facet and of the cloud, and those that are ignored.
func (t Tagging) Hide(spec resource.Value) resource.Value {
	tags := t.read(spec)
	before := len(tags)
	maps.DeleteFunc(tags, func(key string, _ resource.Value) bool { return t.isHidden(key) })
	switch len(tags) {
	case before:
		return spec
	case 0:
		return spec.With(t.field.Name, resource.Value{})
	default:
		return t.write(spec, tags)
	}
}

// WithDefaults puts the default tags below the spec's own. A spec without tags leaves
// the other live ones to the cloud.
func (t Tagging) WithDefaults(spec, live resource.Value) resource.Value {
	own := t.in(spec)
	if t.field == nil || len(t.options.DefaultTags) == 0 || own.IsUnknown() || t.key != "" && own.HasUnknown() {
		return spec
	}
	tags := tagSet{}
	if !own.IsSet() {
		tags = t.read(live)
	}
	for key, value := range t.options.DefaultTags {
		tags[key] = t.item(key, value)
	}
	maps.Copy(tags, t.read(spec))
	return t.write(spec, tags)
}

func (t Tagging) withoutDefaults(spec resource.Value) resource.Value {
	tags := t.read(spec)
	maps.DeleteFunc(tags, func(key string, item resource.Value) bool {
		value, isDefault := t.options.DefaultTags[key]
		return isDefault && value == t.text(item)
	})
	return t.write(spec, tags)
}

// withHidden adds the hidden tags of reported to spec, with owner in place of the old one.
func (t Tagging) withHidden(spec, reported resource.Value, owner string) resource.Value {
	if t.field == nil {
		return spec
	}
	tags := t.read(spec)
	for key, item := range t.read(reported) {
		if t.isHidden(key) && key != lifecycle.OwnerTagKey {
			tags[key] = item
		}
	}
	// An owner tag from before the tags were turned off stays for as long as it is true.
	if owner != "" && (t.MarksOwner() || owner == t.Get(reported, lifecycle.OwnerTagKey)) {
		tags[lifecycle.OwnerTagKey] = t.item(lifecycle.OwnerTagKey, owner)
	}
	return t.write(spec, tags)
}

// describeUpdate completes req with all that it does to the tags.
func (t Tagging) describeUpdate(req *lifecycle.UpdateRequest) {
	have, want := t.read(req.Live.Spec), t.read(req.Spec)
	req.SetTags = map[string]string{}
	for key, item := range want {
		if !item.Equal(have[key]) {
			req.SetTags[key] = t.text(item)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(have)) {
		if _, kept := want[key]; !kept {
			req.RemoveTags = append(req.RemoveTags, key)
		}
	}
	if len(req.SetTags)+len(req.RemoveTags) == 0 {
		return
	}
	// One change for the whole field, so that a driver that patches keeps the hidden tags.
	path := resource.PathOf(t.field.Name)
	req.Changes = slices.DeleteFunc(slices.Clone(req.Changes), func(c lifecycle.Change) bool { return path.Covers(c.Path) })
	req.Changes = append(req.Changes, lifecycle.Change{Path: path, Old: t.in(req.Live.Spec), New: t.in(req.Spec)})
}
