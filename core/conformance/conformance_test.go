package conformance_test

import (
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/conformance"
)

func TestEveryMethod(t *testing.T) {
	var names []string
	if testing.Short() {
		names = []string{"prototypes", "eszsl"}
	}
	conformance.Run(t, catalog.Standard(), names...)
}

// The method of docs/library.md is written with nothing that another module cannot import.
func TestAMethodFromOutside(t *testing.T) {
	conformance.Run(t, catalog.Standard().With(RidgeDefinition()), "ridge")
}
