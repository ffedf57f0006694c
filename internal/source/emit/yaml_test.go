package emit

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

var pieces = append(strings.Split("a|No|null|1|1:30|0x1|.5|e3| |:|: |#|-|?|,|[|}|<<|=|$|/|'|\"|\\|*|&|!|\n|\r|\t|\x00|\x7f|\u0085|\u2028|\ufeff|é|😀", "|"), "", strings.Repeat("long ", 250))

func randomText(random *rand.Rand) string {
	return pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))] + []string{"", "b"}[random.IntN(2)]
}

func randomNode(random *rand.Rand, depth int) (*Node, resource.Value) {
	switch choice := random.IntN(6); {
	case depth > 0 && choice < 2:
		list, items := []*Node{List(), BlockList()}[choice], make([]resource.Value, random.IntN(3))
		list.Values = make([]*Node, len(items))
		for i := range items {
			list.Values[i], items[i] = randomNode(random, depth-1)
		}
		return list, resource.List(items...)
	case depth > 0 && choice < 4:
		node, entries := []*Node{Map(), Block()}[choice-2], map[string]resource.Value{}
		for i := range random.IntN(3) {
			key, value := randomText(random)+strings.Repeat("k", i), (*Node)(nil)
			value, entries[key] = randomNode(random, depth-1)
			node.Set(key, value)
		}
		return node, resource.Map(entries)
	}
	value := []resource.Value{resource.String(randomText(random)), resource.Int(-3), resource.Number(1e-7), resource.Bool(true)}[max(random.IntN(12)-8, 0)]
	return Scalar(value), value
}

func TestFacetAndKubernetesReadWhatWasWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	for range 5000 {
		node, want := randomNode(random, 4)
		text := Block().Set("a", node).YAML("# header\n")
		if ours, diags := source.Parse("a.yaml", text); diags != nil || !ours.Get("a").Value().Equal(want) {
			t.Fatalf("want %s, Facet reads %s from\n%s%s", want, ours.Value(), text, diags.Text())
		}
		var theirs map[string]json.RawMessage
		if err := kubeyaml.Unmarshal(text, &theirs); err != nil || !resource.MustJSON(string(theirs["a"])).Equal(want) {
			t.Fatalf("want %s, Kubernetes reads %s (%v) from\n%s", want, theirs["a"], err, text)
		}
	}
}

func TestRepeatsChangeNoByte(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	var repeats Repeats
	for range 2000 {
		shared, _ := randomNode(random, 3)
		other, _ := randomNode(random, 3)
		inner := Block().Set("a", shared).Set(randomText(random), other).Set("b", BlockList().Append(Block().Set(randomText(random), shared).Text("c", "d")))
		document := Block().Set("a", inner).Set(randomText(random), inner).Set("list", List(other, Block().Set("a", inner), Block().Set("b", inner)))
		for range 3 {
			if got, want := repeats.YAML(document, "# header\n"), document.YAML("# header\n"); string(got) != string(want) {
				t.Fatalf("got\n%s\nwant\n%s", got, want)
			}
		}
	}
}
