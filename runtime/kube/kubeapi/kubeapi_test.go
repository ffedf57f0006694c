package kubeapi_test

import (
	"fmt"
	"reflect"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/facetgen/facet/runtime/kube/kubeapi"
	"github.com/facetgen/facet/runtime/resource"
)

// These stand for generated code.
type (
	QueueKubeSpec struct {
		kubeapi.CommonSpec `json:",inline"`
		Retry              []Retry `json:"retry,omitzero"`
	}
	QueueSpec struct {
		Retries *Retry `json:"retries,omitzero"`
	}
	Retry struct {
		Limit *int64 `json:"limit,omitzero"`
	}
)

var queueDescriptor = &resource.Descriptor{Kind: "MailQueue", Spec: &resource.Object{Fields: []*resource.Field{
	{Name: "retries", Kube: "retry", Type: resource.Type{Kind: resource.TypeObject, Object: &resource.Object{Fields: []*resource.Field{
		{Name: "limit", Type: resource.Type{Kind: resource.TypeInteger}},
	}}}},
}}}

func ExampleToClient() {
	spec, _ := kubeapi.FromClient[QueueKubeSpec](queueDescriptor, QueueSpec{Retries: &Retry{Limit: new(int64(0))}})
	_, err := kubeapi.ToClient[QueueSpec](queueDescriptor, spec)
	fmt.Println(*spec.Retry[0].Limit, err)

	spec.ProviderRef.Name = "cloud"
	back, err := kubeapi.ToClient[QueueSpec](queueDescriptor, spec)
	fmt.Println(*back.Retries.Limit, err)
	// Output:
	// 0 invalid MailQueue: providerRef: is required [required]
	// 0 <nil>
}

func TestDeepCopySharesNothing(t *testing.T) {
	type object struct {
		metav1.ObjectMeta
		Routes map[string][]Retry
		Raw    *apiextensionsv1.JSON
		Empty  []string
	}
	now := metav1.Now()
	build := func() *object {
		return &object{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"a": "b"}, DeletionTimestamp: new(now)},
			Routes:     map[string][]Retry{"r": {{Limit: new(int64(1))}}, "unset": nil},
			Raw:        &apiextensionsv1.JSON{Raw: []byte("1")}, Empty: []string{},
		}
	}
	original := build()
	copied := kubeapi.DeepCopy(original)
	if !reflect.DeepEqual(copied, original) {
		t.Fatalf("%+v became %+v", original, copied)
	}
	copied.Labels["a"], *copied.DeletionTimestamp, *copied.Routes["r"][0].Limit, copied.Raw.Raw[0] = "c", metav1.Time{}, 2, '2'
	if !reflect.DeepEqual(original, build()) || kubeapi.DeepCopy[object](nil) != nil {
		t.Errorf("a change to the copy made the original %+v", original)
	}
}
