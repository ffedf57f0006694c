// Package lifecycle plans, applies, waits for and deletes resources of any cloud.
//
// A [Driver] makes the cloud's calls for one kind of resource. An [Engine] adds all
// that is the same for every kind: diffs, ownership, client tokens, replacement,
// retries, stale reads and deadlines. It is one state machine, which [Engine.Step]
// advances without ever sleeping and [Engine.Run] loops over. [Client] is the
// typed face that generated packages wrap, and a [Registry] hands a provider's
// kinds to facetctl, the controller and the Pulumi provider.
//
// All values are in the schema's canonical form; see package resource.
package lifecycle
