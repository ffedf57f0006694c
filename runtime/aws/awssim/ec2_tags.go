package awssim

import (
	"slices"
	"strings"
)

func (s *Simulator) taggedFleets(r *request) ([]*fleet, *apiError) {
	var fleets []*fleet
	for _, id := range r.in.texts("ResourceId") {
		f, err := s.findFleet(r.region, id)
		if err != nil {
			return nil, err
		}
		fleets = append(fleets, f)
	}
	if fleets == nil {
		return nil, missingParameter("ResourceId")
	}
	return fleets, nil
}

func (s *Simulator) createTags(r *request) (doc, *apiError) {
	fleets, err := s.taggedFleets(r)
	if err != nil {
		return nil, err
	}
	if len(r.in.list("Tag")) == 0 {
		return nil, missingParameter("Tag")
	}
	merged := make([]tags, len(fleets))
	for i, f := range fleets {
		var problem string
		if merged[i], problem = f.tags.merged(r.in.children("Tag"), "Key", "Value"); problem != "" {
			return nil, refuse(invalidValue, "%s", problem)
		}
	}
	for i, f := range fleets {
		f.beforeWrite()
		f.tags = merged[i]
	}
	return doc{"return": true}, nil
}

// deleteTags removes every tag when it is given none, and a tag given with a value only if it has that value.
func (s *Simulator) deleteTags(r *request) (doc, *apiError) {
	fleets, err := s.taggedFleets(r)
	if err != nil {
		return nil, err
	}
	chosen := r.in.children("Tag")
	if slices.ContainsFunc(chosen, func(tag doc) bool { return reservedKey(tag.text("Key")) }) {
		return nil, refuse(invalidValue, reservedKeyProblem)
	}
	for _, f := range fleets {
		f.beforeWrite()
		if len(chosen) == 0 {
			clear(f.tags)
		}
		for _, tag := range chosen {
			if !tag.has("Value") || f.tags[tag.text("Key")] == tag.text("Value") {
				delete(f.tags, tag.text("Key"))
			}
		}
	}
	return doc{"return": true}, nil
}

func (s *Simulator) describeTags(r *request) (doc, *apiError) {
	var all []any
	for _, f := range s.knownFleets() {
		shown := f.tags.render()
		if r.stale {
			shown = f.previous.clone().list("tagSet")
		}
		for _, item := range shown {
			if tag := asDoc(item); f.region == r.region {
				tag["resourceId"], tag["resourceType"] = f.id, "fleet"
				all = append(all, tag)
			}
		}
	}
	// "tag:NAME" is short for a filter on the key and one on the value.
	var filters []any
	for _, filter := range r.in.children("Filter") {
		if key, ok := strings.CutPrefix(filter.text("Name"), "tag:"); ok {
			filters = append(filters, doc{"Name": "key", "Value": []any{key}})
			filter = doc{"Name": "value", "Value": filter["Value"]}
		}
		filters = append(filters, filter)
	}
	all, err := filtered(doc{"Filter": filters}, all, map[string]string{
		"key": "key", "value": "value", "resource-id": "resourceId", "resource-type": "resourceType",
	})
	if err != nil {
		return nil, err
	}
	return ec2Page(r.in, "tagSet", all)
}
