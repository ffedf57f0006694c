package terraform

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/facetgen/facet/internal/tfshape"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Main serves a registry's kinds as the provider with a name, such as "facetaws", and a source
// address, such as "facetgen/facetaws". It returns the process's exit status.
func Main(name, source string, registry *lifecycle.Registry) int {
	if err := serve(source, newProvider(name, registry)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

type provider struct {
	unsupported
	registry *lifecycle.Registry
	settings []*tfshape.Member
	// kinds makes each kind's shape at its first use, since a provider may have thousands.
	kinds map[string]func() *kind
	// session is nil until the provider is configured with settings that are all known.
	session atomic.Pointer[engine.Session]
	// deleted holds the private data of each resource that this run has deleted, by [deletion], for a successor of its name.
	deleted  sync.Map
	unpaired unpaired
	// running ends when Terraform stops the provider.
	running context.Context
	stop    context.CancelFunc
}

func newProvider(name string, registry *lifecycle.Registry) *provider {
	p := &provider{registry: registry, settings: tfshape.OfSettings(registry.Config), kinds: map[string]func() *kind{}}
	p.running, p.stop = context.WithCancel(context.Background())
	for _, k := range registry.Kinds {
		p.kinds[name+"_"+tfshape.TypeName(k.Descriptor)] = sync.OnceValue(func() *kind { return newKind(k.Descriptor) })
	}
	return p
}

func (p *provider) kind(typeName string) (*kind, error) {
	if build := p.kinds[typeName]; build != nil {
		return build(), nil
	}
	return nil, fmt.Errorf("this provider has no type %s", typeName)
}

var errNotConfigured = errors.New("the provider's settings are not known yet")

func (p *provider) engineOf(k *kind) (*engine.Engine, error) {
	session := p.session.Load()
	if session == nil {
		return nil, errNotConfigured
	}
	return session.Engine(k.Kind)
}

// interruptible returns a context that an interrupt ends too.
func (p *provider) interruptible(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(p.running, cancel)
	return ctx, func() {
		forget()
		cancel()
	}
}

func (p *provider) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	p.stop()
	return &tfprotov6.StopProviderResponse{}, nil
}

var capabilities = &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true, MoveResourceState: true, PlanDestroy: true}

func (p *provider) GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	resp := &tfprotov6.GetMetadataResponse{ServerCapabilities: capabilities}
	for _, name := range slices.Sorted(maps.Keys(p.kinds)) {
		resp.Resources = append(resp.Resources, tfprotov6.ResourceMetadata{TypeName: name})
		resp.DataSources = append(resp.DataSources, tfprotov6.DataSourceMetadata{TypeName: name})
	}
	return resp, nil
}

func (p *provider) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp := &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities: capabilities, Provider: p.schema(),
		ResourceSchemas: map[string]*tfprotov6.Schema{}, DataSourceSchemas: map[string]*tfprotov6.Schema{},
	}
	for name, build := range p.kinds {
		resp.ResourceSchemas[name], resp.DataSourceSchemas[name] = build().schema, build().dataSchema()
	}
	return resp, nil
}

func (p *provider) schema() *tfprotov6.Schema {
	return &tfprotov6.Schema{Block: blockOf(p.settings, false)}
}

func (p *provider) readSettings(config *tfprotov6.DynamicValue) (resource.Value, report) {
	var r report
	written, err := unpack(config, p.schema().ValueType())
	if r.fail(err) {
		return resource.Value{}, r
	}
	settings := r.decode(p.settings, written)
	if p.registry.Config != nil {
		r.check(p.registry.Config, p.settings, settings)
	}
	return settings, r
}

func (p *provider) ValidateProviderConfig(_ context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	_, r := p.readSettings(req.Config)
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config, Diagnostics: r}, nil
}

func (p *provider) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	settings, r := p.readSettings(req.Config)
	if !r.failed() && !settings.HasUnknown() {
		session, err := engine.Connect(context.WithoutCancel(ctx), p.registry, settings, lifecycle.ConnectOptions{})
		if !r.fail(err) {
			p.session.Store(session)
		}
	}
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: r}, nil
}
