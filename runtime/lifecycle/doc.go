// Package lifecycle is the vocabulary of plans, applies, waits and deletes, for any cloud.
//
// A user of a generated client needs its options, such as [WithTimeout], its [Plan], and the
// causes inside an [Error].
//
// A [Driver] makes the cloud's calls for one kind of resource. One engine adds all that is
// the same for every kind: diffs, ownership, client tokens, replacement, retries, stale reads
// and deadlines. A [Registry] hands a provider's kinds to facetctl, the controller and the
// Pulumi provider.
//
// All values are in the schema's canonical form; see package resource.
package lifecycle
