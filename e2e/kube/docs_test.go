package kube

import (
	"regexp"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
)

func TestTheManualsCommands(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	page := harness.Read(t, harness.Root("docs", "kubernetes.md"))
	file := t.TempDir() + "/web.yaml"
	harness.Write(t, file, regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(page)[1])
	var output string
	for _, command := range regexp.MustCompile(`(?m)^kubectl (.*web.*)$`).FindAllStringSubmatch(page, -1) {
		output += w.kubectl(strings.Fields(strings.Replace(command[1], "web.yaml", file, 1))...)
	}
	w.expect(output, "web condition met", "Phase: +Running", `"web" deleted`)

	help := harness.Exec(t, "", nil, harness.Command(t, "facet-controller"), "--help").Stderr
	for _, flag := range regexp.MustCompile(`(?m)^  (-[a-z-]+)`).FindAllStringSubmatch(help, -1) {
		w.expect(page, "`-"+flag[1]+"`")
	}
	w.expect(help, "-resync")
}
