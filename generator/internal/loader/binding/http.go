package binding

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

const restPackage = "github.com/facetgen/facet/runtime/rest"

// HTTPDialer is the package that connects the driver http.
const HTTPDialer = restPackage + "/restconfig"

var httpConnection = &model.Connection{
	Dialer:  HTTPDialer,
	Config:  "rest.Config",
	Setup:   []string{`cfg := rest.Config{Endpoint: os.Getenv("ENDPOINT"), Token: os.Getenv("TOKEN")}`},
	Imports: []string{"os", restPackage},
}

var pathPlaceholder = regexp.MustCompile(`\{([^{}]+)\}`)

type httpResolver struct {
	documentResolver
	id []string
}

func resolveHTTP(_ *Resolver, r *model.Resource) diag.List {
	h := httpResolver{documentResolver: documentResolver{r: r}}
	api, server := r.API, r.Provider.HTTP
	if server == nil {
		h.diags.Errorf(api.Pos, "bad-binding", "the provider does not describe its server").Hintf("add `api: {driver: http}` to provider.yaml")
		return h.diags
	}
	h.resolveID()
	h.checkFields()

	s := &h.settings
	s.group("Server", "Server", new(settings).text("Endpoint", server.Endpoint).text("BasePath", server.BasePath).
		text("TokenHeader", server.TokenHeader).text("TokenPrefix", server.TokenPrefix).text("TokenQuery", server.TokenQuery))
	s.texts("ID", h.id)
	for _, op := range []struct{ key, name, method string }{
		{"create", "Create", "POST"}, {"read", "Read", "GET"}, {"update", "Update", "PUT"}, {"delete", "Delete", "DELETE"}, {"list", "List", "GET"},
	} {
		s.group(op.name, "Operation", h.operation(op.key, op.method))
	}
	s.textMap("Names", h.nestedNames())
	for _, name := range api.Get("unique").List() {
		if field := r.Spec.Field(name.Text); field == nil || !field.Type.Kind.IsScalar() || field.WriteOnly {
			h.diags.Errorf(name.Pos, "bad-binding", "%q is no top-level scalar field that the server shows", name.Text).Suggest(name.Text, r.Spec.FieldNames())
		}
	}
	s.keys(api, "unique", "idempotencyHeader", "notFound")
	s.flag("AllowTwins", api.Get("unique") != nil && len(api.Get("unique").Items) == 0)
	s.group("Paging", "Paging", new(settings).keys(api.Get("list"), "page", "offset", "cursor", "next"))
	task := api.Get("task")
	s.group("Task", "Task", new(settings).text("ID", task.Get("id").String()).keys(task, "path", "status", "error", "resource", "done", "failed"))
	if task != nil && !slices.Equal(h.placeholders(task.Get("path")), []string{"id"}) {
		h.diags.Errorf(task.Get("path").Pos, "bad-binding", "a task's path takes {id}, once, and nothing else")
	}
	s.group("Status", "Status", new(settings).keys(api.Get("status"), "member", "ready", "failed", "deleting", "gone"))
	return h.bind(restPackage, model.Symbol{Package: restPackage, Name: "Config"})
}

// placeholders checks a path, and lists the names in it.
func (h *httpResolver) placeholders(path *source.Node) []string {
	if fixed := pathPlaceholder.ReplaceAllString(path.Text, "x"); !strings.HasPrefix(path.Text, "/") || strings.ContainsAny(fixed, "{}# \t\n") {
		h.diags.Errorf(path.Pos, "bad-binding", "%q is no path", path.Text).Hintf("write one like /orgs/{org}/teams")
	}
	var names []string
	for _, match := range pathPlaceholder.FindAllStringSubmatch(path.Text, -1) {
		names = append(names, match[1])
	}
	return names
}

