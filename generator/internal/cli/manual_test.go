package cli

import (
	"archive/zip"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sebdah/goldie/v2"
	"github.com/spf13/cobra"

	"github.com/facetgen/facet/internal/testkit/fences"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

func readManual(t *testing.T) foldertest.Files { return foldertest.Read(t, "../../../docs") }

func withSubcommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, withSubcommands(child)...)
	}
	return all
}

var commandLine = regexp.MustCompile(`(?m)(?:^ *|go tool |\| )facet ([^#\n]*)`)

// commandsIn returns the arguments of each facet command of a script.
func commandsIn(scripts ...string) []string {
	var lines []string
	for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(strings.Join(scripts, ""), "\\\n", ""), -1) {
		lines = append(lines, strings.ReplaceAll(match[1], "'", ""))
	}
	return lines
}

// TestFlags lists the commands and their flags. A released line of the listing never changes or goes.
func TestFlags(t *testing.T) {
	var manual, listing strings.Builder
	for _, page := range readManual(t) {
		manual.WriteString(page)
	}
	for _, cmd := range withSubcommands(rootCommand(&console{extras: extras})) {
		fmt.Fprintln(&listing, cmd.CommandPath())
		if !strings.Contains(manual.String(), cmd.CommandPath()) {
			t.Errorf("the manual lacks %s", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Flags().FlagUsages()) {
			flag := strings.Fields(line)[0]
			fmt.Fprintln(&listing, cmd.CommandPath(), flag)
			if !regexp.MustCompile(flag + `[^\w-]`).MatchString(manual.String()) {
				t.Errorf("the manual lacks %s %s", cmd.CommandPath(), flag)
			}
		}
	}
	goldie.New(t).Assert(t, "flags", []byte(listing.String()))
}

func TestEveryCommandLineThatIsShownParses(t *testing.T) {
	var scripts []string
	for _, page := range readManual(t) {
		scripts = append(scripts, fences.In(page, "sh")...)
	}
	for _, cmd := range withSubcommands(rootCommand(&console{extras: extras})) {
		scripts = append(scripts, cmd.Example+"\n")
	}
	lines := commandsIn(scripts...)
	if len(lines) < 40 {
		t.Errorf("only %d commands were found", len(lines))
	}
	for _, line := range lines {
		cmd, args, err := rootCommand(&console{extras: extras}).Find(strings.Fields(line))
		if err == nil {
			err = cmd.ParseFlags(args)
		}
		if err != nil {
			t.Errorf("facet %s: %v", line, err)
		}
	}
}

func TestThePageOnImporting(t *testing.T) {
	page := readManual(t)["reference/importing.md"]
	starterProject(t)
	archive, err := os.Create("CloudformationSchema.zip")
	foldertest.Must(t, err)
	zipper := zip.NewWriter(archive)
	foldertest.Must(t, zipper.AddFS(fstest.MapFS{"queue.json": {Data: []byte(`{"typeName": "AWS::SQS::Queue", "properties": {
		"DelaySeconds": {"type": "integer"}, "RedrivePolicy": {"type": ["object", "string"]},
		"Limits": {"type": "object", "properties": {"Count": {"type": "integer"}}}}}`)}}))
	foldertest.Must(t, zipper.Close())
	foldertest.Must(t, archive.Close())
	foldertest.Write(t, ".", foldertest.Files{
		"random.json": `{"name": "random", "resources": {"random:index:Pet": {}}}`,
		"aws.json.gz": `{"provider_schemas": {"aws": {"resource_schemas": {"aws_ecs_service": {}, "aws_vpc": {}}}}}`,
	})
	for _, file := range fences.In(page, "yaml") {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, "# "), "\n")
		foldertest.Write(t, ".", foldertest.Files{name: file})
	}
	for _, line := range commandsIn(fences.In(page, "sh")...) {
		expect(t, 0, line, "1 resource")
	}

	const queue = "{apiVersion: aws.kubeform.com/v1alpha1, kind: SqsQueue, metadata: {name: a}, spec: {providerRef: {name: a}, %s}}"
	foldertest.Write(t, ".", foldertest.Files{"slow.yaml": fmt.Sprintf(queue, "delaySeconds: 901"), "open.yaml": fmt.Sprintf(queue, "limits: [{Other: 1}]")})
	expect(t, 0, "validate --schema schema/aws slow.yaml")
	expect(t, 1, "validate --schema corrected slow.yaml", "at most 900")
	expect(t, 1, "validate --schema schema/aws open.yaml", "unknown-field")
	foldertest.Write(t, ".", foldertest.Files{
		"corrected/queue.yaml": "{resource: sqs.Queue, fields: {limits: {$ref: null, type: json}}, $defs: {Limits: null}}",
		"both/provider.yaml":   "extends: builtin:aws",
	})
	expect(t, 0, "validate --schema corrected open.yaml")

	foldertest.Must(t, os.CopyFS("both/sqs", os.DirFS("schema/aws/sqs")))
	expect(t, 0, "generate --schema both --out both-out --target crds", "6 resources")
}

