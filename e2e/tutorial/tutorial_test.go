// Package tutorial runs docs/guides/application.md against the sandbox, and then puts its application through more than the page does.
package tutorial

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/fences"
)

// importedTypes are those that the page's first step fetches.
var importedTypes = []string{
	"AWS::IAM::Role", "AWS::Logs::LogGroup", "AWS::EC2::SecurityGroup",
	"AWS::ElasticLoadBalancingV2::LoadBalancer", "AWS::ElasticLoadBalancingV2::TargetGroup", "AWS::ElasticLoadBalancingV2::Listener",
	"AWS::ApplicationAutoScaling::ScalableTarget", "AWS::ApplicationAutoScaling::ScalingPolicy",
}

func schemaOf(t *testing.T, typeName string) string {
	return harness.Read(t, harness.Corpus(t, "cloudformation", strings.ReplaceAll(typeName, "::", "_")+".json"))
}

// sandbox starts the real program, and returns the variables that lead to it.
func sandbox(t *testing.T, dir string) (env []string) {
	output := harness.Sandbox(t, dir, "--type", "types", "--speed", "200", "--samples", t.TempDir(), "--format", "json")
	var started struct{ Env map[string]string }
	harness.Must(t, json.NewDecoder(output).Decode(&started))
	for name, value := range started.Env {
		env = append(env, name+"="+value)
	}
	return env
}

// A block is a file if the text before it says "Write `name`:".
var fileLead = regexp.MustCompile("Write `([^`]+)`:$")

// The harness stands in for what needs the network: the first step, and go mod tidy.
func TestTutorial(t *testing.T) {
	dir := harness.Module(t, "example.com/shop")
	first, page, _ := strings.Cut(harness.Read(t, harness.Root("docs", "guides/application.md")), "\n## 2. ")
	for _, typeName := range importedTypes {
		name := strings.ToLower(strings.ReplaceAll(typeName, "::", "-")) + ".json"
		harness.WantText(t, first, name)
		harness.Write(t, filepath.Join(dir, "types", name), schemaOf(t, typeName))
	}
	env := append(sandbox(t, dir), "FACET="+harness.Command(t, "facet"))
	offline := strings.NewReplacer("go tool facet", `"$FACET"`, "go mod tidy", "", "go build", "go build -ldflags=-w",
		"./facetctl ", "./facetctl --poll 20ms ")
	var output string
	for _, block := range fences.All(page) {
		switch file, text := fileLead.FindStringSubmatch(block.Lead), block.Text; {
		case file != nil:
			harness.Write(t, filepath.Join(dir, file[1]), text)
		case block.Language == "sh":
			result := harness.Exec(t, dir, env, "sh", "-ec", offline.Replace(text))
			if output = result.Stdout + result.Stderr; (result.Code != 0) != strings.Contains(text, "# fails") {
				t.Fatalf("%sexit status %d\n%s", text, result.Code, output)
			}
		default:
			harness.WantText(t, output, strings.Split(text, "…\n")...)
		}
	}
	t.Run("in any order", func(t *testing.T) { testAnyOrder(t, dir) })
}
