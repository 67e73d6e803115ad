//go:build goexperiment.simd

package linalg

import (
	"fmt"
	"simd"
	"sync"
	"unsafe"

	"gzsl/core/matrix"
)

const (
	maxLanes = 64 // no vector holds more elements than this

	// A block of b, blockDepth by blockBytes, stays in the second-level cache
	// while every strip of a, which stays in the first, passes over it.
	blockDepth = 256
	blockBytes = 1536

	// A transposed a is gathered this many rows at a time: whole cache lines and whole tiles.
	bandRows = 48

	// Below this many multiplications, waking a thread costs more than it saves.
	threadedWork = 1 << 22
)

// Kernels names the code path in use.
func Kernels() string {
	if simd.Emulated() {
		return "simd, emulated"
	}
	return fmt.Sprintf("simd, %d-bit", simd.VectorBitSize())
}

func vectorBytes() int { return simd.VectorBitSize() / 8 }

// microKernel adds to a tile of c, tileRows by tileVectors, the product of some rows of a and a
// packed panel b. Those rows are aStride bytes apart, and the elements of each are aStep bytes apart.
type microKernel func(depth int, a unsafe.Pointer, aStride, aStep int, b, c unsafe.Pointer, cStride int)

// tiles are the micro-kernels for this CPU, and the bytes in one of their vectors.
type tiles struct {
	single, double microKernel
	vectorBytes    int
}

var tiling = sync.OnceValue(chooseTiles)

// workspace is one task's scratch memory. It is float64 for the alignment.
type workspace struct {
	panels [(blockDepth*blockBytes + 2*maxLanes*8 + cacheLine) / 8]float64
	band   [bandRows * blockDepth]float64
	edge   [tileRows * tileVectors * maxLanes]float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// scratch views part of a workspace as a matrix.
func scratch[T matrix.Float](memory []float64, rows, cols int) matrix.Dense[T] {
	elements := len(memory) * 8 / int(unsafe.Sizeof(T(0)))
	return matrix.Of(rows, cols, unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), elements))
}

// packedProduct is one c += alpha·a·b.
type packedProduct[T matrix.Float] struct {
	c     matrix.Dense[T]
	alpha T
	a, b  Operand[T]
	upper bool // touch only the upper triangle of c
}

func addProduct[T matrix.Float](c matrix.Dense[T], alpha T, a, b Operand[T], threads int) {
	packedProduct[T]{c: c, alpha: alpha, a: a, b: b}.run(threads)
}

func addGram[T matrix.Float](c matrix.Dense[T], alpha T, a Operand[T]) {
	packedProduct[T]{c: c, alpha: alpha, a: a.flip(), b: a, upper: true}.run(Threads())
}

