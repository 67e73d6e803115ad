package mat

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash"
	"hash/adler32"
	"io"
	"runtime"

	"github.com/klauspost/compress/flate"

	"gzsl/core/fault"
	"gzsl/core/format"
)

// inflater reads a zlib stream. It is not the library's, so that the checksum
// can be taken on this goroutine while another inflates.
type inflater struct {
	packed   *bufio.Reader
	unpacked io.Reader
	sum      hash.Hash32
	err      error
}

func newInflater(packed *bufio.Reader, overlap bool) (*inflater, error) {
	var header [2]byte
	if _, err := io.ReadFull(packed, header[:]); err != nil {
		return nil, err
	}
	if header[0]&0x0f != 8 || binary.BigEndian.Uint16(header[:])%31 != 0 {
		return nil, fault.Damaged("a variable's compression is not valid")
	}
	z := &inflater{packed: packed, unpacked: format.Inflated{Reader: flate.NewReader(packed)}, sum: adler32.New()}
	if overlap && runtime.GOMAXPROCS(0) > 1 {
		z.unpacked = format.Ahead(z.unpacked)
	}
	return z, nil
}

func (z *inflater) Read(p []byte) (n int, err error) {
	if z.err != nil {
		return 0, z.err
	}
	n, z.err = z.unpacked.Read(p)
	if _, _ = z.sum.Write(p[:n]); errors.Is(z.err, io.EOF) {
		var stored uint32
		if err := binary.Read(z.packed, binary.BigEndian, &stored); err != nil || stored != z.sum.Sum32() {
			z.err = fault.Damaged("a variable's checksum does not match")
		}
	}
	if n > 0 { // a reader that is given all it asked for would drop the error
		return n, nil
	}
	return 0, z.err
}
