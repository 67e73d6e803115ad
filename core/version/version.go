// Package version says which release and build this is.
package version

// Release is the product's version.
const Release = "0.1.0"

// build is a checksum of the sources, which the Makefile sets with -X.
var build = "unknown"

// Build tells programs apart whose sources differ. A page and its worker must
// have the same, and a cached run is reused only by the build that made it.
func Build() string { return build }

// String is the release with its build.
func String() string { return Release + "+" + build }
