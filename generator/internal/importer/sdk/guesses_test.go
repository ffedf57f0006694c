package sdk

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facetgen/facet/generator/internal/model/sdkdesc"
	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

// service makes an SDK's source from lines of the form "Operation: input -> output", and from its types.
// A member is its name and its Go type, and has a ! in front if it is required.
func service(types string, operations ...string) sdkdesc.Source {
	members := strings.NewReplacer("!", "\n// This member is required.\n", ",", "\n")
	files := fstest.MapFS{
		"types/types.go":  {Data: []byte("package types\n" + members.Replace(types))},
		"types/errors.go": {Data: []byte(`ErrorCodeOverride == nil { return "NoSuchEntity"`)},
	}
	for _, operation := range operations {
		name, shapes, _ := strings.Cut(operation, ":")
		in, out, _ := strings.Cut(members.Replace(shapes), "->")
		files["api_op_"+name+".go"] = &fstest.MapFile{Data: []byte("package farm\ntype " + name + "Input struct {" + in + "}\ntype " + name + "Output struct {" + out + "}")}
	}
	return sdkdesc.Source{Package: "example.com/farm", Version: "v1.0.0", Files: files}
}

var farm = service(`type Barn struct { BarnName *string, BarnArn *string, Days *int32, GatePolicyDocument *string, Paint *string, Doors *int32 }
	type BarnSummary struct { BarnName *string }
	type FeedRule struct { RuleName *string, ResourceId *string, Kilos *int32, Hour *int32 }
	type Tagged struct { Tags map[string]string }
	type Well struct { Spot *string, Depth *int32 }`,
	"CreateBarn: !Name *string, GatePolicyDocument *string, Paint *string, Doors *int32, Tags map[string]string -> Barns []types.Barn",
	"DescribeBarns: Names []string -> Barns []types.Barn",
	"ListBarns: Marker *string -> Barns []types.BarnSummary, Marker *string",
	"DeleteBarn: !BarnArn *string ->",
	"PutKeepingDays: !BarnArn *string, !Days *int32 ->",
	"UpdateGatePolicy: !BarnArn *string, !PolicyDocument *string ->",
	"SetPaint: !BarnArn *string, Paint *string ->",
	"SetDoors: !BarnArn *string, Doors *int32, Paint *string ->",
	"PutBarnStall: !BarnArn *string, !StallName *string, Doors *int32 ->",
	"AddTags: !ResourceArns []string, !Tags map[string]string ->",
	"RemoveTags: !ResourceArns []string, !TagKeys []string ->",
	"DescribeTags: !ResourceArns []string -> All []types.Tagged",
	"PutFeedRule: !RuleName *string, !ResourceId *string, Kilos *int32, Hour *int32 ->",
	"DescribeFeedRules: RuleNames []string, ResourceId *string -> FeedRules []types.FeedRule",
	"DeleteFeedRule: !RuleName *string, !ResourceId *string ->",
	"CreateWell: !Spot *string, Depth *int32 ->",
	"GetWell: Spots []string, !Secret *string -> Well *types.Well",
	"DeleteWell: Spot *string ->",
)

func expectDraft(t *testing.T, source sdkdesc.Source, name string, fragments ...string) string {
	t.Helper()
	draft, err := Resource(source, name, Operations{})
	foldertest.Must(t, err)
	description, err := source.Extract(draft.Operations)
	foldertest.Must(t, err)
	if diags := draft.Check(description); diags != nil {
		t.Errorf("%s does not load:\n%s", name, diags.Text())
	}
	text := strings.Join(strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(string(draft.YAML))), " ")
	assert.Contains(t, text, fragments...)
	return text
}

func TestGuesses(t *testing.T) {
	barn := expectDraft(t, farm, "Barn",
		"id: {name: BarnName}", "notFound: [NoSuchEntity]", "CreateBarn, result: Barns", "DeleteBarn, with: {BarnArn: ${barnArn}}",
		"ListBarns, result: Barns, id: BarnName", "result: All[0].Tags", "days: {type: integer, api: {create: false}}",
		"gatePolicyDocument: {type: json, api: {update: PolicyDocument}}", "SetDoors, with: {BarnArn: ${barnArn}}, fields: [doors]")
	if strings.Contains(barn, "PutBarnStall") {
		t.Error("an operation on something that the barn holds is taken for an update")
	}
	expectDraft(t, farm, "FeedRule", "id: {ruleName: RuleName, resourceId: ResourceId}", "whole: true",
		"resourceId: {type: string, required: true, immutable: true, ref: true}", "ruleName: {type: string, required: true, immutable: true}")
}

func TestEC2DeclaresNoErrorsAndHasManyOperations(t *testing.T) {
	ec2, err := sdkdesc.Locate(t.Context(), "", "ec2")
	foldertest.Must(t, err)
	expectDraft(t, ec2, "LaunchTemplate", "InvalidLaunchTemplateName.NotFoundException", "CreateTags, with: {Resources: ${launchTemplateId}}")
	if group := expectDraft(t, ec2, "SecurityGroup", "notFound: [InvalidGroup.NotFound]", "unique: [groupName, vpcId]"); strings.Contains(group, "update:") {
		t.Errorf("no operation changes a security group's own fields:\n%s", group)
	}
}

func TestADraftThatWouldNotGenerateFailsItsCheck(t *testing.T) {
	if _, err := Resource(farm, "Well", Operations{}); err == nil || !strings.Contains(err.Error(), "--id") {
		t.Errorf("got %v", err)
	}
	draft, err := Resource(farm, "Well", Operations{ID: []string{"Spot"}})
	foldertest.Must(t, err)
	description, err := farm.Extract(draft.Operations)
	foldertest.Must(t, err)
	if diags := draft.Check(description); len(diags) != 1 || diags[0].Message != "GetWell needs Secret" {
		t.Errorf("got %v", diags)
	}
}
