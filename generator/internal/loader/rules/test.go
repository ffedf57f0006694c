package rules

import (
	"maps"
	"regexp"
	"slices"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// test is what a condition or an expectation asks of one field.
type test struct {
	expr       resource.Expr
	negated    bool
	isPresence bool
	counts     bool       // it is about a list's items, so its verb is "have"
	complement model.Text // what follows the verb: "at least 1"
}

func (t test) clause(subject model.Text, demanded bool) clause {
	verbs := [2]string{" is ", " is not "}
	switch {
	case demanded && t.counts:
		verbs = [2]string{" must have ", " must not have "}
	case demanded:
		verbs = [2]string{" must be ", " must not be "}
	case t.counts:
		verbs = [2]string{" has ", " does not have "}
	}
	if t.negated {
		return clause{not(t.expr), phrase(subject, say(verbs[1]), t.complement)}
	}
	return clause{t.expr, phrase(subject, say(verbs[0]), t.complement)}
}

// testOf is test for an operand, which may be a key.
func (c *compiler) testOf(outer []*model.Field, at operand, node *source.Node) test {
	if at.key == "" {
		return c.test(outer, at.fields, node)
	}
	t := c.test(outer, []*model.Field{at.entry()}, node)
	switch {
	case t.isPresence:
		t.expr = at.present()
	case t.expr.Op == resource.OpCompare:
		c.diags.Errorf(node.Pos, "bad-test", "a key of %s cannot be compared with a field", at.last().Name)
	default:
		t.expr = at.onEntry(t.expr)
	}
	return t
}

func (c *compiler) test(outer, fields []*model.Field, node *source.Node) test {
	if !node.Is(resource.KindMap) {
		return c.oneOf(fields, node)
	}
	only := func(allowed ...string) bool {
		return len(node.Entries) > 0 &&
			!slices.ContainsFunc(node.Entries, func(e source.Entry) bool {
				return !slices.Contains(allowed, e.Key) || e.Value.Kind == resource.KindNull
			})
	}
	switch {
	case only("not"):
		t := c.test(outer, fields, node.Get("not"))
		t.negated = !t.negated
		return t
	case only("present"):
		return test{expr: present(fields), negated: !node.Get("present").Bool(), isPresence: true, complement: say("set")}
	case only("minimum", "maximum"):
		return c.inRange(fields, node)
	case only("minItems", "maxItems", "where") && !only("where"):
		return c.items(outer, fields, node)
	case only("pattern"):
		return c.matches(fields, node.Get("pattern"))
	case len(node.Entries) == 1 && only(slices.Collect(maps.Keys(relations))...):
		return c.compares(outer, fields, node.Entries[0])
	}
	c.diags.Errorf(node.Pos, "bad-test", "these keys do not make one test").
		Hintf("use not, present, pattern or one comparison, or minimum and maximum, or minItems and maxItems with an optional where")
	return test{}
}

func (c *compiler) fits(ok bool, field *model.Field, node *source.Node, what string) bool {
	if !ok {
		c.diags.Errorf(node.Pos, "bad-test", "%s is of type %s, so %s", field.Name, field.Type.Kind, what).
			Hintf("{present: true} works on every type")
	}
	return ok
}

func (c *compiler) oneOf(fields []*model.Field, node *source.Node) test {
	field := fields[len(fields)-1]
	isComparable := field.Type.Kind.IsScalar() && field.Type.Kind != resource.TypeTimestamp
	if !c.fits(isComparable, field, node, "it cannot be compared with a value") {
		return test{}
	}
	nodes := node.List()
	if !node.Is(resource.KindList) {
		nodes = []*source.Node{node}
	}
	expr := resource.Expr{Op: resource.OpIn, Path: keys(fields)}
	var shown []model.Text
	for _, item := range nodes {
		value := field.Type.Read(item)
		for _, violation := range field.Type.Descriptor().Validate(value) {
			c.diags.Errorf(item.Pos, "bad-test", "%s %s", field.Name, violation.Message)
		}
		expr.Values, shown = append(expr.Values, spellings(field.Type.Enum, value)...), append(shown, code(value))
	}
	expr.IfUnset = slices.ContainsFunc(expr.Values, field.CloudDefault.Equal)
	return test{expr: expr, complement: series(shown, "or")}
}

// spellings returns a value and all that the enum accepts in its place.
func spellings(enum *model.Enum, value resource.Value) []resource.Value {
	if enum == nil || enum.Kind != resource.TypeString {
		return []resource.Value{value}
	}
	var all []resource.Value
	for _, member := range enum.Values {
		if texts := append([]string{member.Value}, member.Aliases...); slices.Contains(texts, value.AsString()) {
			for _, text := range texts {
				all = append(all, resource.String(text))
			}
		}
	}
	return all
}

func (c *compiler) inRange(fields []*model.Field, node *source.Node) test {
	field := fields[len(fields)-1]
	if !c.fits(field.Type.Kind == resource.TypeInteger || field.Type.Kind == resource.TypeNumber, field, node, "it has no range") {
		return test{}
	}
	expr := resource.Expr{Op: resource.OpRange, Path: keys(fields), Min: node.Get("minimum").Number(), Max: node.Get("maximum").Number()}
	return test{expr: withDefault(expr, field), complement: say(bounds(expr.Min, expr.Max))}
}

func withDefault(expr resource.Expr, field *model.Field) resource.Expr {
	expr.IfUnset, _ = expr.Eval(resource.Value{}.WithPath(expr.Path, field.CloudDefault))
	return expr
}

func (c *compiler) matches(fields []*model.Field, node *source.Node) test {
	field := fields[len(fields)-1]
	pattern, err := regexp.Compile(node.Text)
	if err != nil {
		c.diags.Errorf(node.Pos, "bad-pattern", "%v", err).Hintf("patterns are RE2, which has no look-around and no back-references")
	}
	if err != nil || !c.fits(field.Type.Kind == resource.TypeString, field, node, "it has no text to match") {
		return test{}
	}
	expr := resource.Expr{Op: resource.OpMatch, Path: keys(fields), Pattern: node.Text}
	if enum := field.Type.Enum; enum != nil { // an alias counts as its value
		expr.Op, expr.Pattern = resource.OpIn, ""
		for _, member := range enum.Values {
			if pattern.MatchString(member.Value) {
				expr.Values = append(expr.Values, spellings(enum, resource.String(member.Value))...)
			}
		}
		if expr.Values == nil {
			c.diags.Errorf(node.Pos, "bad-test", "no value of %s matches the pattern", field.Name)
		}
	}
	// The slashes keep a full stop or a comma after the pattern from reading as a part of it.
	return test{expr: withDefault(expr, field), complement: phrase(say("of the form "), code(resource.String("/"+node.Text+"/")))}
}

// relations holds the operator and the words of each comparison.
var relations = map[string]struct{ operator, ofNumbers, ofTimes string }{
	"equals":      {"==", "equal to ", ""},
	"lessThan":    {"<", "less than ", "before "},
	"atMost":      {"<=", "at most ", "no later than "},
	"atLeast":     {">=", "at least ", "no earlier than "},
	"greaterThan": {">", "greater than ", "after "},
}

func (c *compiler) compares(outer, fields []*model.Field, entry source.Entry) test {
	other, relation := c.resolve(c.scope(outer), entry.Value.Text, entry.Value.Pos, false), relations[entry.Key]
	if other.fields == nil {
		return test{}
	}
	left, right, words := fields[len(fields)-1], other.last(), relation.ofNumbers
	kind := left.Type.Kind
	fits := kind == resource.TypeInteger || kind == resource.TypeNumber
	if kind == resource.TypeTimestamp {
		fits, words = relation.ofTimes != "", relation.ofTimes
	} else if relation.operator == "==" {
		fits = kind.IsScalar()
	}
	hasAliases := func(t *model.Type) bool { return t.Enum != nil && len(t.Enum.Accepted()) > len(t.Enum.Values) }
	if !fits || right.Type.Kind != kind || hasAliases(left.Type) || hasAliases(right.Type) {
		c.diags.Errorf(entry.Value.Pos, "bad-test", "%s, of type %s, cannot be compared with %s, of type %s, by %s", left.Name, kind, right.Name, right.Type.Kind, entry.Key).
			Hintf("both must be of one type: equals takes numbers, booleans and strings without aliases, and the others numbers and timestamps")
		return test{}
	}
	expr := resource.Expr{
		Op: resource.OpCompare, Path: keys(fields), Other: keys(other.fields), Relation: relation.operator, Values: []resource.Value{left.Default, right.Default},
	}
	return test{expr: expr, complement: phrase(say(words), other.name(outer))}
}

func (c *compiler) items(outer, fields []*model.Field, node *source.Node) test {
	field := fields[len(fields)-1]
	if !c.fits(isList(field.Type), field, node, "it has no items to count") {
		return test{}
	}
	expr := resource.Expr{Op: resource.OpItems, Path: keys(fields), Min: node.Get("minItems").Number(), Max: node.Get("maxItems").Number()}
	words := say(bounds(expr.Min, expr.Max) + " items")
	if expr.Max != nil && *expr.Max == 1 || expr.Max == nil && *expr.Min == 1 {
		words = say(bounds(expr.Min, expr.Max) + " item")
	}
	if where := c.conditions(node.Get("where"), slices.Concat(outer, fields)); len(where) > 0 {
		condition := allOf(where, " and ")
		expr.Args, words = []resource.Expr{condition.expr}, phrase(words, say(" where "), condition.words)
	}
	return test{expr: expr, counts: true, complement: words}
}
