package ecs

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/internal/evidence"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func TestARescueNamesWhatMayUndoIt(t *testing.T) {
	const uid = "0b5e7c1a-1111-4222-8333-444455556666"
	const urn = "urn:pulumi:prod::shop::facet-aws:ecs:Service::web"
	owner, origin := lifecycle.OwnerTagKey, ability.OriginTagKey
	for name, c := range map[string]struct {
		tags  map[string]string
		wants []string
	}{
		"an object":           {map[string]string{owner: uid, origin: "shop/EcsService/web"}, []string{uid, "kubectl patch ecsservice web -n shop", `"paused":true`}},
		"an object's UID":     {map[string]string{owner: uid}, []string{uid, "spec.paused"}},
		"an origin of no use": {map[string]string{owner: uid, origin: "shop/EcsService/web -A"}, []string{uid, "spec.paused"}},
		"Pulumi":              {map[string]string{owner: urn}, []string{urn, "pulumi up", "Pause"}},
		"a Pulumi creation":   {map[string]string{owner: lifecycle.OwnerTag(urn + "#creating")}, []string{urn, "pulumi up"}},
		"facetctl":            {map[string]string{owner: "default/EcsService/web"}, []string{"default/EcsService/web", "facetctl apply", "Pause"}},
		"a Go program":        {map[string]string{owner: "shop/web"}, []string{"owner shop/web", "Pause"}},
		"a stack":             {map[string]string{evidence.StackNameTag: "shop"}, []string{"CloudFormation stack shop", "cancel-update-stack"}},
		"nobody":              {tags: map[string]string{"team": "shop"}},
	} {
		t.Run(name, func(t *testing.T) {
			service := rolling()
			for key, value := range c.tags {
				service.Tags = append(service.Tags, types.Tag{Key: &key, Value: &value})
			}
			plan, err := new(services).PlanRescue(t.Context(), &lifecycle.Live{Raw: service})
			said := strings.Join(plan.Warnings, "\n")
			if err != nil || strings.Contains(said, "belongs to") != (c.wants != nil) || strings.Contains(said, "steady") {
				t.Fatalf("got %q, %v", said, err)
			}
			assert.Contains(t, said, c.wants...)
		})
	}
}
