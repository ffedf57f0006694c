// Package parity checks that every validator gives a spec the same verdict.
package parity

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/internal/testkit/specgen"
	"github.com/facetgen/facet/out/aws/go/ec2"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/resource"
)

var cluster *kubetest.Cluster

func TestMain(m *testing.M) { os.Exit(kubetest.Main(m, &cluster)) }

// suite is the seeded specs of one kind.
type suite struct {
	APIVersion, Kind string
	Cases            []specgen.Case
}

func (s suite) manifest(t *testing.T, i int) string {
	text, err := json.Marshal(map[string]any{
		"apiVersion": s.APIVersion, "kind": s.Kind, "metadata": map[string]string{"name": fmt.Sprint("case-", i)}, "spec": s.Cases[i].Manifest,
	})
	harness.Must(t, err)
	return string(text)
}

// agree fails for each case on which a judge and the runtime differ.
func (s suite) agree(t *testing.T, judge string, verdict func(i int, c specgen.Case) error) {
	t.Helper()
	verdicts := make([]error, len(s.Cases))
	var group errgroup.Group
	group.SetLimit(4)
	for i, c := range s.Cases {
		group.Go(func() error { verdicts[i] = verdict(i, c); return nil })
	}
	harness.Must(t, group.Wait())
	differences := 0
	for i, c := range s.Cases {
		if verdicts[i] != errNoVerdict && (verdicts[i] == nil) != (len(c.Violations) == 0) { //nolint:errorlint // never wrapped
			if differences++; differences <= 3 {
				t.Errorf("%.2000s\nthe runtime: %v\n%s: %v", c.Manifest, c.Violations, judge, verdicts[i])
			}
		}
	}
	if differences > 0 {
		t.Errorf("%s differs on %d of %d specs of %s", judge, differences, len(s.Cases), s.Kind)
	}
}

var errNoVerdict = fmt.Errorf("this judge cannot be given the spec")

func (s suite) agreeWithServer(t *testing.T, leftToController ...string) {
	t.Helper()
	s.agree(t, "the API server", func(i int, c specgen.Case) error {
		err := cluster.Admit(t, s.manifest(t, i))
		if err != nil && !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) {
			t.Errorf("no verdict: %v", err)
		}
		if len(c.Violations) == 0 {
			return err
		}
		if !slices.ContainsFunc(c.Violations, func(v resource.Violation) bool { return !slices.Contains(leftToController, v.Rule) }) {
			return errNoVerdict
		}
		// The API server lets a list pass for a string that has a format. The controller refuses it.
		if message := c.Violations[0].Message; strings.HasPrefix(message, "must be a timestamp") && strings.HasSuffix(message, "not a list") {
			return errNoVerdict
		}
		// A value beside its reference may be of the wrong type too, and then the server runs no rules.
		if c.Violations[0].Rule == kubeshape.OneSourceRule && err != nil && strings.Contains(err.Error(), "must be of type") {
			return err
		}
		if only := c.Violations[0]; err != nil && len(c.Violations) == 1 && only.Rule != "type" && strings.Contains(only.Rule, "-") &&
			!strings.HasPrefix(only.Rule, "unknown-") && !strings.Contains(err.Error(), "["+only.Rule+"]") {
			t.Errorf("the API server does not name the rule %s: %v", only.Rule, err)
		}
		return err
	})
}

func (s suite) agreeWithJSONSchema(t *testing.T, out string) {
	t.Helper()
	group, _, _ := strings.Cut(s.APIVersion, "/")
	schema, err := jsonschema.Compile(filepath.Join(out, "jsonschema", group+".json"))
	harness.Must(t, err)
	s.agree(t, "the JSON Schema", func(i int, _ specgen.Case) error {
		return schema.Validate(resource.MustJSON(s.manifest(t, i)).Any())
	})
}

func (s suite) agreeWithFacetValidate(t *testing.T, schema string) {
	t.Helper()
	var file strings.Builder
	for i := range s.Cases {
		file.WriteString("--- " + s.manifest(t, i) + "\n")
	}
	dir := t.TempDir()
	harness.Write(t, filepath.Join(dir, "all.yaml"), file.String())
	result := harness.Exec(t, dir, nil, harness.Command(t, "facet"), "validate", "--schema", schema, "--format", "json", "all.yaml")
	var report struct {
		Diagnostics []struct {
			Severity, ID, File, Message string
			Line                        int
		}
	}
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatalf("%v\n%.500s%.500s", err, result.Stdout, result.Stderr)
	}
	byLine := map[int]error{}
	for _, d := range report.Diagnostics {
		if d.Severity == "error" && d.ID != "bad-reference" { // one CRD cannot know of other kinds
			byLine[d.Line] = fmt.Errorf("%s", d.Message)
		}
	}
	s.agree(t, "facet validate", func(i int, _ specgen.Case) error { return byLine[i+1] })
}

