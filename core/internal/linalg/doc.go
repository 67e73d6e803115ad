// Package linalg holds the vector kernels, matrix products and factorisations.
// It is the only package that knows about SIMD and CPUs.
//
// With GOEXPERIMENT=simd the products are packed and threaded over a
// micro-kernel, which is assembly on amd64 and wasm and portable elsewhere, and
// gonum's LAPACK is pointed at them. Without it, everything
// runs on gonum's own kernels. Either way a result does not depend on the number
// of threads: every element is summed in one fixed order.
//
// Wrong shapes are a programmer's mistake, and panic.
package linalg

//go:generate go run widen.go -- tile32.go vector32.go
