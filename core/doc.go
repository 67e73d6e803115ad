// Package core is the root of GZSL Lab's library for generalized zero-shot
// learning. It holds no code: the work is done by the packages below it, which
// use no network and no browser API, and print nothing.
//
// A program usually needs five of them, in this order:
//
//   - [gzsl/core/intake] reads files into a checked dataset, or
//     [gzsl/core/dataset] checks numbers that are in memory already.
//   - [gzsl/core/catalog] lists the methods, and takes a program's own.
//   - [gzsl/core/experiment] chooses settings on validation, trains and tests.
//   - [gzsl/core/model] saves, opens, predicts and takes new classes.
//
// [gzsl/core/method] is the contract that a new method keeps, and
// [gzsl/core/conformance] tests it.
//
// Rows are samples, and rows and classes count from zero. Bad input gives a
// [gzsl/core/fault.Error] with its place and cure. Long calls stop when their
// context is cancelled, and report to its hook ([gzsl/core/progress]). A seed
// fixes the result on a platform, whatever the number of threads.
package core
