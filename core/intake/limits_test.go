package intake_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zlib"

	"gzsl/core/format"
	"gzsl/core/format/mat"
	"gzsl/core/intake"
	"gzsl/core/matrix"
	"gzsl/core/survey"
	"gzsl/core/testkit"
)

func zipped(name string, contents []byte, times int) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	member := testkit.Must(w.Create(name))
	for range times {
		testkit.Must(member.Write(contents))
	}
	_ = w.Close()
	return out.Bytes()
}

func gzipped(contents []byte) []byte {
	var out bytes.Buffer
	w := testkit.Must(gzip.NewWriterLevel(&out, gzip.BestCompression))
	testkit.Must(w.Write(contents))
	_ = w.Close()
	return out.Bytes()
}

// lyingMAT claims a large matrix, and holds one number.
func lyingMAT(compressed bool) []byte {
	var out bytes.Buffer
	_ = mat.Write(&out, mat.Columns("features", matrix.New[float32](1, 1)))
	file := out.Bytes()
	for at, value := range map[int]uint32{132: 4_000_000_056, 160: 1000, 164: 1_000_000, 188: 4_000_000_000} {
		binary.LittleEndian.PutUint32(file[at:], value)
	}
	if !compressed {
		return file
	}
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	testkit.Must(w.Write(file[128:]))
	_ = w.Close()
	return slices.Concat(file[:128], format.LittleEndian([]uint32{15, uint32(packed.Len())}), packed.Bytes())
}

func npyHeader(shape string) []byte {
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%s), }\n", shape)
	return append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
}

func oversized() map[string][]byte {
	_, attributes := plainTables()
	digits, tensor := bytes.Repeat([]byte("0"), 1<<20), `{"features":{"dtype":"F32","shape":[1000000,1000],"data_offsets":[0,4000000000]}}`
	return map[string][]byte{
		"features.zip: 500 times":              zipped("features.csv", digits, 200),
		"features.csv.gz: 500 times":           bytes.Repeat(gzipped(digits), 4000),
		"features.zip: nested":                 zipped("a.zip", zipped("b.zip", zipped("c.zip", zipped("d.csv", []byte(attributes), 1), 1), 1), 1),
		"features.npy: ends early":             npyHeader("1000000, 1000"),
		"features.npy: impossible":             npyHeader("99999999999999999999, 99999999999"),
		"features.mat: ends early":             lyingMAT(false),
		"features.mat: damaged":                lyingMAT(true),
		"features.safetensors: ends early":     append(binary.LittleEndian.AppendUint64(nil, uint64(len(tensor))), tensor...),
		"features.safetensors: too long":       append(binary.LittleEndian.AppendUint64(nil, 1<<31), tensor...),
		"features.csv: longer than 16 MiB":     bytes.Repeat(digits, 17),
		"features.csv: the limit is 16384":     []byte(strings.Repeat("otter"+strings.Repeat(",0.5", 20000)+"\n", 3)),
		"features.csv: more than 65,536 cells": []byte(strings.Repeat("otter"+strings.Repeat(",1", 3_000_000)+"\n", 3)),
	}
}

func TestOversizedFilesAreRefusedBeforeTheyAreRead(t *testing.T) {
	_, attributes := plainTables()
	for name, contents := range oversized() {
		file, fact, _ := strings.Cut(name, ": ")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := read(t, survey.Options{}, format.Bytes(file, contents), text("attributes.csv", attributes))
		runtime.ReadMemStats(&after)
		if testkit.Refused(t, err, fact); after.TotalAlloc-before.TotalAlloc > 200<<20 {
			t.Errorf("%s: %d MiB were allocated", name, (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	}
}

func TestDataPastTheMemoryLimitPointsToTheCLI(t *testing.T) {
	for _, name := range []string{"csv-plain", "mat-xlsa17"} {
		files := testkit.Must(intake.Open(t.Context(), fixture(name)))
		files.MemoryLimit = 1 << 20
		_, _, err := files.Dataset(t.Context(), survey.Options{})
		testkit.Refused(t, err, "memory", "command line")
	}
}

func TestEveryCutAndFlipIsNoticed(t *testing.T) {
	for _, name := range []string{"mat-xlsa17/res101.mat", "npz-compressed-masks/dataset.npz", "csv-gzip/features.csv.gz"} {
		files := fixture(strings.Split(name, "/")[0])
		at := slices.IndexFunc(files, func(f format.File) bool { return f.Name == name })
		whole := testkit.Must(files[at].Head(int(files[at].Size)))
		want, _, _ := read(t, survey.Options{}, files...)
		for position := 1; position < len(whole); position += 17 {
			flipped := slices.Clone(whole)
			flipped[position] ^= 0x10
			for _, contents := range [][]byte{whole[:position], flipped} {
				files[at] = format.Bytes(name, contents)
				if d, _, err := read(t, survey.Options{}, files...); err != nil {
					testkit.Refused(t, err)
				} else if d.Summary.Whole != want.Summary.Whole {
					t.Fatalf("%s, harmed at byte %d, gives other data", name, position)
				}
			}
		}
	}
}
