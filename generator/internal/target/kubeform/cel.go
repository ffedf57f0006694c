package kubeform

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facetgen/facet/generator/internal/render/gocode"
	"github.com/facetgen/facet/runtime/resource"
)

// cel is a CEL expression with an upper bound on what the API server will
// estimate it to cost. The bounds follow cel-go's checker: a name, a selection
// or a call costs 1, and literals, has(), && and || add nothing.
type cel struct {
	text    string
	cost    float64 // which cannot overflow, as products of list sizes would
	binding binding
	// opposite is the negation, where that is simpler than putting ! in front.
	opposite *cel
}

// binding says how tightly an expression holds together.
type binding uint8

const (
	bindsAtom binding = iota
	bindsSum
	bindsRelation
	bindsAnd
	bindsOr
	bindsChoice
)

const listLiteralCost = 10

var celTrue, celFalse = cel{text: "true"}, cel{text: "false"}

func variable(name string) cel { return cel{text: name, cost: 1} }

func literal(text string) cel { return cel{text: text} }

// within returns the text, in brackets unless it binds at least as tightly as loosest.
func (c cel) within(loosest binding) string {
	if c.binding > loosest {
		return "(" + c.text + ")"
	}
	return c.text
}

func (c cel) member(name string) cel { return cel{text: c.text + "." + name, cost: c.cost + 1} }

func (c cel) has(name string) cel { return cel{text: "has(" + c.text + "." + name + ")", cost: c.cost} }

func (c cel) first() cel { return cel{text: c.text + "[0]", cost: c.cost + 1} }

func (c cel) size() cel { return cel{text: "size(" + c.text + ")", cost: c.cost + 1} }

func not(c cel) cel {
	switch {
	case c.opposite != nil:
		return *c.opposite
	case c == celTrue:
		return celFalse
	case c == celFalse:
		return celTrue
	default:
		return cel{text: "!" + c.within(bindsAtom), cost: c.cost + 1, opposite: &c}
	}
}

func and(operands ...cel) cel { return junction(operands, " && ", bindsAnd, celTrue) }

func or(operands ...cel) cel { return junction(operands, " || ", bindsOr, celFalse) }

func junction(operands []cel, operator string, binds binding, neutral cel) cel {
	last, cost := neutral, 0.0
	texts := make([]string, 0, len(operands))
	for _, operand := range operands {
		if operand != neutral {
			last, cost, texts = operand, cost+operand.cost, append(texts, operand.within(binds))
		}
	}
	if len(texts) <= 1 {
		return last
	}
	return cel{text: strings.Join(texts, operator), cost: cost, binding: binds}
}

func choose(condition, then, otherwise cel) cel {
	return cel{
		text: condition.within(bindsOr) + " ? " + then.within(bindsOr) + " : " + otherwise.within(bindsOr),
		cost: condition.cost + max(then.cost, otherwise.cost), binding: bindsChoice,
	}
}

func relation(left cel, operator string, right cel, cost float64) cel {
	return cel{
		text: left.within(bindsSum) + " " + operator + " " + right.within(bindsSum),
		cost: left.cost + right.cost + cost, binding: bindsRelation,
	}
}

// equal compares two values, the smaller of which has at most size bytes or items.
func equal(left, right cel, size float64) cel {
	cost := max(1, math.Ceil(size*0.1))
	same, differs := relation(left, "==", right, cost), relation(left, "!=", right, cost)
	same.opposite, differs.opposite = &differs, &same
	return same
}

// loop applies a macro to a list of at most items. Each round costs overhead beside the body.
func loop(list cel, macro, item string, body cel, items, overhead float64) cel {
	return cel{
		text: list.within(bindsAtom) + "." + macro + "(" + item + ", " + body.text + ")",
		cost: list.cost + listLiteralCost + 1 + items*(body.cost+overhead),
	}
}

func all(list cel, item string, body cel, items float64) cel {
	return loop(list, "all", item, body, items, 3)
}

func exists(list cel, item string, body cel, items float64) cel {
	return loop(list, "exists", item, body, items, 4)
}

func filter(list cel, item string, body cel, items float64) cel {
	return loop(list, "filter", item, body, items, listLiteralCost+3)
}

func among(value cel, literals []cel) cel {
	texts := make([]string, len(literals))
	for i, candidate := range literals {
		texts[i] = candidate.text
	}
	return relation(value, "in", literal("["+strings.Join(texts, ", ")+"]"), listLiteralCost+float64(len(literals)))
}

// oneOf tests a value against literals, in whichever form costs less.
func oneOf(value cel, literals []cel) cel {
	tests := make([]cel, len(literals))
	for i, candidate := range literals {
		tests[i] = equal(value, candidate, float64(len(candidate.text)-len(`''`)))
	}
	chain, listed := or(tests...), among(value, literals)
	if chain.cost <= listed.cost {
		return chain
	}
	return listed
}

// scalarLiteral writes v in the type that CEL gives a field of the kind.
func scalarLiteral(kind resource.TypeKind, v resource.Value) cel {
	switch kind {
	case resource.TypeString:
		quoted := strconv.Quote(v.AsString())
		if !strings.ContainsAny(v.AsString(), `'"`) {
			quoted = "'" + quoted[1:len(quoted)-1] + "'" // which needs no escape in YAML
		}
		return literal(quoted)
	case resource.TypeNumber:
		return literal(gocode.Float(v.AsNumber()))
	case resource.TypeTimestamp:
		return cel{text: "timestamp('" + v.AsString() + "')", cost: 1}
	default:
		return literal(v.Reveal().String())
	}
}

var (
	celKeywords = strings.Fields("true false null in as break const continue else for function if import let loop package namespace return var void while")
	celEscapes  = strings.NewReplacer("__", "__underscores__", ".", "__dot__", "-", "__dash__", "/", "__slash__")
	celNameable = regexp.MustCompile(`^[a-zA-Z_./-][a-zA-Z0-9_./-]*$`)
)

// celName returns a property's name in CEL, which has none for untyped JSON.
func (n *node) celName() (string, bool) {
	if slices.Contains(celKeywords, n.name) {
		return "__" + n.name + "__", n.isTyped()
	}
	if n.inCEL == "" && celNameable.MatchString(n.name) {
		n.inCEL = celEscapes.Replace(n.name)
	}
	return n.inCEL, n.isTyped() && n.inCEL != ""
}

func (n *node) isTyped() bool {
	for n.items != nil {
		n = n.items
	}
	return n.kind != resource.TypeJSON
}
