package chaos

import (
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	userType     = "Test::Db::User"
	secretPrefix = "hunter-"
)

// The cloud puts a user's host in lower case, which the driver is not told.
const userSchema = `{
	"typeName": "Test::Db::User",
	"properties": {"Id": {"type": "string"}, "Name": {"type": "string"}, "Host": {"type": "string"}, "Role": {}, "Password": {"type": "string"}},
	"primaryIdentifier": ["/properties/%s"], "readOnlyProperties": ["/properties/Id"],
	"writeOnlyProperties": ["/properties/Password"], "createOnlyProperties": ["/properties/Name", "/properties/Host"],
	"propertyTransform": {"/properties/Host": "$lowercase(Host)"}
}`

var userDescriptor = &resource.Descriptor{
	Name: "db.User", Kind: "DbUser",
	Spec: &resource.Object{Fields: []*resource.Field{
		{Name: "name", Immutable: true}, {Name: "host", Immutable: true}, {Name: "role"}, {Name: "password", WriteOnly: true, Sensitive: true},
	}},
	Outputs: &resource.Object{Fields: []*resource.Field{{Name: "id"}}},
}

// users is a Cloud Control kind without tags, with a write-only field. Its id is its name, or made up by the cloud.
type users struct {
	*world
	identifier   string
	lastPassword string
}

func newUsers(w *world) *users {
	u := &users{world: w, identifier: pick(w, "Name", "Id")}
	for _, sim := range []*awssim.Simulator{w.sim, w.sim.InAccount(otherAccount)} {
		foldertest.Must(w.t, sim.RegisterType(fmt.Appendf(nil, userSchema, u.identifier)))
	}
	return u
}

func (u *users) draw() goal {
	w := u.world
	password := secretPrefix + pick(w, "one", "two")
	if u.lastPassword != "" && u.lastPassword != password {
		w.count("write-only change")
	}
	u.lastPassword = password
	return u.goal(pick(w, "alice", "alice", "bob"), pick(w, "North", "North", "West"), pick(w, "reader", "admin"), password)
}

func (u *users) sound() goal { return u.goal("alice", "North", "reader", secretPrefix+"one") }

func (u *users) goal(name, host, role, password string) goal {
	g := goal{
		identity: name + " " + strings.ToLower(host),
		spec:     resource.MustJSON(fmt.Sprintf(`{"name":%q,"host":%q,"role":%q,"password":%q}`, name, host, role, password)),
	}
	if u.identifier == "Name" {
		g.name = name
	}
	g.holds = func(t thing) bool { return t.identity == g.identity && t.detail == role+" "+password }
	return g
}

func (u *users) engine(cfg aws.Config) *engine.Engine {
	binding := cloudcontrol.Binding{Type: userType, Identifier: []string{strings.ToLower(u.identifier)}}
	return engine.New(userDescriptor, cloudcontrol.New(cfg, userDescriptor, binding), engine.Options{})
}

func (u *users) things() (all []thing) {
	for _, user := range u.sim.Resources(userType) {
		model := user.Properties
		all = append(all, thing{
			id: user.Identifier, owner: owner, identity: fmt.Sprint(model["Name"], " ", model["Host"]), alive: true, steady: true,
			detail: fmt.Sprint(model["Role"], " ", model["Password"]),
		})
	}
	return all
}

func (*users) target(call awssim.Call) string { return input(call, "Identifier") }

func (*users) hasOwnerTag() bool { return false }

func (*users) autoscale() {}

func (*users) meddle(int) func() { return func() {} }

func (*users) remakeByHand() bool { return false }