func tileCols[T matrix.Float]() int {
	return tileVectors * tiling().vectorBytes / int(unsafe.Sizeof(T(0)))
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

// run cuts c into blocks, and computes each as a task of its own.
func (p packedProduct[T]) run(threads int) {
	_, depth := p.a.shape()
	panels := ceilDiv(p.c.Cols, tileCols[T]())
	across := ceilDiv(panels, max(1, blockBytes/(tileVectors*tiling().vectorBytes)))
	threads = min(threads, 1+p.c.Rows*p.c.Cols*depth/threadedWork)
	down := 1
	if threads > 1 && p.c.Rows < p.c.Cols || p.upper && threads > 1 {
		across = min(panels, ceilDiv(across, threads)*threads)
	}
	if across%threads != 0 {
		down = min(threads, ceilDiv(p.c.Rows, bandRows))
	}
	width := ceilDiv(panels, across) * tileCols[T]()
	if threads == 1 {
		for left := 0; left < p.c.Cols; left += width {
			p.block(0, p.c.Rows, left, min(left+width, p.c.Cols))
		}
		return
	}
	p.inParallel(ceilDiv(ceilDiv(p.c.Rows, down), tileRows)*tileRows, width)
}

func (p packedProduct[T]) inParallel(height, width int) {
	down, across := ceilDiv(p.c.Rows, height), ceilDiv(p.c.Cols, width)
	Parallel(down*across, func(i int) {
		// From the right, where a triangle's blocks are tallest.
		top, left := i%down*height, (across-1-i/down)*width
		p.block(top, min(top+height, p.c.Rows), left, min(left+width, p.c.Cols))
	})
}

// block computes rows [top, bottom) and columns [left, right) of c.
func (p *packedProduct[T]) block(top, bottom, left, right int) {
	if p.upper {
		bottom = min(bottom, right)
	}
	if top >= bottom {
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	aligned := w.panels[-uintptr(unsafe.Pointer(&w.panels))%cacheLine/8:]
	_, depth := p.a.shape()
	step := ceilDiv(depth, ceilDiv(depth, blockDepth))
	for from := 0; from < depth; from += step {
		to := min(from+step, depth)
		panels := scratch[T](aligned, ceilDiv(right-left, tileCols[T]())*(to-from), tileCols[T]())
		pack(panels, p.alpha, p.b.block(from, to, left, right))
		for row := top; row < bottom; row += bandRows {
			rows := min(bandRows, bottom-row)
			band := p.a.block(row, row+rows, from, to)
			if band.transposed {
				band = Transposed(gather(w, band.stored))
			}
			for i := 0; i < rows; i += tileRows {
				p.strip(w, stripOf(w, band, i), panels, row+i, min(tileRows, rows-i), left, right)
			}
		}
	}
}

// pack lays alpha·b out as panels one tile wide, one below the other, padded with zeros.
func pack[T matrix.Float](panels matrix.Dense[T], alpha T, b Operand[T]) {
	depth, cols := b.shape()
	width := panels.Cols
	if cols%width != 0 {
		clear(panels.Data[(panels.Rows-depth)*width:])
	}
	if b.transposed {
		for left := 0; left < cols; left += width {
			panel := panels.Span(left/width*depth, (left/width+1)*depth)
			panel.CopyTransposed(b.stored.Span(left, min(left+width, cols)))
		}
	} else {
		for i := range depth {
			out := panels.Data[i*width:]
			for row := b.stored.Row(i); ; row, out = row[width:], out[depth*width:] {
				if copy(out[:width], row) == len(row) {
					break
				}
			}
		}
	}
	if alpha != 1 {
		Scale(alpha, panels.Data, panels.Data)
	}
}

// gather copies a's rows close together, padded with zeros to whole tiles. Far apart, they compete for a few cache sets.
func gather[T matrix.Float](w *workspace, a matrix.Dense[T]) matrix.Dense[T] {
	near := scratch[T](w.band[:], a.Rows, ceilDiv(a.Cols, tileRows)*tileRows)
	if near.Cols > a.Cols {
		clear(near.Data)
	}
	near.CopyFrom(a)
	return near
}

// stripOf returns one whole tile's rows of a band, from top on. A transposed band has been gathered.
func stripOf[T matrix.Float](w *workspace, band Operand[T], top int) Operand[T] {
	rows, depth := band.shape()
	if top+tileRows <= rows {
		return band.block(top, top+tileRows, 0, depth)
	}
	padded := scratch[T](w.band[:], tileRows, depth)
	padded.Span(0, rows-top).CopyFrom(band.stored.Span(top, rows))
	clear(padded.Data[(rows-top)*depth:])
	return Plain(padded)
}

// strip multiplies one tile's rows of a by every panel, into c's rows from top on.
func (p *packedProduct[T]) strip(w *workspace, a Operand[T], panels matrix.Dense[T], top, rows, left, right int) {
	width, size := panels.Cols, int(unsafe.Sizeof(T(0)))
	kernel := tiling().double
	if single[T]() {
		kernel = tiling().single
	}
	_, depth := a.shape()
	stride, step := a.stored.Stride*size, size
	if a.transposed {
		stride, step = step, stride
	}
	for col, at := left, 0; col < right; col, at = col+width, at+depth*width {
		if p.upper && col+width <= top {
			continue
		}
		strip, panel := unsafe.Pointer(&a.stored.Data[0]), unsafe.Pointer(&panels.Data[at])
		if rows == tileRows && col+width <= right && (!p.upper || col >= top+tileRows-1) {
			kernel(depth, strip, stride, step, panel, unsafe.Pointer(&p.c.Data[top*p.c.Stride+col]), p.c.Stride*size)
			continue
		}
		// The tile crosses an edge or the diagonal: compute it aside, and add the part that belongs.
		edge := scratch[T](w.edge[:], tileRows, width)
		clear(edge.Data)
		kernel(depth, strip, stride, step, panel, unsafe.Pointer(&edge.Data[0]), width*size)
		end := min(col+width, right)
		for i := range rows {
			start := col
			if p.upper {
				start = min(max(col, top+i), end)
			}
			Axpy(1, edge.Row(i)[start-col:end-col], p.c.Row(top + i)[start:end])
		}
	}
}
