package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// Registry is a provider's kinds and the way to its cloud. Generated code fills it in.
type Registry struct {
	Name    string // "aws"
	Version string
	// APIVersion is that of manifests: "aws.kubeform.com/v1alpha1".
	APIVersion string
	// Config describes the settings of a connection. It may be nil.
	Config *resource.Object
	Kinds  []Kind
	// Dial turns valid settings into a connection, without calling the cloud. It may be
	// nil when the drivers need nothing.
	Dial func(ctx context.Context, settings resource.Value, opts ConnectOptions) (*Connection, error)
}

// Kind is one kind of resource in a [Registry].
type Kind struct {
	Descriptor *resource.Descriptor
	// NewDriver is nil for a kind without a binding, until [Registry.SetDriver] supplies one.
	NewDriver func(*Connection) (Driver, error)
}

// DriverOf adapts a constructor that takes the cloud's configuration, such as an
// aws.Config, to [Kind.NewDriver].
func DriverOf[Config any, D Driver](build func(Config) D) func(*Connection) (Driver, error) {
	return func(conn *Connection) (Driver, error) {
		config, ok := conn.Config.(Config)
		if !ok {
			return nil, fmt.Errorf("the driver needs a %T, but the connection holds a %T", config, conn.Config)
		}
		return build(config), nil
	}
}

// ConnectOptions limit what a connection may do.
type ConnectOptions struct {
	// NoAmbient forbids all that belongs to the process rather than to the settings: the
	// environment's credentials, profiles, shared files and instance metadata.
	NoAmbient bool
	// NoEndpoint refuses settings that name an endpoint.
	NoEndpoint bool
	// Offline asks for a connection that needs no settings and can make no call. It serves
	// [Engine.Diff] and [FileDiagnoser].
	Offline bool
	// Clock is the engines'. Nil means the system's.
	Clock wait.Clock
}

// ErrForbidden says that settings ask for what the [ConnectOptions] forbid.
var ErrForbidden = errors.New("not allowed")

// Connection is what the drivers of one [Session] share.
type Connection struct {
	// Config is the cloud's own configuration: an aws.Config, say.
	Config any
	// DefaultTags go on every resource that has tags.
	DefaultTags map[string]string
	// Settings are those that the connection was made from, and any that Dial found itself.
	Settings resource.Value

	shared sync.Map
}

// Shared returns the connection's one value of type T, such as a rate limiter for
// several kinds, and builds it on first use.
func Shared[T any](conn *Connection, build func() T) T {
	stored, _ := conn.shared.LoadOrStore((*T)(nil), sync.OnceValue(build))
	once, _ := stored.(func() T)
	return once()
}

// Kind returns the kind with this kind name (in any case), schema name or Pulumi token, or nil.
func (r *Registry) Kind(name string) *Kind {
	for i := range r.Kinds {
		if d := r.Kinds[i].Descriptor; strings.EqualFold(d.Kind, name) || d.Name == name || d.Token == name {
			return &r.Kinds[i]
		}
	}
	return nil
}

// SetDriver supplies a kind's driver. Call it before [Registry.Connect].
func (r *Registry) SetDriver(name string, build func(*Connection) (Driver, error)) error {
	kind := r.Kind(name)
	if kind == nil {
		return r.unknownKind(name)
	}
	kind.NewDriver = build
	return nil
}

func (r *Registry) unknownKind(name string) error {
	return fmt.Errorf("provider %s has no kind %q", r.Name, name)
}

// Connect checks canonical settings, which may be unset, and opens a session. It does not call the cloud.
func (r *Registry) Connect(ctx context.Context, settings resource.Value, opts ConnectOptions) (*Session, error) {
	if !settings.IsSet() {
		settings = resource.Map(nil)
	}
	if r.Config != nil && !opts.Offline {
		if violations := r.Config.Validate(settings); len(violations) > 0 {
			return nil, &resource.ValidationError{Resource: r.Name + " settings", Violations: violations}
		}
		settings = r.Config.Normalize(settings)
	}
	conn := &Connection{}
	if r.Dial != nil {
		var err error
		if conn, err = r.Dial(ctx, settings, opts); err != nil {
			return nil, err
		}
	}
	if !conn.Settings.IsSet() {
		conn.Settings = settings
	}
	return &Session{registry: r, conn: conn, clock: opts.Clock, engines: map[*Kind]*Engine{}}, nil
}

// Session is one identity's way to the cloud. It has one engine for each kind, so all of
// its users share batches and rate limits. It is safe for concurrent use and needs no closing.
type Session struct {
	registry *Registry
	conn     *Connection
	clock    wait.Clock

	mu      sync.Mutex
	engines map[*Kind]*Engine
}

// Settings returns the settings in force, such as a region that came from a profile.
func (s *Session) Settings() resource.Value { return s.conn.Settings }

// Engine returns the engine of a kind, named as for [Registry.Kind].
func (s *Session) Engine(name string) (*Engine, error) {
	kind := s.registry.Kind(name)
	if kind == nil {
		return nil, s.registry.unknownKind(name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if engine := s.engines[kind]; engine != nil {
		return engine, nil
	}
	if kind.NewDriver == nil {
		return nil, fmt.Errorf("%s has no driver; bind it with `api` in its schema, or call Registry.SetDriver: %w",
			kind.Descriptor.Kind, errors.ErrUnsupported)
	}
	driver, err := kind.NewDriver(s.conn)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", kind.Descriptor.Kind, err)
	}
	s.engines[kind] = NewEngine(kind.Descriptor, driver, EngineOptions{Clock: s.clock, DefaultTags: s.conn.DefaultTags})
	return s.engines[kind], nil
}
