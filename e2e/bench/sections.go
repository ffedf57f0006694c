package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/facetgen/facet/e2e/internal/harness"
)

func (b *bench) goal(work string, s sample, result, target string, holds bool) {
	b.goals.row(work, s.time(), s.memory(), result, target, map[bool]string{true: "yes", false: "no"}[holds])
}

// comparison holds the medians of Facet's default targets and of its peers.
type comparison struct{ facet, controllerGen, chain sample }

// peers times each peer on Facet's output, beside the target that is most like it. Facet's default
// targets run before each peer and after the last, since a shared machine changes its speed by the minute.
func (t *timer) peers(label, schema, out string, rounds int) (c comparison) {
	apis, pulumiSchema := "./"+out+"/kubeform/apis", out+"/pulumi/schema.json"
	// The peers that read Go have the go command compile what that code imports, once.
	t.measure(1, nil, "go", "build", "github.com/facetgen/facet/runtime/kube/kubeapi")
	peers := []struct {
		name, target string
		command      []string
	}{
		{"controller-gen `crd object`", "kubeform",
			[]string{t.tool("controller-gen"), "crd:allowDangerousTypes=true", "object", "paths=" + apis + "/...", "output:dir=peers"}},
		{"crd-ref-docs", "docs", []string{t.tool("crd-ref-docs"), "--source-path", apis, "--config", "crd-ref-docs.yaml",
			"--renderer", "markdown", "--output-path", "peers.md", "--log-level", "ERROR"}},
		{"Pulumi `BindSpec`", "pulumi", []string{t.peer, "bind", pulumiSchema}},
		{"Pulumi's Go SDK generator", "go", []string{t.peer, "sdk", pulumiSchema, "peers"}},
	}
	all := []sample{t.fresh(1, schema, out)}
	theirs, ours := make([][]sample, len(peers)), make([][]sample, len(peers))
	for range rounds {
		for i, peer := range peers {
			theirs[i] = append(theirs[i], t.measure(1, t.removing("peers", "peers.md"), peer.command[0], peer.command[1:]...))
			all = append(all, t.fresh(1, schema, out))
			ours[i] = append(ours[i], t.fresh(1, schema, "single", "--target", peer.target))
		}
	}
	if t.err != nil {
		return c
	}
	row := func(peer string, theirs sample, target string, ours sample) {
		t.details.row(label, peer, theirs.time(), theirs.memory(), target, ours.time(), fmt.Sprintf("%.1f×", theirs.over(ours)))
	}
	c.facet, c.controllerGen = summary(all), summary(theirs[0])
	for i, peer := range peers {
		s := summary(theirs[i])
		row(peer.name, s, "`"+peer.target+"`", summary(ours[i]))
		if peer.target != "pulumi" { // the SDK generator's process binds the schema too
			c.chain.wall, c.chain.peak = c.chain.wall+s.wall, max(c.chain.peak, s.peak)
		}
	}
	row("The chain", c.chain, "the default set", c.facet)
	return c
}

func (b *bench) cloud() error {
	if _, err := b.once(nil, b.facet, "import", "cloudformation", filepath.Join(b.corpus, "cloudformation"), "--out", "cloud"); err != nil {
		return err
	}
	resources, err := resourceFiles(filepath.Join(b.dir, "cloud"))
	if err != nil {
		return err
	}
	t, generate := timer{bench: b}, []string{"generate", "--schema", "cloud", "--out", "out"}
	label := fmt.Sprint(len(resources))
	c := t.peers(label, "cloud", "out", b.peerRuns)
	t.fresh(1, "cloud", "out") // for its cache
	again := t.measure(b.runs, nil, b.facet, generate...)
	check := t.measure(b.runs, nil, b.facet, append(generate, "--check")...)
	changed := t.measure(b.runs, func(run int) error { return addField(resources[len(resources)/2], run) }, b.facet, generate...)
	if t.err != nil {
		return t.err
	}
	fresh, controllerGen, chain := c.facet, c.controllerGen, c.chain
	b.goal(label+" CloudFormation types, empty output, no cache", fresh,
		fmt.Sprintf("%.1f× as fast as controller-gen, %.1f× as the chain", controllerGen.over(fresh), chain.over(fresh)),
		"1×, 18×, 512 MiB", controllerGen.over(fresh) > 1 && chain.over(fresh) >= 18 && fresh.peak <= 512<<20)
	part := func(work string, s sample, parts float64) {
		b.goal(work, s, fmt.Sprintf("1/%.1f of that time", fresh.over(s)), fmt.Sprintf("1/%.0f", parts), fresh.over(s) >= parts)
	}
	part("Again, with nothing changed", again, 8)
	part("`--check`", check, 8)
	part("One field added to one resource", changed, 3)
	return nil
}

