package pipeline

import (
	"slices"

	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/generator/internal/target/docs"
	"github.com/facetgen/facet/generator/internal/target/golang"
	"github.com/facetgen/facet/generator/internal/target/jsonschema"
	"github.com/facetgen/facet/generator/internal/target/kubeform"
	"github.com/facetgen/facet/generator/internal/target/site"
	"github.com/facetgen/facet/generator/internal/target/terraform"
)

// knownTarget is a target that users can ask for.
type knownTarget struct {
	name      string
	byDefault bool
	// needsModule is set when the output imports itself, by its import path.
	needsModule bool
	// create is nil for a target that needs Pulumi's packages, which comes from [Options.Pulumi].
	create target.New
}

// knownTargets lists every target.
var knownTargets = []knownTarget{
	{name: "go", byDefault: true, needsModule: true, create: golang.New},
	{name: "kubeform", byDefault: true, create: kubeform.New},
	{name: "pulumi", byDefault: true},
	{name: "docs", byDefault: true, create: docs.New},
	{name: "jsonschema", byDefault: true, create: jsonschema.New},
	{name: "terraform", needsModule: true, create: terraform.New},
	{name: "site", create: site.New},
	{name: "crds", create: kubeform.NewBundle},
	{name: "sdk-go"},
	{name: "sdk-nodejs"},
	{name: "sdk-python"},
}

// TargetNames lists all targets.
func TargetNames() []string { return namesOfTargets(false) }

// DefaultTargets lists the targets that run when none is named.
func DefaultTargets() []string { return namesOfTargets(true) }

// NeedsPulumi reports whether a target is one of those that facet-lite lacks.
func NeedsPulumi(name string) bool {
	return slices.ContainsFunc(knownTargets, func(k knownTarget) bool { return k.name == name && k.create == nil })
}

func namesOfTargets(onlyDefaults bool) (names []string) {
	for _, k := range knownTargets {
		if k.byDefault || !onlyDefaults {
			names = append(names, k.name)
		}
	}
	return names
}
