package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/resource"
)

// replaceSecrets returns v with change applied to each outermost secret.
func replaceSecrets(v resource.Value, change func(resource.Value) resource.Value) resource.Value {
	if v.IsSecret() {
		return change(v)
	}
	return v.MapItems(func(item resource.Value) resource.Value { return replaceSecrets(item, change) })
}

// withoutSecrets returns a tree without its sensitive fields.
func withoutSecrets(object *resource.Object, v resource.Value) resource.Value {
	return replaceSecrets(object.Normalize(v), func(resource.Value) resource.Value { return resource.Value{} })
}

func digest(salt string, v resource.Value) string {
	text, _ := v.MarshalJSON() // only an unknown value fails, and all of those may look alike
	sum := sha256.Sum256(append([]byte(salt+"\n"), text...))
	return "sha256:" + hex.EncodeToString(sum[:16])
}

// conceal puts a digest in the place of each secret of a normalised spec, which is
// enough to tell later whether it has changed.
func conceal(salt string, spec resource.Value) resource.Value {
	return replaceSecrets(spec, func(secret resource.Value) resource.Value { return resource.String(digest(salt, secret)) })
}

// restore undoes [conceal] for the secrets that the current spec still has. The
// others stay digests, and so differ from whatever took their place.
func restore(salt string, concealed, current resource.Value) resource.Value {
	known := map[string]resource.Value{}
	replaceSecrets(current, func(secret resource.Value) resource.Value {
		known[digest(salt, secret)] = secret
		return secret
	})
	var walk func(resource.Value) resource.Value
	walk = func(v resource.Value) resource.Value {
		if secret, ok := known[v.AsString()]; ok {
			return secret
		}
		return v.MapItems(walk)
	}
	return walk(concealed)
}

// shortestSecret keeps a sandbox's key, such as "test", from blotting out ordinary words.
const shortestSecret = 5

// secretsOf lists the text in a tree's sensitive fields, the longest first.
func secretsOf(object *resource.Object, v resource.Value) []string {
	var texts []string
	var collect func(resource.Value) resource.Value
	collect = func(secret resource.Value) resource.Value {
		if text := secret.AsString(); len(text) >= shortestSecret {
			texts = append(texts, text)
		}
		return secret.MapItems(collect)
	}
	replaceSecrets(object.Normalize(v.MapItems(resource.Value.Reveal)), collect)
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	return texts
}

// redact hides secrets in a message, where a cloud's error may have quoted them.
func redact(message string, secrets []string) string {
	for _, secret := range secrets {
		message = strings.ReplaceAll(message, secret, "(secret)")
	}
	return message
}
