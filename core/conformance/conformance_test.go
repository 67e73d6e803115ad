package conformance_test

import (
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/conformance"
)

func TestEveryMethod(t *testing.T) { conformance.Run(t, catalog.Standard()) }
