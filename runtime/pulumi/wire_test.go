package pulumi

import (
	"math/rand/v2"
	"strconv"
	"testing"

	property "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
)

func randomProperty(random *rand.Rand, depth int) property.PropertyValue {
	switch kind := random.IntN(5 + 3*min(depth, 1)); kind {
	case 0:
		return property.NewNullProperty()
	case 1:
		return property.NewProperty(random.IntN(2) == 0)
	case 2:
		return property.NewProperty(float64(random.IntN(9)-4) / 2)
	case 3:
		return property.NewProperty([]string{"", "é\n", "null"}[random.IntN(3)])
	case 4:
		return property.MakeComputed(property.NewProperty(""))
	case 5:
		items := make([]property.PropertyValue, random.IntN(3))
		for i := range items {
			items[i] = randomProperty(random, depth-1)
		}
		return property.NewProperty(items)
	case 6:
		fields := property.PropertyMap{}
		for i := range random.IntN(3) {
			fields[property.PropertyKey(strconv.Itoa(i))] = randomProperty(random, depth-1)
		}
		return property.NewProperty(fields)
	default:
		return property.MakeSecret(randomProperty(random, 0))
	}
}

func TestWireAgreesWithPulumisOwnCodec(t *testing.T) {
	options := plugin.MarshalOptions{KeepSecrets: true, KeepUnknowns: true}
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		sent := property.PropertyMap{"a": randomProperty(random, 3)}
		wire, err := plugin.MarshalProperties(sent, options)
		if err != nil {
			t.Fatal(err)
		}
		tree := fromWire(wire)
		if tree.HasSecret() != sent.ContainsSecrets() || tree.HasUnknown() != sent.ContainsUnknowns() {
			t.Fatalf("%v was read as %v", sent, tree)
		}
		if got, err := plugin.UnmarshalProperties(toWire(tree), options); err != nil || !got.DeepEqualsIncludeUnknowns(sent) {
			t.Fatalf("%v came back as %v: %v", sent, got, err)
		}
	}
}
