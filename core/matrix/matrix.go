// Package matrix holds the dense matrix that the other packages pass around.
//
// Rows are samples or classes. Features and scores are float32, which halves
// the memory of a benchmark; descriptions and factorisations are float64.
package matrix

// Float is the element type of a matrix.
type Float interface{ float32 | float64 }

// Dense is a row-major matrix: element (i, j) is Data[i*Stride+j].
// It is a view, so copies of a Dense share their elements.
type Dense[T Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

// F32 and F64 are the two matrices in use.
type (
	F32 = Dense[float32]
	F64 = Dense[float64]
)

// New returns a matrix of zeros.
func New[T Float](rows, cols int) Dense[T] {
	return Of(rows, cols, zeros[T](rows*cols))
}

// Of views data, given row by row, as a matrix.
func Of[T Float](rows, cols int, data []T) Dense[T] {
	return Dense[T]{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// Row returns a view of row i.
func (m Dense[T]) Row(i int) []T { return m.Data[i*m.Stride : i*m.Stride+m.Cols] }

// At returns element (i, j).
func (m Dense[T]) At(i, j int) T { return m.Data[i*m.Stride+j] }

// Set changes element (i, j).
func (m Dense[T]) Set(i, j int, v T) { m.Data[i*m.Stride+j] = v }

// Block returns a view of rows [top, bottom) and columns [left, right).
func (m Dense[T]) Block(top, bottom, left, right int) Dense[T] {
	start := min(top*m.Stride+left, len(m.Data))
	return Dense[T]{Rows: bottom - top, Cols: right - left, Stride: m.Stride, Data: m.Data[start:]}
}

// Span returns a view of rows [top, bottom).
func (m Dense[T]) Span(top, bottom int) Dense[T] { return m.Block(top, bottom, 0, m.Cols) }

// Pick copies the listed rows into a new matrix.
func (m Dense[T]) Pick(rows []int) Dense[T] {
	picked := New[T](len(rows), m.Cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(row))
	}
	return picked
}

// CopyFrom overwrites m with src, which has the same shape.
func (m Dense[T]) CopyFrom(src Dense[T]) {
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i))
	}
}

// Clone returns a copy that shares nothing with m.
func (m Dense[T]) Clone() Dense[T] {
	clone := New[T](m.Rows, m.Cols)
	clone.CopyFrom(m)
	return clone
}

// Transpose returns a transposed copy.
func (m Dense[T]) Transpose() Dense[T] {
	t := New[T](m.Cols, m.Rows)
	t.CopyTransposed(m)
	return t
}

// CopyTransposed overwrites m with the transpose of src.
func (m Dense[T]) CopyTransposed(src Dense[T]) {
	const band = 8 // rows read side by side, so that each write fills much of a cache line
	i := 0
	for ; i+band <= src.Rows; i += band {
		r0, r1, r2, r3 := src.Row(i), src.Row(i+1), src.Row(i+2), src.Row(i+3)
		r4, r5, r6, r7 := src.Row(i+4), src.Row(i+5), src.Row(i+6), src.Row(i+7)
		r1, r2, r3, r4, r5, r6, r7 = r1[:len(r0)], r2[:len(r0)], r3[:len(r0)], r4[:len(r0)], r5[:len(r0)], r6[:len(r0)], r7[:len(r0)]
		at := i
		for j := range r0 {
			out := (*[band]T)(m.Data[at : at+band])
			out[0], out[1], out[2], out[3] = r0[j], r1[j], r2[j], r3[j]
			out[4], out[5], out[6], out[7] = r4[j], r5[j], r6[j], r7[j]
			at += m.Stride
		}
	}
	for ; i < src.Rows; i++ {
		for j, v := range src.Row(i) {
			m.Data[j*m.Stride+i] = v
		}
	}
}

// Convert returns a copy of m with another element type.
func Convert[To, From Float](m Dense[From]) Dense[To] {
	converted := New[To](m.Rows, m.Cols)
	for i := range m.Rows {
		out := converted.Row(i)
		for j, v := range m.Row(i) {
			out[j] = To(v)
		}
	}
	return converted
}

// Identity returns the identity matrix of order n.
func Identity[T Float](n int) Dense[T] {
	identity := New[T](n, n)
	for i := range n {
		identity.Set(i, i, 1)
	}
	return identity
}
