package model_test

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/format"
	"gzsl/core/format/safetensors"
	"gzsl/core/matrix"
	"gzsl/core/model"
	"gzsl/core/report"
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

// contents is a file taken apart.
type contents struct {
	metadata map[string]string
	values   setting.Values
	tensors  map[string]matrix.F32
}

func unpack(t *testing.T, file []byte) contents {
	t.Helper()
	opened := testkit.Must(safetensors.Open(format.Bytes("", file)))
	c := contents{metadata: opened.Metadata, tensors: map[string]matrix.F32{}}
	testkit.Check(t, json.Unmarshal([]byte(c.metadata["values"]), &c.values))
	for _, a := range opened.Tensors {
		c.tensors[a.Name] = testkit.Must(format.Read[float32](t.Context(), a))
	}
	return c
}

// lie returns the file with a change, and a checksum that hides it.
func (c contents) lie(change func(contents)) []byte {
	c = contents{maps.Clone(c.metadata), maps.Clone(c.values), maps.Clone(c.tensors)}
	change(c)
	c.metadata["values"] = string(testkit.Must(json.Marshal(c.values)))
	var tensors []safetensors.Tensor
	for name, m := range c.tensors {
		tensors = append(tensors, safetensors.Matrix(name, m))
	}
	return model.Seal(safetensors.Encode(c.metadata, tensors...))
}

// useModel puts a file to every use. Each must succeed, or refuse with a cure.
func useModel(t *testing.T, file []byte) {
	t.Helper()
	m, err := open(t, file)
	if err == nil {
		report.Card(m.Card()).Text()
		err = predictZeros(t, m)
	}
	if err == nil {
		if m, err = m.WithClasses(unicorn()); err == nil {
			err = predictZeros(t, m)
		}
	}
	if err != nil {
		testkit.Refused(t, err)
	}
}

func predictZeros(t *testing.T, m *model.Model) error {
	t.Helper()
	p, err := m.Predictor(t.Context())
	if err != nil {
		return err
	}
	rows := matrix.New[float32](2, m.Dataset.Features)
	rows.Data[0] = 1
	predictions, err := p.Predict(rows, 2)
	for _, p := range predictions {
		if !(p.Probability >= 0 && p.Probability <= 1) {
			t.Fatalf("the probability is %g", p.Probability)
		}
	}
	return err
}

func TestEveryCutAndFlipIsRefused(t *testing.T) {
	file := models()["eszsl"].Encode()
	for at := range file {
		flipped := slices.Clone(file)
		flipped[at] ^= 1 << (at % 8)
		for _, harmed := range [][]byte{file[:at], flipped} {
			_, err := open(t, harmed)
			testkit.Refused(t, err, "model.gzsl")
		}
	}
	_, err := open(t, append(file, 0))
	testkit.Refused(t, err, "checksum")
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	c := unpack(t, models()["eszsl"].Encode())
	with := func(key, text string) []byte { return c.lie(func(c contents) { c.metadata[key] = text }) }
	for fact, file := range map[string][]byte{
		"format version 2":          with("format_version", "2"),
		"no format version":         with("format_version", "one"),
		`"telepathy", is not known`: with("method", "telepathy"),
		"its penalty":               with("penalty", "high"),
		"do not agree":              with("trained", "[0]"),
		"not a GZSL Lab model":      embedding().Encode(),
		"gzsl train wrote":          []byte("id,label\n"),
		"not finite":                c.lie(func(c contents) { c.tensors["weights.lift"] = matrix.Of(1, 1, []float32{float32(math.NaN())}) }),
	} {
		_, err := open(t, file)
		testkit.Refused(t, err, fact)
	}
	_, err := model.OpenEmbedding(t.Context(), format.Bytes("model.gzsl", models()["eszsl"].Encode()))
	testkit.Refused(t, err, "not a GZSL Lab embedding")
}

func TestAFileThatEndsEarlyIsStillKnownForAModel(t *testing.T) {
	file := models()["eszsl"].Encode()
	if cut := format.Bytes("", file[:len(file)-1]); !model.Is(cut) || model.IsEmbedding(cut) || model.Is(format.Bytes("", embedding().Encode())) {
		t.Error("models and embeddings are not told apart")
	}
}

func TestWeightsThatLieNeverPanic(t *testing.T) {
	for name, m := range models() {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && name != catalog.Default {
				t.Skip("-short")
			}
			c := unpack(t, m.Encode())
			for key, tensor := range c.tensors {
				useModel(t, c.lie(func(c contents) { delete(c.tensors, key) }))
				rows, cols := tensor.Rows, tensor.Cols
				for _, other := range []matrix.F32{
					tensor.Transpose(), matrix.New[float32](rows, cols), matrix.New[float32](rows+1, cols), matrix.New[float32](rows, cols+1),
					matrix.Of(rows, cols, slices.Repeat([]float32{-1}, rows*cols)), matrix.Of(rows, cols, slices.Repeat([]float32{3e38}, rows*cols)),
				} {
					useModel(t, c.lie(func(c contents) { c.tensors[key] = other }))
				}
			}
			for key := range c.values {
				for _, other := range append(setting.Numbers(-1, 0, 1e-320, 2.5, 1e300), setting.Word("cdl")) {
					useModel(t, c.lie(func(c contents) { c.values[key] = other }))
				}
			}
			for key := range c.metadata {
				for _, other := range []string{"null", "{}", "[]", "-1", "1e-320", "1e308"} {
					useModel(t, c.lie(func(c contents) { c.metadata[key] = other }))
				}
			}
		})
	}
}

// fuzzSealed varies the header and the tensors of files, and keeps the length
// and the checksum right, so that the changes reach what lies behind those.
func fuzzSealed(f *testing.F, use func(*testing.T, []byte), seeds ...[]byte) {
	f.Helper()
	for _, file := range seeds {
		end := 8 + binary.LittleEndian.Uint64(file)
		f.Add(strings.TrimSpace(string(file[8:end])), file[end:])
	}
	f.Fuzz(func(t *testing.T, header string, tensors []byte) {
		use(t, model.Seal(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), tensors)))
	})
}

func FuzzModelFile(f *testing.F) {
	var seeds [][]byte
	for _, name := range slices.Sorted(maps.Keys(models())) {
		seeds = append(seeds, models()[name].Encode())
	}
	fuzzSealed(f, useModel, seeds...)
}

func FuzzEmbeddingFile(f *testing.F) {
	fuzzSealed(f, func(t *testing.T, file []byte) {
		t.Helper()
		e, err := model.OpenEmbedding(t.Context(), format.Bytes("pairs.gzsl", file))
		if err == nil {
			err = e.CheckFor(tiny())
		}
		if err != nil {
			testkit.Refused(t, err)
		} else if embedded := e.Branch.Apply(tiny().Features); embedded.Cols != e.Size {
			t.Errorf("it gives %d features, and says %d", embedded.Cols, e.Size)
		}
	}, embedding().Encode())
}
