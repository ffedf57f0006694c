package kube

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/internal/testkit/depot"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// moment is an object and its cloud as a controller left them. Never change a file of them: add another.
type moment struct {
	During string
	Time   time.Time
	Object json.RawMessage
	Cloud  json.RawMessage
}

// The files hold what release 0.1 wrote, and what checkpoint version 2 first held, at each step of several
// operations. The second file's digests have one round, as in all these tests.
var momentFiles = []string{"under-way-0.1.jsonl", "under-way-v2.jsonl"}

// atEachMoment runs a test from each moment whose name has the prefix.
func atEachMoment(t *testing.T, prefix string, test func(*site)) {
	for _, file := range momentFiles {
		text, err := os.ReadFile("testdata/" + file)
		if err != nil || !strings.Contains(string(text), `"during":"`+prefix) {
			t.Fatalf("%s has no moment %q: %v", file, prefix, err)
		}
		for line := range strings.Lines(string(text)) {
			var m moment
			foldertest.Must(t, json.Unmarshal([]byte(line), &m))
			if strings.HasPrefix(m.During, prefix) {
				t.Run(file+"/"+m.During, func(t *testing.T) {
					onSite(t, false, func(s *site) { s.load(m); test(s) })
				})
			}
		}
	}
}

func (s *site) load(m moment) {
	time.Sleep(time.Until(m.Time))
	raw := s.empty()
	s.must(json.Unmarshal(m.Cloud, s.cloud))
	s.must(raw.UnmarshalJSON(m.Object))
	stored, deleted := raw.DeepCopy(), raw.GetDeletionTimestamp() != nil
	raw.SetDeletionTimestamp(nil)
	s.must(s.client.Create(s.Context(), raw))
	s.restoreStatus(stored)
	if deleted {
		s.must(s.client.Delete(s.Context(), raw))
	}
}

func TestAStoredOperationIsFinished(t *testing.T) {
	atEachMoment(t, "", func(s *site) {
		raw, made := s.object(), len(s.cloud.Lockers)
		spec, _ := resource.FromAny(raw.Object["spec"])
		if raw.GetDeletionTimestamp() != nil {
			if s.want(s.settle(), "Gone"); len(s.cloud.Lockers) > 0 {
				s.Errorf("%s is left", s.cloud.Lockers[0].ID)
			}
			return
		}
		hasSuccessor := made > 0 && s.cloud.Lockers[made-1].Spec.Get("size").Equal(spec.Get("size")) && s.cloud.Lockers[made-1].Spec.Get("name").Equal(spec.Get("name"))
		s.want(s.settle(), "Ready")
		if writes := strings.Join(s.cloud.Writes, ", "); len(s.cloud.Lockers) != 1 || hasSuccessor && strings.Contains(writes, "create") {
			s.Fatalf("%d lockers after %q", len(s.cloud.Lockers), writes)
		}
		got := s.cloud.Lockers[0].Spec
		for field, written := range map[string]string{"name": "name", "size": "size", "key": "key", "count": "shelves"} {
			if !got.Get(field).Equal(spec.Get(written)) {
				s.Errorf("%s is not as in %s", got, spec)
			}
		}
		if !got.Get("tags").With(ability.OriginTagKey, resource.Value{}).Equal(spec.Get("tags").With(lifecycle.OwnerTagKey, resource.String("uid-a"))) {
			s.Errorf("the tags are %s", got.Get("tags"))
		}
		s.cloud.Writes = nil
		s.settle()
		s.wantRest()
		if statuses := s.statuses.String(); strings.Contains(statuses, digest("uid-a", spec.Get("key"))) || strings.Contains(statuses, "hidden-") {
			s.Errorf("a secret or its fast digest is stored: %s", statuses)
		}
	})
}

func TestDeletingAfterAStoredOperationLeavesNothingOfTheObjects(t *testing.T) {
	atEachMoment(t, "", func(s *site) {
		s.want(s.delete(), "Gone")
		for _, locker := range s.cloud.Lockers {
			if locker.Spec.Get("tags", lifecycle.OwnerTagKey).IsSet() {
				s.Errorf("%s is left", locker.ID)
			}
		}
	})
}

func TestDeletingBeforeAStoredAdoptionHasWrittenDeletesNothing(t *testing.T) {
	atEachMoment(t, "adopt, updating", func(s *site) {
		s.want(s.delete(), "Gone")
		s.wantWrites("")
	})
}

func TestAStoredUpdateOfAWriteOnlyValueCanBeReverted(t *testing.T) {
	atEachMoment(t, "update", func(s *site) {
		s.turn()
		s.want(s.apply(`"name": "a", "size": "small", "key": "hidden-one"`), "Ready")
		s.want(s.cloud.Locker("a").Spec.String(), `key: "hidden-one"`)
	})
}

func TestAStoredObjectKnowsItsResource(t *testing.T) {
	const atRest = "create, done"
	atEachMoment(t, atRest, func(s *site) {
		s.want(s.settle(), "Ready")
		if s.wantRest(); len(s.log) > 0 {
			s.Errorf("the upgrade shows: %s", s.log)
		}
	})
	atEachMoment(t, atRest, func(s *site) {
		s.cloud.MakeByHand("a", `{"name": "a"}`)
		s.want(s.settle(), "Conflict")
		s.want(s.delete(), "Gone")
		s.wantWrites("")
	})
	atEachMoment(t, atRest, func(s *site) {
		s.cloud.Account = "abroad"
		s.want(s.settle(), "WrongPlace", "account home")
		s.wantWrites("")
	})
	atEachMoment(t, atRest, func(s *site) {
		var secret corev1.Secret
		s.must(s.client.Get(s.Context(), client.ObjectKey{Namespace: "default", Name: "depot"}, &secret))
		secret.Data["region"] = []byte("south")
		s.must(s.client.Update(s.Context(), &secret))
		s.want(s.settle(), "LocationChanged", "north", "south")
	})
}

func TestALaterOrDamagedRecordIsLeftAlone(t *testing.T) {
	for want, change := range map[string]struct {
		key   string
		value any
	}{
		"upgrade the controller": {"version", int64(record.Version + 1)},
		"is damaged":             {"taken", int64(3)},
		"not of a depot.Locker":  {"kind", "other.Kind"},
	} {
		onSite(t, true, func(s *site) {
			s.apply(`"name": "a"`)
			raw := s.object()
			s.must(unstructured.SetNestedField(raw.Object, change.value, "status", "checkpoint", "state", "record", change.key))
			s.restoreStatus(raw)
			_, err := readObjectOf(depot.Kind, s.object())
			assert.ErrorContains(s, err, want)
		})
	}
}
