package pulumi

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/facetgen/facet/internal/tagsall"
	"github.com/facetgen/facet/runtime/resource"
)

// This file eases the move from a cloud's official Pulumi package.

// withTagsAll repeats the tags, which hold the default ones too, under the name that programs for the
// official packages read. A kind's own property of that name wins.
func withTagsAll(d *resource.Descriptor, outputs resource.Value) resource.Value {
	if !tagsall.InPulumi(d) {
		return outputs
	}
	return outputs.With("tagsAll", outputs.Get("tags"))
}

// warnOfOfficialSettings names each setting that a stack gives only to the official package, such as
// aws:region, since the default provider would quietly act elsewhere.
func (s *server) warnOfOfficialSettings(ctx context.Context, urn string, settings resource.Value) {
	token, name := parseURN(urn)
	own, official := strings.TrimPrefix(token, "pulumi:providers:"), s.registry.Name
	if own == official || name != "default" && !strings.HasPrefix(name, "default_") {
		return
	}
	stack, _, _ := strings.Cut(strings.TrimPrefix(urn, "urn:pulumi:"), "::")
	configured := stackSettings(stack)
	for _, field := range s.configType().Fields {
		key := field.NameIn(resource.Pulumi)
		isSet := regexp.MustCompile(`(?m)^\s+["']?` + regexp.QuoteMeta(official+":"+key) + `["']?:`).Match(configured)
		if isSet && !settings.Get(field.Name).IsSet() {
			s.host.warn(ctx, urn, "The stack sets "+official+":"+key+", which this provider does not read. Set "+own+":"+key+" too.")
		}
	}
}

// stackSettings returns the text of a stack's settings file, or nil. Pulumi tells a provider only its own
// package's keys, but starts it within the project.
func stackSettings(stack string) []byte {
	read := func(dir, stem string) []byte {
		for _, ending := range []string{".yaml", ".yml", ".json"} {
			if text, err := os.ReadFile(filepath.Join(dir, stem+ending)); err == nil {
				return text
			}
		}
		return nil
	}
	for dir, err := os.Getwd(); err == nil; dir = filepath.Dir(dir) {
		if project := read(dir, "Pulumi"); project != nil {
			if elsewhere := regexp.MustCompile(`(?m)^stackConfigDir:\s*["']?([^"'\s]+)`).FindSubmatch(project); elsewhere != nil {
				dir = filepath.Join(dir, string(elsewhere[1]))
			}
			return read(dir, "Pulumi."+stack)
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return nil
}
