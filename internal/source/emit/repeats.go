package emit

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
)

// Repeats gives the encoder each entry of a map only once, however many documents have it. Nine in ten
// lines of a cloud's CRDs are repeats. The zero value is ready, and it is safe for concurrent use.
type Repeats struct {
	mu    sync.Mutex
	texts map[uint64]string // the YAML of each entry, by its checksum
}

// entry is a key with its value, or with none if the value's own entries follow.
type entry struct {
	key    string
	value  *Node
	indent int
	// opensItem is set for the first entry of a map in a list.
	opensItem bool
	sum       uint64
}

// maxSimpleKey is well below the length at which the encoder writes a key in another form.
const maxSimpleKey = 100

var (
	seed    = maphash.MakeSeed()
	noValue = Literal("")
)

// YAML returns the same as [Node.YAML] for a [Block] that is not empty.
func (r *Repeats) YAML(n *Node, header string) []byte {
	entries := appendEntries(make([]entry, 0, n.countKeys()), n, 0, false)
	texts := r.encode(entries)
	size := len(header)
	for i, text := range texts {
		size += entries[i].indent + len(text)
	}
	out := append(make([]byte, 0, size+size/16), header...)
	for i, e := range entries {
		dash := len(out) + e.indent - len("- ")
		for line := range strings.Lines(texts[i]) {
			out = append(append(out, strings.Repeat(" ", e.indent)...), line...)
		}
		if e.opensItem {
			out[dash] = '-'
		}
	}
	return out
}

// appendEntries lists the entries of a map, and those of the maps inside it, in the order of their lines.
func appendEntries(entries []entry, n *Node, indent int, isItem bool) []entry {
	for i, value := range n.Values {
		e := entry{key: n.Keys[i], value: noValue, indent: indent, opensItem: isItem && i == 0}
		isSimple := !value.isScalar() && len(e.key) <= maxSimpleKey && isPlain(e.key)
		switch {
		case isSimple && value.isBlock():
			entries = appendEntries(append(entries, e), value, indent+2, false)
		case isSimple && value.kind == listKind && len(value.Values) > 0 && !slices.ContainsFunc(value.Values, func(item *Node) bool { return !item.isBlock() }):
			entries = append(entries, e)
			for _, item := range value.Values {
				entries = appendEntries(entries, item, indent+4, true)
			}
		default:
			e.value = value
			entries = append(entries, e)
		}
	}
	return entries
}

func (n *Node) countKeys() int {
	count := len(n.Keys)
	for _, value := range n.Values {
		count += value.countKeys()
	}
	return count
}

func (n *Node) isBlock() bool { return n.kind == mapKind && n.spread && len(n.Keys) > 0 }

// encode returns the YAML of each entry. The new ones go to the encoder together, as one map.
func (r *Repeats) encode(entries []entry) []string {
	for i, e := range entries {
		if entries[i].sum = e.value.checksum(maphash.String(seed, e.key)); !e.value.isScalar() {
			entries[i].sum += uint64(e.indent) // which decides what fits on a line
		}
	}
	texts := make([]string, len(entries))
	var fresh []entry
	isFresh := map[uint64]bool{}
	r.mu.Lock()
	for i, e := range entries {
		if texts[i] = r.texts[e.sum]; texts[i] == "" && !isFresh[e.sum] {
			fresh, isFresh[e.sum] = append(fresh, e), true
		}
	}
	r.mu.Unlock()

	rest := encodeEntries(fresh)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.texts == nil {
		r.texts = map[uint64]string{}
	}
	for _, e := range fresh {
		end := entryLength(rest)
		r.texts[e.sum], rest = rest[:end], rest[end:]
	}
	for i, e := range entries {
		if texts[i] == "" {
			texts[i] = r.texts[e.sum]
		}
	}
	return texts
}

// entryLength returns where the second entry of a map starts. The further lines of
// an entry are indented, or hold the colon after a long key.
func entryLength(text string) int {
	end := 0
	for line := range strings.Lines(text) {
		if end > 0 && line[0] != ' ' && line[0] != ':' {
			break
		}
		end += len(line)
	}
	return end
}

func (n *Node) checksum(sum uint64) uint64 {
	shape := uint64(len(n.Values))<<8 | uint64(n.kind)<<1
	if n.spread {
		shape++
	}
	sum = maphash.Comparable(seed, [3]uint64{sum, shape, maphash.String(seed, n.scalar)})
	for _, key := range n.Keys {
		sum = maphash.Comparable(seed, [2]uint64{sum, maphash.String(seed, key)})
	}
	for _, value := range n.Values {
		sum = value.checksum(sum)
	}
	return sum
}
