// Generate makes the fashion example's features and thumbnails, in the current
// folder, from a folder of Fashion-MNIST files such as Debian's
// dataset-fashion-mnist installs. It takes the first pictures of each class in
// the test file, which is in random order.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"image"
	"image/png"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"

	"gzsl/core/format/safetensors"
)

const (
	side     = 28
	classes  = 10
	perClass = 240
	perLine  = 60 // thumbnails in a line of the sheet
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FOLDER")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// readIDX returns the bytes after the header.
func readIDX(path string, header int) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(unpacked)
	return data[min(header, len(data)):], err
}

func generate(folder string) error {
	pixels, err1 := readIDX(filepath.Join(folder, "t10k-images-idx3-ubyte.gz"), 16)
	labels, err2 := readIDX(filepath.Join(folder, "t10k-labels-idx1-ubyte.gz"), 8)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	sheet := image.NewGray(image.Rect(0, 0, perLine*side, classes*perClass/perLine*side))
	var features []byte
	rows := 0
	for class := range byte(classes) {
		for i := 0; rows < (int(class)+1)*perClass; i++ {
			if labels[i] != class {
				continue
			}
			p := picture(pixels[i*side*side:][:side*side])
			features = append(features, p.features()...)
			for y := range side {
				copy(sheet.Pix[sheet.PixOffset(rows%perLine*side, rows/perLine*side+y):], p[y*side:][:side])
			}
			rows++
		}
	}
	var thumbnails bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&thumbnails, sheet); err != nil {
		return err
	}
	credit := map[string]string{"source": "Fashion-MNIST, Copyright 2017 Zalando SE, MIT licence"}
	file := safetensors.Encode(credit, safetensors.Tensor{Name: "features", Type: "U8", Rows: rows, Cols: len(features) / rows, Data: features})
	return errors.Join(os.WriteFile("fashion.safetensors", file, 0o644), os.WriteFile("fashion.png", thumbnails.Bytes(), 0o644))
}

type picture []byte

func (p picture) at(x, y int) float64 {
	if x < 0 || y < 0 || x >= side || y >= side {
		return 0
	}
	return float64(p[y*side+x]) / 255
}

// features describes each cell of a 7 by 7 grid by its brightness and by the
// strength of its edges in six directions. Square roots keep faint cloth in play.
func (p picture) features() (features []byte) {
	const cell, directions = 4, 6
	for top := 0; top < side; top += cell {
		for left := 0; left < side; left += cell {
			var sums [directions + 1]float64
			for i := range cell * cell {
				x, y := left+i%cell, top+i/cell
				dx, dy := p.at(x+1, y)-p.at(x-1, y), p.at(x, y+1)-p.at(x, y-1)
				bin, between := math.Modf((math.Atan2(dy, dx)/math.Pi + 1) * directions)
				sums[int(bin)%directions] += (1 - between) * math.Hypot(dx, dy)
				sums[(int(bin)+1)%directions] += between * math.Hypot(dx, dy)
				sums[directions] += p.at(x, y)
			}
			for _, sum := range sums {
				features = append(features, byte(math.Round(255*math.Sqrt(min(1, sum/(cell*cell))))))
			}
		}
	}
	return features
}
