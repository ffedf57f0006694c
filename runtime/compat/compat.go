// Package compat says which generated code this runtime can serve.
//
// Each generated package compares its own revision with these two constants, and
// fails to compile, with a message that names the cause, when it lies outside them.
package compat

// The revisions of generated code that the runtime supports. Newest rises when the
// generator starts to use something new in the runtime, and Oldest when the runtime
// drops something that older code used.
const (
	Oldest = 1
	Newest = 1
)
