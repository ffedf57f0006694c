// Package resource is the seam between generated code and the runtime: a static
// [Descriptor] per resource, and a neutral [Value] tree for its data.
//
// The lifecycle, the controller, the Pulumi provider and facetctl see nothing
// else of a resource. The package imports only the standard library, so the
// generator runs the same validation as everything that it generates.
package resource
