package format

import (
	"errors"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"gzsl/core/fault"
)

// Inflated puts a decompressor's errors into a user's words.
type Inflated struct{ io.Reader }

func (r Inflated) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, InflateError(err)
}

// InflateError puts one such error into a user's words.
func InflateError(err error) error {
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt {
		return fault.Damaged("its compressed data is corrupt")
	}
	for _, known := range []error{gzip.ErrChecksum, gzip.ErrHeader, zip.ErrChecksum, zip.ErrFormat, zip.ErrAlgorithm} {
		if errors.Is(err, known) {
			return fault.Damaged(err.Error())
		}
	}
	return err
}
