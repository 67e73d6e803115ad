package linalg

import "gzsl/core/matrix"

// Operand is a matrix as it enters a product: as stored, or transposed.
type Operand[T matrix.Float] struct {
	stored     matrix.Dense[T]
	transposed bool
}

// Plain is m itself.
func Plain[T matrix.Float](m matrix.Dense[T]) Operand[T] { return Operand[T]{stored: m} }

// Transposed is mᵀ, without a copy.
func Transposed[T matrix.Float](m matrix.Dense[T]) Operand[T] {
	return Operand[T]{stored: m, transposed: true}
}

func (o Operand[T]) flip() Operand[T] { return Operand[T]{o.stored, !o.transposed} }

func (o Operand[T]) shape() (rows, cols int) {
	if o.transposed {
		return o.stored.Cols, o.stored.Rows
	}
	return o.stored.Rows, o.stored.Cols
}

func (o Operand[T]) at(i, j int) T {
	if o.transposed {
		return o.stored.At(j, i)
	}
	return o.stored.At(i, j)
}

func (o Operand[T]) block(top, bottom, left, right int) Operand[T] {
	if o.transposed {
		return Transposed(o.stored.Block(left, right, top, bottom))
	}
	return Plain(o.stored.Block(top, bottom, left, right))
}

// AddProduct computes c += alpha·a·b. c must not overlap a or b.
func AddProduct[T matrix.Float](c matrix.Dense[T], alpha T, a, b Operand[T]) {
	if conform(c, a, b) {
		addProduct(c, alpha, a, b, Threads())
	}
}

// AddProductHere is AddProduct on the calling thread alone, for a caller that has shared the work out already.
func AddProductHere[T matrix.Float](c matrix.Dense[T], alpha T, a, b Operand[T]) {
	if conform(c, a, b) {
		addProduct(c, alpha, a, b, 1)
	}
}

// AddGram computes c += alpha·aᵀ·a in the upper triangle of c, and leaves the rest alone.
func AddGram[T matrix.Float](c matrix.Dense[T], alpha T, a Operand[T]) {
	if conform(c, a.flip(), a) {
		addGram(c, alpha, a)
	}
}

// conform checks the shapes of c = a·b, and reports whether there is anything to compute.
func conform[T matrix.Float](c matrix.Dense[T], a, b Operand[T]) bool {
	rows, depth := a.shape()
	inner, cols := b.shape()
	if rows != c.Rows || cols != c.Cols || depth != inner {
		panic("linalg: shapes do not conform")
	}
	return rows > 0 && cols > 0 && depth > 0
}

func product[T matrix.Float](a, b Operand[T]) matrix.Dense[T] {
	rows, _ := a.shape()
	_, cols := b.shape()
	c := matrix.New[T](rows, cols)
	AddProduct(c, 1, a, b)
	return c
}

// Mul returns a·b.
func Mul[T matrix.Float](a, b matrix.Dense[T]) matrix.Dense[T] { return product(Plain(a), Plain(b)) }

// MulT returns a·bᵀ.
func MulT[T matrix.Float](a, b matrix.Dense[T]) matrix.Dense[T] {
	return product(Plain(a), Transposed(b))
}

// TMul returns aᵀ·b.
func TMul[T matrix.Float](a, b matrix.Dense[T]) matrix.Dense[T] {
	return product(Transposed(a), Plain(b))
}
