// Package format is what the file readers share: a [File], the [Kind] that its
// first bytes reveal, and a named [Array] that is read only when asked.
//
// Each format has a package below this one, which turns bytes into arrays and
// back and knows nothing of zero-shot learning. Readers check declared sizes
// against the file's length before allocating, and never execute anything.
package format