func validateAs[Spec interface{ Validate() error }](_ int, c specgen.Case) error {
	if !c.Canonical.IsSet() {
		return errNoVerdict
	}
	spec, err := resource.Decode[Spec](c.Canonical)
	if err != nil {
		return err
	}
	return spec.Validate()
}

func TestBundledKinds(t *testing.T) {
	out := harness.Root("out", "aws")
	cluster.InstallCRDs(t, filepath.Join(out, "kubeform", "crds"))
	for d, validate := range map[*resource.Descriptor]func(int, specgen.Case) error{
		ecs.ServiceDescriptor: validateAs[ecs.ServiceSpec], ec2.FleetDescriptor: validateAs[ec2.FleetSpec],
		ecs.ClusterDescriptor: validateAs[ecs.ClusterSpec], ecs.TaskDefinitionDescriptor: validateAs[ecs.TaskDefinitionSpec],
		ec2.LaunchTemplateDescriptor: validateAs[ec2.LaunchTemplateSpec],
	} {
		t.Run(d.Kind, func(t *testing.T) {
			cases := 250 // enough to break each of a few rules
			switch d {
			case ecs.ServiceDescriptor:
				cases = harness.ByTier(400, 1250)
			case ec2.FleetDescriptor: // some of its rules are seldom the only one that is broken
				cases = 1250
			}
			s := suite{"aws.kubeform.com/v1alpha1", d.Kind, specgen.Cases(d.Spec, 1, cases)}
			s.checkSpread(t, d)
			t.Run("Go", func(t *testing.T) { s.agree(t, "Validate", validate) })
			t.Run("JSONSchema", func(t *testing.T) { s.agreeWithJSONSchema(t, out) })
			t.Run("APIServer", func(t *testing.T) { s.agreeWithServer(t) })
			t.Run("FacetValidate", func(t *testing.T) { s.agreeWithFacetValidate(t, "builtin:aws") })
			t.Run("Terraform", func(t *testing.T) { s.agreeWithTerraform(t, d) })
			t.Run("Pulumi", func(t *testing.T) {
				plugin := pulumitest.StartPlugin(t, pulumitest.AWS(t))
				s.agree(t, "Pulumi's Check", func(_ int, c specgen.Case) error {
					name := d.Spec.Field("name")
					if !c.Canonical.IsSet() || name != nil && name.AutoName && !c.Canonical.Get("name").IsSet() {
						return errNoVerdict
					}
					if failures := plugin.Failures(d, c.Canonical); len(failures) > 0 {
						return fmt.Errorf("%v", failures)
					}
					return nil
				})
			})
		})
	}
}

func TestALaunchTypeMayBeSetOrTakenOutButNotChanged(t *testing.T) {
	cluster.InstallCRDs(t, harness.Root("out", "aws", "kubeform", "crds"))
	const spot = `"capacityProviderStrategy": [{"capacityProvider": "FARGATE_SPOT"}]`
	for _, c := range []struct {
		before, after string
		allowed       bool
	}{
		{`"launchType": "FARGATE"`, `"launchType": null, ` + spot, true},
		{spot, `"launchType": "FARGATE", "capacityProviderStrategy": null`, true},
		{`"launchType": "FARGATE"`, `"launchType": "EC2"`, false},
	} {
		spec := resource.MustJSON(`{"name": "web", "taskDefinition": "web", "providerRef": {"name": "cloud"}, ` + c.before + `}`)
		s := suite{"aws.kubeform.com/v1alpha1", "EcsService", []specgen.Case{{Manifest: spec}}}
		if err := update(t, s.manifest(t, 0), resource.MustJSON("{"+c.after+"}")); (err == nil) != c.allowed {
			t.Errorf("{%s}, then {%s}: %v", c.before, c.after, err)
		}
	}
}

// checkSpread makes sure that agreement means something: half of the specs are
// valid, and each rule is among the faults.
func (s suite) checkSpread(t *testing.T, d *resource.Descriptor) {
	valid, typed, alone := 0, 0, map[string]bool{}
	for _, c := range s.Cases {
		if c.Canonical.IsSet() {
			typed++
		}
		if len(c.Violations) == 0 {
			valid++
		} else if len(c.Violations) == 1 {
			alone[c.Violations[0].Rule] = true
		}
	}
	t.Logf("%d specs, %d of them valid; %d can be given to Go and Pulumi", len(s.Cases), valid, typed)
	if len(s.Cases) < 250 || valid != len(s.Cases)/2 {
		t.Errorf("%d specs, %d of them valid", len(s.Cases), valid)
	}
	for _, id := range specgen.RuleIDs(d.Spec) {
		if !alone[id] {
			t.Errorf("no spec breaks the rule %s alone", id)
		}
	}
}