// resolveID makes sure that no update can change an id.
func (h *httpResolver) resolveID() {
	written := cmp.Or(h.r.API.Get("id"), h.r.API.Get("path"))
	if h.id = written.Strings(); !written.Is(resource.KindList) {
		h.id = h.placeholders(written)
	}
	for _, name := range h.id {
		field := cmp.Or(h.r.Spec.Field(name), h.r.Outputs.Field(name))
		switch {
		case field == nil:
			h.diags.Errorf(written.Pos, "bad-binding", "the id names %s, which is no field or output", name).
				Suggest(name, slices.Concat(h.r.Spec.FieldNames(), h.r.Outputs.FieldNames()))
		case field.Type.Kind != resource.TypeString && field.Type.Kind != resource.TypeInteger, field.Sensitive, field.WriteOnly,
			field.Owner == h.r.Spec && !field.Immutable:
			h.diags.Errorf(field.Pos, "bad-binding", "%s is a part of the id", name).Hintf("make it an immutable string or integer that is not sensitive or write-only")
		}
	}
}

// pathOf returns an operation's path, or nil if the API lacks the operation.
func (h *httpResolver) pathOf(key string) *source.Node {
	op := h.r.API.Get(key)
	if op.Is(resource.KindBool) || op == nil && key != "read" && key != "delete" {
		return nil
	}
	return cmp.Or(op.Get("path"), h.r.API.Get("path"))
}

func (h *httpResolver) operation(key, method string) *settings {
	op, path, s := h.r.API.Get(key), h.pathOf(key), &settings{}
	if path != nil {
		for _, name := range h.placeholders(path) {
			field := h.r.Spec.Field(name)
			if !slices.Contains(h.id, name) {
				h.diags.Errorf(path.Pos, "bad-binding", "the path names %s, which is no part of the id", name).Hintf("list it under `id`")
			} else if (key == "create" || key == "list") && (field == nil || !field.Required) {
				h.diags.Errorf(path.Pos, "bad-binding", "the path of %s names %s, which is no required field", key, name)
			}
		}
		s.text("Method", cmp.Or(op.Get("method").String(), method)).text("Path", path.Text)
	} else if key == "read" && (h.pathOf("list") == nil || len(h.id) == 0) {
		h.diags.Errorf(op.Pos, "bad-binding", "there is no way to read the resource").Hintf("give it a `read`, or a `list` and an id")
	}
	if key != "list" && (path != nil || key == "read") {
		s.textMap("Members", h.members(key))
	}
	alternatives := map[string]string{}
	for entry := range op.Get("alternatives").All() {
		if alternatives[entry.Key] = entry.Value.Text; h.r.Spec.Field(entry.Key) == nil || h.r.Spec.Field(entry.Value.Text) == nil {
			h.diags.Errorf(entry.Pos, "bad-binding", "%s and %s are not both top-level fields", entry.Key, entry.Value.Text)
		}
	}
	s.textMap("Alternatives", alternatives)
	return s.keys(op, "body", "result", "contentType", "nulls", "omit", "onlyChanges")
}

// members maps the top-level fields and outputs that take part in an operation to their members.
func (h *httpResolver) members(key string) map[string]string {
	members, taken := map[string]string{}, map[string]string{}
	for _, field := range slices.Concat(h.r.Spec.Fields, h.r.Outputs.Fields) {
		member := h.memberOf(field, key)
		if member == "" {
			continue
		}
		if other, ok := taken[member]; ok && key != "read" {
			h.diags.Errorf(field.Pos, "member-bound-twice", "%s and %s are both the member %s of %s", other, field.Name, member, key).
				Hintf("give one of them its own, with api: {%s: ...}", key)
		}
		members[field.Name], taken[member] = member, field.Name
	}
	return members
}

