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

func plainMAT(variables ...mat.Variable) []byte {
	var out bytes.Buffer
	_ = mat.Write(&out, variables...)
	return out.Bytes()
}

// lyingMAT claims a large matrix, and holds one number.
func lyingMAT() []byte {
	file := plainMAT(mat.Columns("features", matrix.New[float32](1, 1)))
	for at, value := range map[int]uint32{132: 4_000_000_056, 160: 1000, 164: 1_000_000, 188: 4_000_000_000} {
		binary.LittleEndian.PutUint32(file[at:], value)
	}
	return file
}

// packedMAT compresses a file's one variable.
func packedMAT(file []byte) []byte {
	var packed bytes.Buffer
	w := testkit.Must(zlib.NewWriterLevel(&packed, zlib.BestCompression))
	testkit.Must(w.Write(file[128:]))
	_ = w.Close()
	return slices.Concat(file[:128], format.LittleEndian([]uint32{15, uint32(packed.Len())}), packed.Bytes())
}

func npyHeader(shape string) []byte {
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%s), }\n", shape)
	return append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
}

func safetensorsHeader(header string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
}

// workbook has one sheet of these rows, and one shared string.
func workbook(rows, shared string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	const relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	for _, part := range [][2]string{
		{"_rels/.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="b" Type="` + relationships + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="s" Target="worksheets/sheet1.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relationships + `"><sheets><sheet name="Sheet1" sheetId="1" r:id="s"/></sheets></workbook>`},
		{"xl/worksheets/sheet1.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"},
		{"xl/sharedStrings.xml", `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>` + shared + "</t></si></sst>"},
	} {
		testkit.Must(testkit.Must(w.Create(part[0])).Write([]byte(part[1])))
	}
	_ = w.Close()
	return out.Bytes()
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
		"features.mat: ends early":             lyingMAT(),
		"features.mat: damaged":                packedMAT(lyingMAT()),
		"features.safetensors: ends early":     safetensorsHeader(tensor),
		"features.safetensors: too long":       append(binary.LittleEndian.AppendUint64(nil, 1<<31), tensor...),
		"features.gz: 500 times":               gzipped(bytes.Repeat(gzipped(digits[:1<<16]), 1000)),
		"features.mat: 500 times":              packedMAT(plainMAT(mat.Columns("features", matrix.New[float32](5000, 1000)))),
		"features.mat: longer than":            plainMAT(mat.Columns("features", matrix.Identity[float32](2)), mat.Strings("labels", []string{string(digits)})),
		"features.safetensors: 4,096 arrays":   safetensorsHeader(`{"__metadata__":{` + strings.Repeat(`"a":"",`, 1_000_000)),
		"features.safetensors: not valid":      safetensorsHeader(`{"features":{"dtype":"F32","shape":[` + strings.Repeat("0,", 1_000_000) + "0]}}"),
		"features.xlsx: 10 million cells":      workbook(strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 700), ""),
		"features.xlsx: 500 times":             workbook("<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 2000)+"</row>", string(digits[:30000])),
		"features.csv: columns hold text":      []byte(strings.Repeat(strings.Repeat("label,", 2000)+"\n", 3)),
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
		if testkit.Refused(t, err, fact); after.TotalAlloc-before.TotalAlloc > 200<<20 && fact != "10 million cells" { // those are garbage, a row at a time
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
