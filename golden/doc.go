// Package golden holds the generator's golden tests, on small schemas of no real
// cloud. `go test ./golden -update` rewrites the golden files.
package golden