// memberOf returns "" for a field that takes no part in the operation.
func (h *httpResolver) memberOf(field *model.Field, key string) string {
	member := cmp.Or(field.API.Get("name").String(), field.Name)
	var takesPart bool
	switch written := field.API.Get(key); {
	case written.Is(resource.KindBool):
		takesPart = written.Bool()
	case written != nil:
		return written.Text
	case field.Control:
	case key == "read":
		takesPart = true
	case field.Owner != h.r.Spec:
	case key == "create":
		takesPart = !strings.Contains(h.pathOf(key).String(), "{"+field.Name+"}")
	case key == "update":
		takesPart = !slices.Contains(h.id, field.Name)
	}
	if !takesPart {
		return ""
	}
	return member
}

// checkFields refuses a field whose value could not reach the server, or would drift for ever.
func (h *httpResolver) checkFields() {
	for _, field := range slices.Concat(h.r.Spec.Fields, h.r.Outputs.Fields) {
		isUnknown := func(key string) bool {
			return !slices.Contains([]string{"name", "create", "read", "update", "delete"}, key)
		}
		if field.API != nil && (!field.API.Is(resource.KindMap) || slices.ContainsFunc(field.API.Keys(), isUnknown)) {
			h.diags.Errorf(field.API.Pos, "bad-binding", "the driver http takes name, create, read, update and delete here")
		}
		if field.Owner != h.r.Spec || field.Control || slices.Contains(h.id, field.Name) {
			continue
		}
		canUpdate := h.pathOf("update") != nil && h.memberOf(field, "update") != ""
		switch {
		case !canUpdate && h.memberOf(field, "create") == "":
			h.diags.Errorf(field.Pos, "bad-binding", "no request sends %s", field.Name).Hintf("make it an output, or remove it")
		case !canUpdate && !field.Immutable:
			h.diags.Errorf(field.Pos, "bad-binding", "no update sends %s", field.Name).Hintf("make it immutable")
		case h.memberOf(field, "read") == "" && !field.WriteOnly:
			h.diags.Errorf(field.Pos, "bad-binding", "no answer shows %s", field.Name).Hintf("make it writeOnly")
		}
	}
}

// nestedNames lists the nested fields whose members have other names, each under the first path to it.
func (h *httpResolver) nestedNames() map[string]string {
	names := map[string]string{}
	h.eachField(func(field *model.Field, path string) {
		if path == field.Name {
			return
		}
		if member := h.propertyOf(field, field.Name); member != field.Name {
			names[path] = member
		}
	})
	return names
}

// settings collects the fields of a struct, and leaves out those that are empty.
type settings []model.Setting

func (s *settings) add(name string, value resource.Value, isSet bool) *settings {
	if isSet {
		*s = append(*s, model.Setting{Name: name, Value: value})
	}
	return s
}

func (s *settings) flag(name string, isSet bool) { s.add(name, resource.Bool(true), isSet) }

func (s *settings) text(name, text string) *settings {
	return s.add(name, resource.String(text), text != "")
}

func (s *settings) texts(name string, texts []string) {
	items := make([]resource.Value, len(texts))
	for i, text := range texts {
		items[i] = resource.String(text)
	}
	s.add(name, resource.List(items...), len(items) > 0)
}

func (s *settings) textMap(name string, texts map[string]string) {
	entries := make(map[string]resource.Value, len(texts))
	for key, text := range texts {
		entries[key] = resource.String(text)
	}
	s.add(name, resource.Map(entries), len(entries) > 0)
}

// keys copies keys of the schema to the fields that are named like them.
func (s *settings) keys(node *source.Node, keys ...string) *settings {
	for _, key := range keys {
		switch name, value := strings.ToUpper(key[:1])+key[1:], node.Get(key); {
		case value.Is(resource.KindList):
			s.texts(name, value.Strings())
		case value.Is(resource.KindBool):
			s.flag(name, value.Bool())
		default:
			s.text(name, value.String())
		}
	}
	return s
}

func (s *settings) group(name, typeName string, fields *settings) {
	if len(*fields) > 0 {
		*s = append(*s, model.Setting{Name: name, Type: model.Symbol{Package: restPackage, Name: typeName}, Fields: *fields})
	}
}
