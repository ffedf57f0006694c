package kubetest

import (
	"context"
	"fmt"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/facetgen/facet/e2e/internal/harness"
)

// ValidateCRD runs the API server's own validation of a CRD in this process,
// compiling its CEL and estimating the cost.
func ValidateCRD(data []byte) error {
	var written apiextensionsv1.CustomResourceDefinition
	if err := yaml.UnmarshalStrict(data, &written); err != nil {
		return err
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&written)
	var crd apiextensions.CustomResourceDefinition
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&written, &crd, nil); err != nil {
		return err
	}
	return validation.ValidateCustomResourceDefinition(context.Background(), &crd).ToAggregate()
}

// AwaitCRDs waits until clients can discover every CRD's kind.
func (c *Cluster) AwaitCRDs(t testing.TB) {
	t.Helper()
	clients, err := clientset.NewForConfig(c.Config)
	harness.Must(t, err)
	crds, err := clients.ApiextensionsV1().CustomResourceDefinitions().List(t.Context(), metav1.ListOptions{})
	harness.Must(t, err)
	for _, crd := range crds.Items {
		harness.Must(t, harness.Poll(func() error {
			kind := schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
			if _, err := c.Client.RESTMapper().RESTMapping(kind, crd.Spec.Versions[0].Name); err != nil {
				return fmt.Errorf("%s is not served: %w", crd.Name, err)
			}
			return nil
		}))
	}
}
