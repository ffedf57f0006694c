package pulumi

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/facetgen/facet/runtime/resource"
)

// fromWire reads Pulumi's encoding of properties, which marks secrets with a
// signed object and unknown values with a sentinel string. Nil is unset.
func fromWire(properties *structpb.Struct) resource.Value {
	if properties == nil {
		return resource.Value{}
	}
	members := properties.GetFields()
	if members[sig.Key].GetStringValue() == sig.Secret {
		return valueFromWire(members["value"]).Secret()
	}
	fields := make(map[string]resource.Value, len(members))
	for key, member := range members {
		fields[key] = valueFromWire(member)
	}
	return resource.Map(fields)
}

func valueFromWire(wire *structpb.Value) resource.Value {
	switch kind := wire.GetKind().(type) {
	case *structpb.Value_BoolValue:
		return resource.Bool(kind.BoolValue)
	case *structpb.Value_NumberValue:
		return resource.Number(kind.NumberValue)
	case *structpb.Value_StringValue:
		switch kind.StringValue {
		case sig.UnknownStringValue, sig.UnknownBoolValue, sig.UnknownNumberValue, sig.UnknownArrayValue,
			sig.UnknownObjectValue, sig.UnknownAssetValue, sig.UnknownArchiveValue:
			return resource.Unknown()
		}
		return resource.String(kind.StringValue)
	case *structpb.Value_ListValue:
		items := make([]resource.Value, len(kind.ListValue.GetValues()))
		for i, item := range kind.ListValue.GetValues() {
			items[i] = valueFromWire(item)
		}
		return resource.List(items...)
	case *structpb.Value_StructValue:
		return fromWire(kind.StructValue)
	default:
		return resource.Null()
	}
}

// toWire is the reverse of [fromWire].
func toWire(v resource.Value) *structpb.Struct {
	fields := make(map[string]*structpb.Value, v.Len())
	for key, item := range v.Entries() {
		fields[key] = valueToWire(item)
	}
	return &structpb.Struct{Fields: fields}
}

func valueToWire(v resource.Value) *structpb.Value {
	if v.IsSecret() {
		return structpb.NewStructValue(&structpb.Struct{Fields: map[string]*structpb.Value{
			sig.Key: structpb.NewStringValue(sig.Secret),
			"value": valueToWire(v.Reveal()),
		}})
	}
	switch v.Kind() {
	case resource.KindUnknown:
		return structpb.NewStringValue(sig.UnknownStringValue)
	case resource.KindString:
		return structpb.NewStringValue(validText(v.AsString()))
	case resource.KindInt, resource.KindNumber:
		return structpb.NewNumberValue(v.AsNumber())
	case resource.KindBool:
		return structpb.NewBoolValue(v.AsBool())
	case resource.KindList:
		items := make([]*structpb.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = valueToWire(item)
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case resource.KindMap:
		return structpb.NewStructValue(toWire(v))
	default:
		return structpb.NewNullValue()
	}
}

// validText keeps a stray byte from the cloud from failing a whole reply, and
// with it the id of a new resource: protobuf holds only UTF-8.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// withoutInternal drops the keys that start with "__", which Pulumi keeps for
// the engine's and the provider's own notes.
func withoutInternal(v resource.Value) resource.Value {
	fields := make(map[string]resource.Value, v.Len())
	for key, item := range v.Entries() {
		if !strings.HasPrefix(key, "__") {
			fields[key] = item
		}
	}
	return resource.Map(fields)
}
