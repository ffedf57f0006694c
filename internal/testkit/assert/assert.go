// Package assert holds the comparisons that tests share. A test goes on after one has failed.
package assert

import (
	"strings"
	"testing"
)

// Equal fails the test unless got, which is described by what, is want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// Contains fails the test for each fragment that the text lacks.
func Contains(t testing.TB, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("no %q in:\n%.4000s", fragment, text)
		}
	}
}

// ErrorContains fails the test unless there is an error whose message has the fragment.
func ErrorContains(t testing.TB, err error, fragment string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), fragment) {
		t.Errorf("got the error %v, want one with %q", err, fragment)
	}
}
