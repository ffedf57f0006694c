package draft

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/facetgen/facet/generator/internal/model/names"
)

// maxName keeps names, with what is added to them, within the format's limits.
const maxName = 80

// ModuleName makes a module's name that the format accepts.
func ModuleName(text string) string {
	return startWithLetter(strings.ToLower(names.Pascal(text)), "m")
}

func typeName(text string) string { return startWithLetter(names.Pascal(text), "T") }

func startWithLetter(name, letter string) string {
	if name == "" || name[0] <= '9' {
		name = letter + name
	}
	return Shorten(name, maxName)
}

// Shorten ends a name that is too long with a hash of the whole, so that it stays distinct.
func Shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return name[:limit-6] + hex.EncodeToString(sum[:3])
}

// Distinct returns name, or name with the lowest number that is not taken, and takes it.
func Distinct(taken map[string]bool, name string) string {
	free := name
	for n := 2; taken[names.Fold(free)]; n++ {
		free = name + strconv.Itoa(n)
	}
	taken[names.Fold(free)] = true
	return free
}

// nameFields gives every field its canonical name. A name that is already in
// camel case is kept, so that Pulumi's property names stay.
func (d *Draft) nameFields() {
	taken := map[string]bool{}
	for _, o := range d.objects() {
		if o != d.Outputs { // which shares its names with the spec
			clear(taken)
		}
		for _, f := range o.Fields {
			f.Name = Distinct(taken, startWithLetter(names.Camel(f.Source), "x"))
		}
	}
}

// fieldOverrides returns the names that a top-level field needs where a target reserves its own.
func (d *Draft) fieldOverrides(f *Field) (kube, pulumi string) {
	breaksPulumi := names.IsReservedPulumiField(f.Name) || names.BreaksTypeScriptMember(f.Name)
	if !names.IsReservedKubeField(names.KubeField(f.Name)) && !breaksPulumi {
		return "", ""
	}
	taken := takenNames(d.Spec, d.Outputs)
	name := names.Camel(d.Name) + names.Pascal(f.Name)
	if taken[names.Fold(name)] || names.IsReservedKubeField(names.KubeField(name)) {
		name = "resource" + names.Pascal(f.Name)
	}
	name = Distinct(taken, name)
	if names.IsReservedKubeField(names.KubeField(f.Name)) {
		kube = names.KubeField(name)
	}
	if breaksPulumi {
		pulumi = name
	}
	return kube, pulumi
}

// takenNames returns the names of the objects' fields, as [Distinct] takes them.
func takenNames(objects ...*Object) map[string]bool {
	taken := map[string]bool{}
	for _, o := range objects {
		for _, f := range o.Fields {
			taken[names.Fold(f.Name)] = true
		}
	}
	return taken
}

// nameResource writes overrides for the resource's names that cannot stand.
func (d *Draft) nameResource() {
	if names.IsReservedGoPackage(d.Module) {
		d.Overrides.GoPackage = d.Module + "svc"
	}
	if names.IsReservedPulumiModule(d.Module) {
		d.Overrides.PulumiModule = d.Module + "svc"
	}
	if names.IsReservedPulumiResource(d.Name) || names.BreaksTypeScriptClass(d.Name) {
		d.Overrides.PulumiName = d.Name + "Resource"
	}
	d.SetKind(d.Kind())
}

// Kind returns the resource's kind in Kubernetes.
func (d *Draft) Kind() string { return cmp.Or(d.Overrides.Kind, names.KubeKind(d.Module, d.Name)) }

// SetKind overrides the kind, and shortens it if Kubernetes would refuse its length.
func (d *Draft) SetKind(kind string) {
	if kind = Shorten(kind, names.MaxKindLength); kind != d.Kind() {
		d.Overrides.Kind = kind
	}
}

// FullName returns a name such as "sqs.Queue".
func (d *Draft) FullName() string { return d.Module + "." + d.Name }

// Path repeats the module in the file's name, which keeps it from being provider.yaml.
func (d *Draft) Path() string { return d.Module + "/" + d.Module + "_" + names.Snake(d.Name) + ".yaml" }

// Finish makes identical objects one, and gives the fields and the resource their names.
func (d *Draft) Finish() {
	d.mergeIdenticalObjects()
	d.nameFields()
	d.nameResource()
}
