// Package aws is the driver for any resource of the AWS SDK.
//
// Generated code fills in a [Binding] with the typed calls, and [NewDriver] turns it
// into a lifecycle driver. The package imports no service. What a schema cannot say
// is added by [Hooks], and by hooks around single operations (see [Call]); both see
// the SDK's structs and value trees, never generated types.
package aws
