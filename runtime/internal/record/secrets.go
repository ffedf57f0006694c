package record

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"sync"

	"github.com/facetgen/facet/runtime/resource"
)

// Rounds makes guessing a secret from its digest slow. Stored digests depend on it, so only tests
// may change it.
var Rounds = 600_000

const digestPrefix, labelPrefix = "pbkdf2-sha256:", "secret-version:"

// Label returns the text that is recorded for a secret whose store has versions, as Kubernetes has. Unlike a
// digest, it cannot be used to guess the value.
func Label(version string) string { return labelPrefix + version }

// IsLabel reports whether a text is a [Label].
func IsLabel(text string) bool { return strings.HasPrefix(text, labelPrefix) }

// KeyOf returns a secret's key in [Record.Labels]. It is a fast digest, and must not be stored.
func KeyOf(secret resource.Value) string {
	text, _ := secret.MarshalJSON() // only an unknown value fails, and all of those may look alike
	sum := sha256.Sum256(text)
	return string(sum[:])
}

// digests spares a process the slow work for a secret that it has met before.
var digests struct {
	sync.Mutex
	known map[[sha256.Size]byte]string
}

func (r *Record) digest(secret resource.Value) string {
	const mostKnown = 10_000
	text, _ := secret.MarshalJSON() // only an unknown value fails, and all of those may look alike
	key := sha256.Sum256(fmt.Appendf(text, "\n%s\n%d", r.Salt, Rounds))
	digests.Lock()
	digest := digests.known[key]
	digests.Unlock()
	if digest != "" {
		return digest
	}
	sum, _ := pbkdf2.Key(sha256.New, string(text), []byte(r.Salt), Rounds, 16) // these lengths are valid
	digest = digestPrefix + hex.EncodeToString(sum)
	digests.Lock()
	defer digests.Unlock()
	if digests.known == nil || len(digests.known) >= mostKnown {
		digests.known = map[[sha256.Size]byte]string{}
	}
	digests.known[key] = digest
	return digest
}

func isDigest(v resource.Value) bool {
	return strings.HasPrefix(v.AsString(), digestPrefix) || IsLabel(v.AsString())
}

// standsFor reports whether a digest or a label is that of a secret.
func (r *Record) standsFor(recorded string, secret resource.Value) bool {
	if IsLabel(recorded) {
		return r.Labels[KeyOf(secret)] == recorded
	}
	return r.digest(secret) == recorded
}

// Conceal puts a digest in the place of each secret, which is enough to tell later whether it
// has changed. It gives the record a salt if it needs one.
func (r *Record) Conceal(v resource.Value) resource.Value {
	switch {
	case !v.HasSecret():
		return v
	case !v.IsSecret():
		return v.MapItems(r.Conceal)
	case isDigest(v):
		return v.Reveal()
	}
	if label := r.Labels[KeyOf(v)]; label != "" {
		return resource.String(label)
	}
	if r.Salt == "" {
		r.Salt = rand.Text()
	}
	return resource.String(r.digest(v))
}

// Restore undoes [Record.Conceal] for each secret that one of the sources still has. The others
// stay digests, marked as secret, and so differ from whatever took their place.
func (r *Record) Restore(concealed resource.Value, sources ...resource.Value) resource.Value {
	var atSamePath func(v resource.Value, here []resource.Value) resource.Value
	atSamePath = func(v resource.Value, here []resource.Value) resource.Value {
		if isDigest(v) {
			return r.secretOf(v, here, sources)
		}
		for key, item := range v.Entries() {
			if hasDigest(item) {
				v = v.With(key, atSamePath(item, mapAll(here, func(source resource.Value) resource.Value { return source.Get(key) })))
			}
		}
		if v.Kind() == resource.KindList && hasDigest(v) {
			items := make([]resource.Value, v.Len())
			for i, item := range v.Items() {
				items[i] = atSamePath(item, mapAll(here, func(source resource.Value) resource.Value { return source.Index(i) }))
			}
			return resource.List(items...)
		}
		return v
	}
	return atSamePath(concealed, sources)
}

// secretOf returns the secret that a digest was made from, or else the digest. It first tries the values at
// the digest's own path, even if they are no longer marked as secret. Then it tries each secret of the
// sources, since a list may have changed its order.
func (r *Record) secretOf(digest resource.Value, here, sources []resource.Value) resource.Value {
	for _, source := range sources {
		here = appendSecrets(here, source)
	}
	for _, candidate := range here {
		if candidate.IsSet() && !candidate.HasUnknown() && r.standsFor(digest.AsString(), candidate) {
			return candidate.Secret()
		}
	}
	return digest.Secret()
}

func hasDigest(v resource.Value) bool {
	found := isDigest(v)
	v.MapItems(func(item resource.Value) resource.Value {
		found = found || hasDigest(item)
		return item
	})
	return found
}

func appendSecrets(secrets []resource.Value, v resource.Value) []resource.Value {
	if v.IsSecret() {
		return append(secrets, v)
	}
	v.MapItems(func(item resource.Value) resource.Value {
		secrets = appendSecrets(secrets, item)
		return item
	})
	return secrets
}

func mapAll(values []resource.Value, change func(resource.Value) resource.Value) []resource.Value {
	changed := make([]resource.Value, len(values))
	for i, v := range values {
		changed[i] = change(v)
	}
	return changed
}
