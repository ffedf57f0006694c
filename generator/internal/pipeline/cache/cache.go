// Package cache remembers what earlier runs made of each resource, so that an
// unchanged one is not even parsed. It holds checksums of the generated files,
// not the files: those are in the output, where every run verifies them.
//
// The cache can be lost or damaged at any time, and that only costs speed.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
	"github.com/facetgen/facet/internal/diag"
)

// Digest identifies an input.
type Digest = [sha256.Size]byte

// Index is what one job has produced.
type Index struct {
	// Inputs covers all that the results depend on, apart from the resources' own files.
	Inputs    Digest
	Resources map[Digest]*Resource
	// Providers holds the provider-wide files by target.
	Providers map[string]*Unit
	// Checked identifies the last set of resources whose names were found not to clash.
	Checked Digest
	// Claims holds the names that each resource takes, encoded: they are most of
	// the index, and only a run with another set of resources needs them.
	Claims []byte
}

// DecodeClaims returns the claims by resource, or [ErrLost].
func (i *Index) DecodeClaims() (map[Digest]names.Claims, error) {
	claims := map[Digest]names.Claims{}
	if i.Claims != nil && gob.NewDecoder(bytes.NewReader(i.Claims)).Decode(&claims) != nil {
		return nil, ErrLost
	}
	return claims, nil
}

// EncodeClaims keeps the claims of the index's resources.
func (i *Index) EncodeClaims(claims map[Digest]names.Claims) error {
	maps.DeleteFunc(claims, func(digest Digest, _ names.Claims) bool { return i.Resources[digest] == nil })
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(claims)
	i.Claims = data.Bytes()
	return err
}

// Resource is a resource that loaded without errors.
type Resource struct {
	Names       model.Names
	SharedRules []string // the ids of those that it has from provider.yaml
	Diagnostics diag.List
	Units       map[string]*Unit // by target
}

// Unit is what one target made of one resource, or of all their parts.
type Unit struct {
	Files       []File
	Part        Part
	Diagnostics diag.List
	// Parts identifies the parts that provider-wide files were made from.
	Parts Digest
}

// File is a generated file, under the path that its target gave it.
type File struct {
	Path string
	Sum  output.Sum
}

// Part is a target's part. A large one is kept out of the index, and out of memory.
type Part struct {
	Sum     output.Sum
	Data    []byte
	Spilled bool
}

// ErrLost says that a part which the index names is gone or damaged.
var ErrLost = errors.New("the cache has lost a part")

const (
	indexName   = "index"
	maxInline   = 16 << 10
	maxIdle     = 14 * 24 * time.Hour
	storePrefix = "job-"
)

// Store is the cache of one job. A nil Store keeps nothing on disk.
type Store struct{ dir string }

// DefaultDir returns FACET_CACHE, or a folder in the user's cache. It returns "" for no cache.
func DefaultDir() string {
	if dir := os.Getenv("FACET_CACHE"); dir == "off" {
		return ""
	} else if dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "facet")
}

// Open returns the store in dir for the job with that name, or nil when there can be none.
func Open(dir, job string) *Store {
	if dir == "" {
		return nil
	}
	name := sha256.Sum256([]byte(job))
	store := &Store{dir: filepath.Join(dir, storePrefix+hex.EncodeToString(name[:12]))}
	if now := time.Now(); os.Chtimes(store.dir, now, now) == nil {
		return store
	}
	removeIdle(dir)
	if os.MkdirAll(store.dir, 0o700) != nil {
		return nil
	}
	return store
}

// removeIdle runs whenever a store is added, which bounds the cache's growth.
func removeIdle(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if ours, _ := filepath.Match(storePrefix+"????????????????????????", entry.Name()); !ours {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxIdle {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// NewIndex returns an empty index.
func NewIndex(inputs Digest) *Index {
	return &Index{Inputs: inputs, Resources: map[Digest]*Resource{}, Providers: map[string]*Unit{}}
}

// Load returns the last index, or an empty one if that was made from other inputs.
func (s *Store) Load(inputs Digest) *Index {
	if s == nil {
		return NewIndex(inputs)
	}
	data, err := os.ReadFile(filepath.Join(s.dir, indexName))
	end := len(data) - 8
	if err != nil || end < len(inputs) || !bytes.HasPrefix(data, inputs[:]) ||
		binary.BigEndian.Uint64(data[end:]) != uint64(output.SumOf(data[:end])) {
		return NewIndex(inputs)
	}
	index := NewIndex(inputs)
	if index.decode(bytes.NewReader(data[len(inputs):end])) != nil {
		return NewIndex(inputs)
	}
	return index
}

// encode writes each resource as a message of its own, since gob copies a message again and again as it grows.
func (i *Index) encode(to io.Writer) error {
	encoder, head := gob.NewEncoder(to), *i
	head.Resources = nil
	err := encoder.Encode(head)
	for digest, resource := range i.Resources {
		err = errors.Join(err, encoder.Encode(map[Digest]*Resource{digest: resource}))
	}
	return err
}

func (i *Index) decode(from *bytes.Reader) error {
	decoder := gob.NewDecoder(from)
	err := decoder.Decode(i)
	for err == nil && from.Len() > 0 {
		err = decoder.Decode(&i.Resources)
	}
	return err
}

// Save replaces the index, and removes the parts that it does not name.
func (s *Store) Save(index *Index) {
	if s == nil {
		return
	}
	var data bytes.Buffer
	data.Write(index.Inputs[:])
	if index.encode(&data) != nil {
		return
	}
	// A torn write fails this checksum, so the file needs no lock.
	sealed := binary.BigEndian.AppendUint64(data.Bytes(), uint64(output.SumOf(data.Bytes())))
	_ = os.WriteFile(filepath.Join(s.dir, indexName), sealed, 0o600)

	used := map[string]bool{indexName: true}
	for _, resource := range index.Resources {
		for _, unit := range resource.Units {
			used[partName(unit.Part.Sum)] = true
		}
	}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if !used[entry.Name()] {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
}

func partName(sum output.Sum) string { return strconv.FormatUint(uint64(sum), 16) }

// PutPart stores a part. It is safe for concurrent use.
func (s *Store) PutPart(data []byte) Part {
	part := Part{Sum: output.SumOf(data)}
	part.Spilled = s != nil && len(data) > maxInline && os.WriteFile(filepath.Join(s.dir, partName(part.Sum)), data, 0o600) == nil
	if !part.Spilled {
		part.Data = data
	}
	return part
}

// Part returns a part's bytes, or [ErrLost].
func (s *Store) Part(part Part) ([]byte, error) {
	if !part.Spilled {
		return part.Data, nil
	}
	data, err := os.ReadFile(filepath.Join(s.dir, partName(part.Sum)))
	if err != nil || output.SumOf(data) != part.Sum {
		_ = os.Remove(filepath.Join(s.dir, indexName)) // so that the next run starts afresh
		return nil, ErrLost
	}
	return data, nil
}
