// Package intake turns a set of files into a checked dataset, and says what it guessed.
//
// [Open] lists the arrays, tables and columns in the files, reading only their
// headers. [Files.Dataset] gives each a role, by its name or else its shape,
// settles orientation and base, joins classes by name and makes the split.
// Every such decision is reported and can be overridden; where the files allow
// two readings, it asks instead.
package intake
