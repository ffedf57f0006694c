package awssim

import (
	"slices"
	"strings"
)

func (s *Simulator) taggedService(r *request) (*service, *apiError) {
	arn := r.in.text("resourceArn")
	resource := resourceOf(arn, "service")
	if resource == arn {
		return nil, invalid("The simulator tags only services, by their ARN.")
	}
	clusterName, name, long := strings.Cut(resource, "/")
	if !long {
		return nil, invalid("Long arn format must be used for tagging operations.")
	}
	c, err := s.findCluster(r.region, clusterName)
	if err != nil {
		return nil, err
	}
	svc := c.find(name)
	switch {
	case svc == nil:
		return nil, refuse("ResourceNotFoundException", "The specified resource could not be found.")
	case svc.status == inactive:
		return nil, invalid("The specified service is inactive. Specify an active service and try again.")
	case svc.arn != arn:
		return nil, invalid("Long arn format must be used for tagging operations.")
	}
	return svc, nil
}

func (s *Simulator) tagService(r *request) (doc, *apiError) {
	svc, err := s.taggedService(r)
	if err != nil {
		return nil, err
	}
	if len(r.in.list("tags")) == 0 {
		return nil, invalid("Tags can not be empty.")
	}
	merged, problem := svc.tags.merged(r.in.children("tags"), "key", "value")
	if problem != "" {
		return nil, invalid("%s", problem)
	}
	svc.beforeWrite()
	svc.tags = merged
	return doc{}, nil
}

func (s *Simulator) untagService(r *request) (doc, *apiError) {
	svc, err := s.taggedService(r)
	if err != nil {
		return nil, err
	}
	keys := r.in.texts("tagKeys")
	if len(keys) == 0 {
		return nil, invalid("Tag keys can not be empty.")
	}
	if slices.ContainsFunc(keys, reservedKey) {
		return nil, invalid(reservedKeyProblem)
	}
	svc.beforeWrite()
	for _, key := range keys {
		delete(svc.tags, key)
	}
	return doc{}, nil
}

func (s *Simulator) listServiceTags(r *request) (doc, *apiError) {
	svc, err := s.taggedService(r)
	if err != nil {
		return nil, err
	}
	return doc{"tags": append([]any{}, svc.view(r.stale).list("tags")...)}, nil
}
