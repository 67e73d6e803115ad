package linalg

import "gzsl/core/matrix"

// SolveLower overwrites b with l⁻¹·b. It reads only the lower triangle of l.
func SolveLower[T matrix.Float](l Operand[T], b matrix.Dense[T]) { solveTriangle(l, true, b) }

// SolveUpper overwrites b with u⁻¹·b. It reads only the upper triangle of u.
func SolveUpper[T matrix.Float](u Operand[T], b matrix.Dense[T]) { solveTriangle(u, false, b) }

// solveTriangle gives each thread columns of its own, which no other reads.
func solveTriangle[T matrix.Float](t Operand[T], lower bool, b matrix.Dense[T]) {
	const unit, widest, threadedOrder = 32, 384, 128
	columns := max(unit, b.Cols)
	if b.Rows >= threadedOrder {
		pieces := (b.Cols + widest*Threads() - 1) / (widest * Threads()) * Threads()
		columns = max(unit, (b.Cols/max(1, pieces)+unit-1)/unit*unit)
	}
	Ranges(b.Cols, columns, func(left, right int) { halve(t, lower, b.Block(0, b.Rows, left, right)) })
}

// halve splits the triangle until nearly all the work is in matrix products.
func halve[T matrix.Float](t Operand[T], lower bool, b matrix.Dense[T]) {
	const leaf = 12 // a whole number of tiles on every platform
	n := b.Rows
	if n <= leaf {
		substitute(t, lower, b)
		return
	}
	half := (n/2 + leaf - 1) / leaf * leaf
	top, bottom := b.Span(0, half), b.Span(half, n)
	if lower {
		halve(t.block(0, half, 0, half), lower, top)
		AddProduct(bottom, -1, t.block(half, n, 0, half), Plain(top))
		halve(t.block(half, n, half, n), lower, bottom)
	} else {
		halve(t.block(half, n, half, n), lower, bottom)
		AddProduct(top, -1, t.block(0, half, half, n), Plain(bottom))
		halve(t.block(0, half, 0, half), lower, top)
	}
}

func substitute[T matrix.Float](t Operand[T], lower bool, b matrix.Dense[T]) {
	for step := range b.Rows {
		i, from, to := step, 0, step
		if !lower {
			i, from, to = b.Rows-1-step, b.Rows-step, b.Rows
		}
		for j := from; j < to; j++ {
			Axpy(-t.at(i, j), b.Row(j), b.Row(i))
		}
		Scale(1/t.at(i, i), b.Row(i), b.Row(i))
	}
}
