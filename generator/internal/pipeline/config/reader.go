package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// Flavors lists the site generators that the docs can be made for.
var Flavors = []string{"hugo", "mkdocs"}

type reader struct {
	dir     string
	targets []string
	diags   diag.List
}

func (r *reader) file(root *source.Node) []Job {
	if format := root.Get("facet"); format != nil && format.Text != "1" && format.Text != "1.0" {
		r.diags.Errorf(format.Pos, "config-format", "this Facet reads only format 1 of %s", FileName).
			Hintf("write `facet: 1`, or upgrade Facet")
		return nil
	}
	if !r.object(root, FileName, "facet", "generate") || !r.require(root, "facet", "generate") {
		return nil
	}
	list := root.Get("generate")
	if len(list.List()) == 0 {
		r.diags.Errorf(list.Pos, "config-value", "generate must be a list with at least one entry").
			Hintf("for example: generate: [{schema: schema, out: out}]")
	}
	var jobs []Job
	for _, node := range list.List() {
		if !r.object(node, "an entry of generate", "schema", "out", "importPath", "targets", "only", "version", "templates", "docs", "plugins") ||
			!r.require(node, "schema", "out") {
			continue
		}
		job := r.job(node)
		for _, earlier := range jobs {
			r.checkApart(earlier, job)
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func (r *reader) job(node *source.Node) Job {
	job := Job{
		Pos:        node.Pos,
		Schema:     node.Get("schema").String(),
		Out:        r.path(node, "out"),
		ImportPath: r.text(node, "importPath"),
		Only:       r.list(node, "only", nil),
		Version:    r.text(node, "version"),
		Templates:  r.path(node, "templates"),
		Plugins:    r.plugins(node.Get("plugins")),
		AllPlugins: true,
	}
	if targets := node.Get("targets"); targets != nil {
		job.TargetsPos = targets.Pos
	}
	if only := node.Get("only"); only != nil {
		job.OnlyPos = only.Pos
	}
	if importPath := node.Get("importPath"); importPath != nil {
		job.ImportPathPos = importPath.Pos
	}
	job.OnlyPlugins = len(job.Plugins) > 0 && node.Get("targets").Is(resource.KindList) && len(node.Get("targets").Items) == 0
	if !job.OnlyPlugins {
		job.Targets = r.list(node, "targets", r.targets)
	}
	if !IsBuiltin(job.Schema) {
		job.Schema = r.path(node, "schema")
	}
	if docs := node.Get("docs"); docs != nil && r.object(docs, "docs", "content", "assets", "flavor", "urlPrefix", "assetURL", "frontMatter") {
		job.Docs = r.docs(docs)
	}
	return job
}

func (r *reader) docs(node *source.Node) Docs {
	docs := Docs{Content: r.path(node, "content"), Assets: r.path(node, "assets"), DocsOptions: target.DocsOptions{
		Flavor: r.text(node, "flavor"), URLPrefix: r.text(node, "urlPrefix"), AssetURL: r.text(node, "assetURL"),
	}}
	if docs.Flavor != "" {
		r.oneOf(node.Get("flavor"), Flavors)
	}
	if matter := node.Get("frontMatter"); matter != nil && r.object(matter, "frontMatter") {
		docs.FrontMatter = map[string]string{}
		for entry := range matter.All() {
			docs.FrontMatter[entry.Key] = r.text(matter, entry.Key)
		}
	}
	return docs
}

// checkApart refuses two entries that would each take the other's files for stale.
func (r *reader) checkApart(a, b Job) {
	shared := SamePath(a.Out, b.Out) && a.Schema != b.Schema ||
		a.Docs.Content != "" && b.Docs.Content != "" && SamePath(a.Docs.Content, b.Docs.Content)
	if shared {
		r.diags.Errorf(b.Pos, "config-shared-output", "the entry on line %d already writes to this folder", a.Pos.Line).
			Hintf("give each schema a folder of its own")
	}
}

// object checks that node is a map, with only the given keys if there are any.
func (r *reader) object(node *source.Node, what string, keys ...string) bool {
	if !node.Is(resource.KindMap) {
		r.diags.Errorf(node.Pos, "config-value", "%s must be a map of keys and values", what)
		return false
	}
	for entry := range node.All() {
		if keys != nil && !slices.Contains(keys, entry.Key) {
			r.diags.Errorf(entry.Pos, "config-key", "unknown key %q", entry.Key).Suggest(entry.Key, keys)
		}
	}
	return true
}

func (r *reader) require(node *source.Node, keys ...string) bool {
	complete := true
	for _, key := range keys {
		if value := node.Get(key); value == nil || value.Is(resource.KindString) && value.Text == "" {
			r.diags.Errorf(node.Pos, "config-key", "key %q is missing", key)
			complete = false
		}
	}
	return complete
}

func (r *reader) text(node *source.Node, key string) string { return r.scalar(node.Get(key), key) }

func (r *reader) scalar(value *source.Node, what string) string {
	if value.Is(resource.KindList) || value.Is(resource.KindMap) {
		r.diags.Errorf(value.Pos, "config-value", "%s must be a single value", what)
	}
	return value.String()
}

// path reads a path that is relative to the file, with either kind of slash.
func (r *reader) path(node *source.Node, key string) string {
	path := filepath.FromSlash(strings.ReplaceAll(r.text(node, key), `\`, "/"))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.dir, path)
}

// list reads a list of strings, or a single one.
func (r *reader) list(node *source.Node, key string, allowed []string) []string {
	value := node.Get(key)
	if value == nil {
		return nil
	}
	items := value.List()
	if !value.Is(resource.KindList) {
		items = []*source.Node{value}
	} else if len(items) == 0 {
		r.diags.Errorf(value.Pos, "config-value", "%s is empty", key).Hintf("leave the key out for the default")
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, r.scalar(item, "an entry of "+key))
		if allowed != nil {
			r.oneOf(item, allowed)
		}
	}
	return texts
}

func (r *reader) oneOf(value *source.Node, allowed []string) {
	if !slices.Contains(allowed, value.Text) {
		r.diags.Errorf(value.Pos, "config-value", "unknown value %q", value.Text).Suggest(value.Text, allowed)
	}
}
