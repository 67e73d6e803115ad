package format

import "gzsl/core/fault"

// Limits that hold in every format, far above what a dataset needs.
const (
	MaxArrays    = 4096       // in one file
	MaxRows      = 20_000_000 // of a list, or of a table that is read whole
	MaxTextBytes = 512 << 20  // the stored size of one array or list of text
)

// TooManyArrays is the refusal of a file past MaxArrays.
func TooManyArrays() *fault.Error {
	return fault.New("it holds more than 4,096 arrays").Of(fault.TooLarge).Fix("Save only the dataset's arrays, with all the features in one.")
}

// TooManyRows is the refusal of a list or a table past MaxRows.
func TooManyRows() *fault.Error {
	return fault.New("it has more than 20 million rows").Of(fault.TooLarge).Fix("Use a sample of the rows.")
}

// TooMuchText is the refusal of text past MaxTextBytes.
func TooMuchText() *fault.Error {
	return fault.New("it holds more than 512 MiB of text").Of(fault.TooLarge).Fix("Leave it out, or use numbers for labels and ids.")
}

// MaxUnpacked is the most that so many compressed bytes may unpack to. Features
// compress by 2 to 20, and tables that are mostly zeros by up to about 200; a bomb is near 1,000.
func MaxUnpacked(packed int64) int64 { return max(16<<20, 500*packed) }

// TooExpansive is the refusal of data past MaxUnpacked.
func TooExpansive() *fault.Error {
	return fault.New("it unpacks to more than 500 times its size").Of(fault.TooLarge).Fix("If you trust it, unpack it or save it without compression, and give that.")
}
