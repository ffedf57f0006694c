package facetctl

import (
	"bufio"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/manual"
)

// sandbox starts the real program in dir, and returns the lines that it tells a newcomer to paste and to try.
func sandbox(t *testing.T, dir string, args ...string) (exports string, tour []string) {
	output := harness.Sandbox(t, dir, append([]string{"--speed", "100"}, args...)...)
	exports = "export AWS_PROFILE=work AWS_ENDPOINT_URL_ECS=http://127.0.0.1:1\n" // the shell of someone who uses AWS
	for lines := bufio.NewScanner(output); lines.Scan(); {
		switch line := strings.TrimSpace(lines.Text()); {
		case strings.HasPrefix(line, "export "), strings.HasPrefix(line, "unset "):
			exports += line + "\n"
		case strings.HasPrefix(line, "facetctl delete"):
			return exports, append(tour, line)
		case strings.HasPrefix(line, "facetctl "):
			tour = append(tour, line)
		}
	}
	t.Fatal("the sandbox ended")
	return "", nil
}

// shell runs a line as a user would paste it, but with a short poll.
func shell(t *testing.T, dir, exports, line string) string {
	t.Helper()
	env := []string{"PROGRAM=" + harness.Command(t, "facetctl"), "AWS_CLI=" + harness.Tool(t, "aws")}
	script := exports + `facetctl() { "$PROGRAM" --poll 50ms "$@"; }; aws() { "$AWS_CLI" "$@"; }` + "\n" + line
	result := harness.Exec(t, dir, env, "sh", "-c", script)
	if fails := strings.Contains(line, "# fails"); result.Code != map[bool]int{true: 1}[fails] {
		t.Fatalf("%s: status %d\n%s%s", line, result.Code, result.Stderr, result.Stdout)
	}
	return result.Stdout + result.Stderr
}

func TestTheSandboxsOwnTour(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "it's here", "fleet.yaml")
	edited := harness.Read(t, harness.Root("runtime/ctl/awssandbox/samples/fleet.yaml")) + "  tags: {edited: by-me}\n"
	harness.Write(t, mine, edited)
	exports, tour := sandbox(t, dir, "--samples", "it's here", "--type", harness.Corpus(t, "cloudformation", "AWS_SNS_Topic.json"))
	var all string
	for _, line := range tour {
		all += shell(t, dir, exports, line)
	}
	harness.WantText(t, all, "created: demo/web", "[image-pull]", "scaled to zero", "by-me", "1. Cancel the update", "deleted: demo/broken")
	if harness.Read(t, mine) != edited || strings.Contains(all, "\x1b") {
		t.Error("a sample was overwritten, or a pipe got colour")
	}
}

func TestTheGuides(t *testing.T) {
	for _, page := range []string{"facetctl", "diagnose", "stuck-stack"} {
		t.Run(page, func(t *testing.T) {
			reader := manual.NewReader(t, t.TempDir(), "aws")
			reader.Install("facetctl")
			reader.Follow("guides/" + page + ".md")
		})
	}
}

func TestTheManualsOwnCommandCompiles(t *testing.T) {
	dir := harness.Module(t, "example.com/shop")
	harness.Write(t, filepath.Join(dir, "main.go"), `package main

import (
	"os"

	"github.com/facetgen/facet/out/aws/go/registry"
	"github.com/facetgen/facet/runtime/ctl"
)

`+manual.Block(t, "reference/facetctl.md", "ctl.Program"))
	harness.Run(t, dir, nil, "go", "list", "-export", ".")
}
