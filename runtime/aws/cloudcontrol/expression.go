package cloudcontrol

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/blues/jsonata-go"

	"github.com/facetgen/facet/runtime/resource"
)

// transform returns the alternatives of a propertyTransform, which are prepared at their first use.
type transform func() []*expression

// expression is JSONata.
type expression struct {
	words   []string
	compile func() (*jsonata.Expr, error)
}

func newTransforms(texts map[string]string) map[string]transform {
	transforms := make(map[string]transform, len(texts))
	for path, text := range texts {
		transforms[path] = sync.OnceValue(func() (alternatives []*expression) {
			for alternative := range strings.SplitSeq(text, "$OR") {
				alternatives = append(alternatives, newExpression(alternative))
			}
			return alternatives
		})
	}
	return transforms
}

var word = regexp.MustCompile(`\w+`)

func newExpression(text string) *expression {
	compile := func() (*jsonata.Expr, error) { return jsonata.Compile(text) }
	// The library rewrites a chain of calls as it evaluates it, so that one is good for a single use.
	if !strings.Contains(text, "~>") {
		compile = sync.OnceValues(compile)
	}
	return &expression{words: word.FindAllString(text, -1), compile: compile}
}

func (e *expression) evaluate(input resource.Value) (result resource.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("evaluating a transform: %v", cause)
		}
	}()
	compiled, err := e.compile()
	if err != nil {
		return result, err
	}
	text, err := json.Marshal(input)
	if err == nil {
		text, err = runAlone(compiled, text)
	}
	if err == nil {
		err = result.UnmarshalJSON(text)
	}
	return result, err
}

// evaluating is global, since each evaluation writes to the library's built-in functions, which all share.
var evaluating sync.Mutex

func runAlone(compiled *jsonata.Expr, input []byte) ([]byte, error) {
	evaluating.Lock()
	defer evaluating.Unlock()
	return compiled.EvalBytes(input)
}