func resourceFiles(dir string) (files []string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".yaml" && entry.Name() != "provider.yaml" && entry.Name()[0] != '_' {
			files = append(files, path)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = errors.New("the import wrote no resource")
	}
	return files, err
}

func addField(file string, run int) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	changed := bytes.Replace(data, []byte("\nfields:\n"), fmt.Appendf(nil, "\nfields:\n  added%d: {type: string}\n", run), 1)
	if bytes.Equal(changed, data) {
		return fmt.Errorf("%s has no fields to add to", file)
	}
	return os.WriteFile(file, changed, 0o644)
}

func (b *bench) bundled() error {
	t := timer{bench: b}
	if c := t.peers("5", "builtin:aws", "aws", b.runs); t.err == nil {
		b.goal("The five bundled resources of AWS", c.facet, fmt.Sprintf("%.1f× as fast as the chain", c.chain.over(c.facet)), "8×", c.chain.over(c.facet) >= 8)
	}
	return t.err
}

func (b *bench) scaling() error {
	t := timer{bench: b}
	for _, step := range []struct {
		work                      string
		resources, fields         int
		moreResources, moreFields int
	}{
		{"2,000 made-up resources, against 200", 200, 24, 2000, 24},
		{"3,000 fields in one resource, against 300", 1, 300, 1, 3000},
	} {
		if err := errors.Join(b.invent("small", step.resources, step.fields), b.invent("large", step.moreResources, step.moreFields)); err != nil {
			return err
		}
		small, large := t.fresh(b.runs, "small", "out"), t.fresh(b.runs, "large", "out")
		if t.err == nil {
			b.goal(step.work, large, fmt.Sprintf("%.1f× the time", large.over(small)), "12×", large.over(small) <= 12)
		}
	}
	return t.err
}

// invent writes a schema whose resources have a usual mix of fields.
func (b *bench) invent(dir string, resources, fields int) error {
	types := []string{
		"type: string, maxLength: 255", "type: integer, minimum: 0", "type: string, enum: [small, large]", "type: boolean, immutable: true",
		"type: list, items: {type: string}", "type: object, fields: {key: {type: string, required: true}, weight: {type: number}}",
	}
	var body strings.Builder
	for i := range fields {
		fmt.Fprintf(&body, "  option%dx: {%s, description: Sets option %d of the thing.}\n", i, types[i%len(types)], i)
	}
	err := errors.Join(b.removing(dir)(0), b.write(dir+"/provider.yaml", "facet: 1\nprovider: scale\nversion: 1.0.0\n"))
	for i := range resources {
		err = errors.Join(err, b.write(fmt.Sprintf("%s/thing%d.yaml", dir, i),
			fmt.Sprintf("resource: group%d.Thing%d\ndescription: A thing.\nfields:\n%soutputs:\n  arn: {type: string}\n", i/6, i, &body)))
	}
	return err
}

const clientProgram = `package main

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"

	"example.com/bench/aws/go/ecs"
)

func main() {
	fmt.Println(ecs.NewServiceClient(aws.Config{}).Create(context.Background(), "owner", ecs.ServiceSpec{}))
}
`

// client times what a user waits for after generating.
func (b *bench) client() error {
	t := timer{bench: b, err: b.write("client/main.go", clientProgram)}
	t.measure(1, nil, b.facet, "generate", "--schema", "builtin:aws", "--out", "aws")
	if t.err != nil {
		return t.err
	}
	build := []string{"build", "-ldflags", "-s -w", "-o", "client/client", "./client"}
	cache := []string{"GOCACHE=" + filepath.Join(b.dir, "gocache")}
	first, err := b.once(cache, "go", build...)
	if err != nil {
		return err
	}
	again := t.measure(b.runs, func(run int) error {
		return b.write("aws/go/ecs/changed.go", fmt.Sprintf("package ecs\n\nconst Changed = %d\n", run))
	}, "env", append(append(cache, "go"), build...)...)
	info, err := os.Stat(filepath.Join(b.dir, "client", "client"))
	if err = errors.Join(t.err, err); err == nil {
		b.clients.row("`ecs.ServiceClient`", first.time(), again.time(), fmt.Sprintf("%.1f MB", float64(info.Size())/1e6))
	}
	return err
}

// lite compares the first builds of the two commands, each from an empty build cache.
func (b *bench) lite() error {
	var builds [2]sample
	for i, name := range []string{"facet", "facet-lite"} {
		var err error
		cache := []string{"GOCACHE=" + filepath.Join(b.dir, name+"-cache")}
		if builds[i], err = b.once(cache, "go", "build", "-C", harness.Root(), "-o", filepath.Join(b.dir, name), "./cmd/"+name); err != nil {
			return err
		}
	}
	share := builds[0].over(builds[1])
	b.goal("The first build of `facet-lite`", builds[1], fmt.Sprintf("1/%.1f of the %s of `facet`", share, builds[0].time()), "1/3", share >= 3)
	return nil
}
