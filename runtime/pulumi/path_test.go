package pulumi

import (
	"fmt"
	"math/rand/v2"
	"testing"

	engine "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/facetgen/facet/runtime/resource"
)

func TestPulumiReadsEachPathOfADiffAsItWasMeant(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("a.[]\"\\ \n\x00é-")
	for range 2000 {
		key := make([]rune, random.IntN(5))
		for i := range key {
			key[i] = letters[random.IntN(len(letters))]
		}
		path := readablePart(resource.PathOf("tags", string(key)))
		read, err := engine.ParsePropertyPath(path.String())
		if err != nil || len(read) != len(path) || read[len(read)-1] != path[len(path)-1].Key {
			t.Fatalf("%q is written %s, and read as %#v: %v", string(key), path, read, err)
		}
	}
}

func TestIgnoredPaths(t *testing.T) {
	got := ignoredPaths(box, []string{"slotCount", "locks.*.make", `locks["*"]`, `tags["a.*b"]`, "nothing", "[", ""})
	if want := `[slots locks[*].make locks tags["a.*b"]]`; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
