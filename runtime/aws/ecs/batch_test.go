package ecs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/runtime/aws/internal/pace"
)

// readAll reads names at once through a cloud that hides the service "private", and returns the size of each call.
func readAll(t *testing.T, names []string) (sizes []int, errs []error) {
	var mu sync.Mutex
	r := &reader{pace: pace.Below(100, 20), filling: map[string]*batch{}}
	r.describe = func(_ context.Context, _ string, names []string) (map[string]answer, error) {
		mu.Lock()
		defer mu.Unlock()
		if sizes = append(sizes, len(names)); slices.Contains(names, "private") {
			return nil, &types.AccessDeniedException{}
		}
		answers := map[string]answer{}
		for _, name := range names {
			answers[name] = answer{service: &types.Service{ServiceName: &name}}
		}
		return answers, nil
	}
	errs = make([]error, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		all.Go(func() {
			var service *types.Service
			if service, errs[i] = r.read(t.Context(), "prod", name); errs[i] == nil && nameOf(service) != name {
				t.Errorf("%s was answered with %s", name, nameOf(service))
			}
		})
	}
	all.Wait()
	slices.Sort(sizes)
	return sizes, errs
}

func TestReadsGoTenToACall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var names []string
		for i := range 25 {
			names = append(names, fmt.Sprint("web-", i))
		}
		if sizes, errs := readAll(t, names); !slices.Equal(sizes, []int{5, 10, 10}) || errors.Join(errs...) != nil {
			t.Errorf("got calls of %v, and %v", sizes, errors.Join(errs...))
		}
	})
}

func TestADeniedServiceDoesNotFailItsNeighbours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if _, errs := readAll(t, []string{"web", "private"}); errs[0] != nil || errs[1] == nil {
			t.Errorf("got %v", errs)
		}
	})
}

func TestParseID(t *testing.T) {
	const prefix = "arn:aws:ecs:us-east-1:123456789012:"
	for id, want := range map[string]string{
		"prod/web":                  "prod/web",
		prefix + "service/prod/web": "prod/web",
		prefix + "cluster/prod/web": "prod/web",
		prefix + "service/web":      someCluster + "/web",
		prefix + "task/prod/abc":    "",
		"web":                       "",
		"prod/":                     "",
		"prod/a b":                  "",
	} {
		if got, err := parseID(id, "us-east-1"); got != want || (err == nil) != (want != "") {
			t.Errorf("parseID(%q) = %q, %v; want %q", id, got, err, want)
		}
	}
}