func TestThePagesOnValidatingAndSites(t *testing.T) {
	manual := readManual(t)
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{"deploy/a.yaml": validateManifests, "Pulumi.yaml": validateProgram})
	lines := commandsIn(fences.In(manual["reference/commands.md"], "sh")[0], fences.In(manual["guides/docs-site.md"], "sh")[0])
	for i, want := range []string{"all valid", "4 valid", "written"} {
		expect(t, 0, lines[i], want)
	}
	if foldertest.Read(t, "gen/site")["index.html"] == "" {
		t.Error("the site has no index.html")
	}

	foldertest.Write(t, ".", foldertest.Files{"schema/cart.yaml": "resource: shop.Cart\n\nfields:\n  name:\n    type: string\n    requried: true\n"}) //nolint:misspell // the page shows this slip
	if _, stderr := expect(t, 1, "validate"); stderr != fences.In(manual["reference/diagnostics.md"], "")[0] {
		t.Errorf("the page on diagnostics does not show\n%s", stderr)
	}
}

func TestThePageOnPolicy(t *testing.T) {
	page := readManual(t)["guides/policy.md"]
	t.Chdir(t.TempDir())
	for _, file := range fences.In(page, "yaml") {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, "# "), "\n")
		foldertest.Write(t, ".", foldertest.Files{name: file})
	}
	expect(t, 1, commandsIn(fences.In(page, "sh")...)[0], fences.In(page, "text")...)

	const service = "{apiVersion: aws.kubeform.com/v1alpha1, kind: EcsService, metadata: {name: a}, spec: {providerRef: {name: a}, name: a, taskDefinition: a, tags: %s}}"
	const program = "{runtime: yaml, resources: {a: {type: 'facet-aws:ecs:Service', properties: {taskDefinition: a, tags: %s}}}}"
	for _, form := range []string{service, program} {
		foldertest.Write(t, ".", foldertest.Files{"none.yaml": fmt.Sprintf(form, "{}"), "team.yaml": fmt.Sprintf(form, "{team: shop}")})
		expect(t, 1, "validate --schema schema none.yaml", "has-team")
		expect(t, 0, "validate --schema schema team.yaml", "warning: ", "The key contact of tags should be set. (has-contact)", "1 valid")
	}

	foldertest.Write(t, ".", foldertest.Files{
		"schema/provider.yaml":    "{facet: 1, extends: 'builtin:aws', rules: [{id: misspelt, require: [tag.team]}]}",
		"schema/ecs_service.yaml": "{resource: ecs.Service, fields: {desiredCount: {preset: 2}}}",
		"daemon.yaml":             fmt.Sprintf(service, "{}, schedulingStrategy: DAEMON"),
	})
	expect(t, 1, "validate --schema schema daemon.yaml", "[unused-rule]", "When unset, desiredCount has its preset, 2.")
	expect(t, 0, "validate --schema schema", "ecs_service.yaml:1:57: warning: the preset always sets desiredCount, which the rule daemon-has-no-count")
}
