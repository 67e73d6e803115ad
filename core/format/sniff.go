package format

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strings"
	"sync"

	"gzsl/core/fault"
)

// Kind is a family of files that we read.
type Kind int

// The kinds that Sniff tells apart. An .npz or .xlsx file is a Zip.
const (
	Text Kind = iota
	MAT
	NPY
	Safetensors
	Zip
	Gzip
)

// Sniff tells a file's kind from its first bytes. For anything else that it
// recognises, the error names the format and says how to convert it.
func Sniff(f File) (Kind, error) {
	head, err := f.Head(1024)
	if err != nil {
		return 0, err
	}
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	markup := strings.ToLower(strings.TrimLeft(string(head), "\ufeff \t\r\n"))
	switch {
	case len(head) == 0:
		return 0, fault.New("the file is empty").Fix("Download or save it again.")
	case starts("MATLAB 7.3"):
		return 0, unsupported("a MAT v7.3 (HDF5) file", "In MATLAB, convert it with: s = load('FILE.mat'); save('v7.mat', '-struct', 's', '-v7')")
	case starts("MATLAB "):
		return MAT, nil
	case starts("\x93NUMPY"):
		return NPY, nil
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return Zip, nil
	case starts("\x1f\x8b\x08"):
		return Gzip, nil
	case len(head) > 9 && head[8] == '{' && binary.LittleEndian.Uint64(head) < 1<<32:
		return Safetensors, nil
	case starts("\x89HDF\r\n"):
		return 0, unsupported("an HDF5 file", inPython+`f = h5py.File("FILE.h5"); numpy.savez("data.npz", **{k: v.asstr()[()].astype(str) if v.dtype == object else v[()] for k, v in f.items()})`)
	case starts("PAR1"):
		return 0, unsupported("a Parquet file", inPython+`pandas.read_parquet("FILE.parquet").map(lambda v: v.tolist() if hasattr(v, "tolist") else v).to_csv("data.csv", index=False)`)
	case starts("\x80\x02\x8a\x0a\x6c\xfc"):
		return 0, Torch()
	case len(head) > 2 && head[0] == 0x80 && head[1] >= 2 && head[1] <= 5:
		return 0, pickle(head)
	case starts("\xd0\xcf\x11\xe0"):
		return 0, unsupported("an old Excel (.xls) or password-protected workbook", "Save it as .xlsx without a password, or as CSV UTF-8.")
	case otherArchive(head) != "":
		return 0, unsupported(otherArchive(head)+" archive", "Unpack it and give the files inside, or use zip or gzip.")
	case startsJSON().MatchString(markup):
		return 0, unsupported("JSON", inPython+`pandas.read_json("FILE.json", orient="index").to_csv("table.csv"), or with lines=True in place of orient for a record on each line`)
	case starts("version https://git-lfs"):
		return 0, fault.New("this is a Git LFS pointer, not the data").Fix("Run git lfs pull in the repository that it came from.")
	case strings.HasPrefix(markup, "<!doctype html"), strings.HasPrefix(markup, "<html"):
		return 0, fault.New("this is a saved web page, not a MAT or other data file").Fix("Open the link in a browser and use the page's download button.")
	case starts("# Created by Octave"), starts("Octave-1-"):
		return 0, unsupported("Octave's own text or binary format", "In Octave, save it again with: save -v7 FILE.mat")
	case bytes.IndexByte(head, 0) >= 0 && !starts("\xff\xfe") && !starts("\xfe\xff"):
		return 0, fault.New("this is not a kind of file that can be read").Of(fault.Unsupported).
			Fix("Use MAT v5, .npy, .npz, safetensors, .xlsx, or a table saved as CSV UTF-8.")
	}
	return Text, nil
}

var startsJSON = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\[\s*)?\{\s*"|^\[\s*"`) })

// otherArchive names a kind of archive that is not read, or nothing.
func otherArchive(head []byte) string {
	for _, a := range []struct {
		name, magic string
		offset      int
	}{{"a bzip2", "1AY&SY", 4}, {"an xz", "\xfd7zXZ", 0}, {"a Zstandard", "\x28\xb5\x2f\xfd", 0}, {"a 7z", "7z\xbc\xaf", 0}, {"a RAR", "Rar!\x1a", 0}, {"a tar", "ustar\x00", 257}, {"a tar", "ustar  \x00", 257}} {
		if bytes.HasPrefix(head[min(a.offset, len(head)):], []byte(a.magic)) {
			return a.name
		}
	}
	return ""
}

const inPython = "In Python, convert it with: "

func unsupported(what, cure string) error {
	return fault.New("this is " + what + ", which is not read").Of(fault.Unsupported).Fix(cure)
}

// Torch is the refusal of a file that torch.save wrote.
func Torch() error {
	return unsupported("a PyTorch file", inPython+`d = torch.load("FILE.pt"); numpy.savez("data.npz", **(d if isinstance(d, dict) else {"features": d}))`)
}

func pickle(head []byte) error {
	if bytes.Contains(head, []byte("pandas")) {
		return unsupported("a pickled pandas object", inPython+`pandas.read_pickle("FILE.pkl").to_csv("data.csv", index=False)`)
	}
	return unsupported("a Python pickle", inPython+`numpy.savez("data.npz", **pickle.load(open("FILE.pkl", "rb")))`)
}
