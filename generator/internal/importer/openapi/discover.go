package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
)

// findResources starts from each path with a DELETE. Those that are surest go first, since a
// creation can serve only one resource.
func (d *description) findResources() {
	items := slices.DeleteFunc(slices.Collect(maps.Values(d.routes)), func(r *route) bool { return r.get("DELETE") == nil })
	uncertainty := func(r *route) int {
		switch {
		case r.get("DELETE").isDeprecated():
			return 3
		case r.get("GET") == nil:
			return 2
		case d.collectionPost(r) == nil:
			return 1
		default:
			return 0
		}
	}
	slices.SortFunc(items, func(a, b *route) int { return cmp.Or(uncertainty(a)-uncertainty(b), strings.Compare(a.key, b.key)) })
	resources := map[string]*builder{}
	for _, item := range items {
		if b := d.tryItem(item); b != nil {
			resources[item.key] = b
		}
	}
	for _, b := range resources {
		b.markParents(resources)
	}
}

// tryItem returns nil if the path makes no resource.
func (d *description) tryItem(item *route) *builder {
	remove := item.get("DELETE")
	module, name, kind := d.nameOf(item.key)
	creators := d.ownCreators(item)
	if d.collectionPost(item) == nil { // the item's own PUT or POST may be only its update
		creators = append(d.creatorsElsewhere(item), creators...)
	}
	if len(creators) == 0 {
		return nil
	}
	var refusal string
	for _, create := range creators {
		b := newBuilder(d, draft.New(remove.pos, remove.path, module, name), item, create)
		err := b.build()
		if d.leaveOut(remove.path, b.FullName()) {
			return nil
		}
		if err != nil {
			refusal = cmp.Or(refusal, err.Error())
			continue
		}
		for _, op := range []*operation{b.create, b.update, b.remove, b.list.operation} {
			if op != nil {
				op.taken = true
			}
		}
		if b.SetKind(kind); strings.EqualFold(b.Module, b.Name) {
			b.Overrides.Terraform = b.Module // and not org_org
		}
		d.provider.Drafts = append(d.provider.Drafts, b.Draft)
		return b
	}
	d.note(remove.path, place(remove.pos), "is no resource: %s", refusal)
	return nil
}

func isSingleton(item *route) bool { return !strings.Contains(lastSegment(item.key), "{}") }

func (d *description) collectionPost(item *route) *operation {
	if isSingleton(item) {
		return nil
	}
	return d.routes[parentOf(item.key)].get("POST")
}

// ownCreators lists the operations on a path, and on its collection, that may create it.
func (d *description) ownCreators(item *route) []*operation {
	found := []*operation{item.get("PUT")}
	if collection := d.routes[parentOf(item.key)]; !isSingleton(item) {
		found = []*operation{collection.get("POST"), item.get("POST"), item.get("PUT"), collection.get("PUT")}
	} else if d.routes[item.key+"/{}"] != nil {
		return nil // it is a collection
	} else if item.get("PUT") != nil || item.get("PATCH") != nil {
		found = []*operation{item.get("POST"), item.get("PUT")}
	}
	return slices.DeleteFunc(found, func(op *operation) bool { return op == nil || op.taken })
}

// creatorsElsewhere lists the POSTs that answer with what the item's GET does, and whose paths end
// as its collection's does: POST /orgs/{org}/teams for /teams/{id}. The best fit is first.
func (d *description) creatorsElsewhere(item *route) []*operation {
	if isSingleton(item) || item.get("GET") == nil {
		return nil
	}
	defer func() { _, _ = d.takeProblems() }() // those of a resource come up again when it is built
	noun, parents := nounBefore(item.key), parametersIn(item.get("DELETE").path)
	parents = parents[:len(parents)-1]
	var found []*operation
	for _, op := range d.operations {
		isVerb := slices.Contains([]string{"new", "create", "add"}, lastSegment(op.key)) && strings.HasPrefix(item.key, parentOf(op.key)+"/")
		if op.method != "POST" || op.taken || strings.HasSuffix(op.key, "}") || nounBefore(op.key) != noun && !isVerb {
			continue
		}
		own := parametersIn(op.path)
		hasParents := len(own) == len(parents) || !slices.ContainsFunc(parents, func(name string) bool { return !slices.Contains(own, name) })
		if hasParents && d.answerAlike(op, item.get("GET")) {
			found = append(found, op)
		}
	}
	cost := func(op *operation) int {
		if op.isDeprecated() {
			return len(op.path) + 1000
		}
		return len(op.key)
	}
	slices.SortStableFunc(found, func(a, b *operation) int { return cost(a) - cost(b) })
	return found
}

// answerAlike reports whether two operations answer with one schema, in an envelope or not.
func (d *description) answerAlike(a, b *operation) bool {
	_, first := d.unwrap(d.answerOf(a), nil)
	_, second := d.unwrap(d.answerOf(b), nil)
	return first != nil && d.follow(first) == d.follow(second)
}

// readerElsewhere finds the GET of an item that has none of its own: GET /users/{username} for
// /admin/users/{username}.
func (d *description) readerElsewhere(item *route, create *operation) *operation {
	flaws, faults := d.flaws, d.faults
	defer func() { d.flaws, d.faults = flaws, faults }() // the problems of other paths are not this item's
	parameters := parametersIn(item.get("DELETE").path)
	for _, op := range d.operations {
		if op.method == "GET" && strings.HasSuffix(item.key, op.key) && slices.Equal(parametersIn(op.path), parameters) && d.answerAlike(op, create) {
			return op
		}
	}
	return nil
}
