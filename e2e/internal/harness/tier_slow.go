//go:build slow

package harness

// Slow is set by the build tag slow, with which `make e2e-all` runs.
const Slow = true
