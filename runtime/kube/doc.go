// Package kube is the Kubernetes controller for any provider's kinds.
//
// One reconciler serves them all. Each time it looks at an object it takes one
// step of package lifecycle, stores the result in the object's status and asks to
// be called again, so no worker ever waits for the cloud to settle and a restart
// loses nothing.
package kube
