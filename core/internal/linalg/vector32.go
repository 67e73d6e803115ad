//go:build goexperiment.simd

package linalg

import "simd"

// total32 adds up the lanes of a vector.
func total32(v simd.Float32s) float32 {
	var lanes [maxLanes]float32
	v.Store(lanes[:])
	var even, odd float32
	for i := 0; i < v.Len(); i += 2 {
		even, odd = even+lanes[i], odd+lanes[i+1]
	}
	return even + odd
}

// loadPart32 loads as much of x as fits, and zeros after it. In Go 1.27.3 a partial load reads a whole
// vector before it masks, which faults where the heap ends; emulated, it also miscounts what it loaded.
func loadPart32(x []float32) simd.Float32s {
	if cap(x) < (simd.Float32s{}).Len() {
		var lanes [maxLanes]float32
		copy(lanes[:], x)
		return simd.LoadFloat32s(lanes[:])
	}
	v, _ := simd.LoadFloat32sPart(x)
	return v
}

func dot32(x, y []float32) float32 {
	var s0, s1, s2, s3 simd.Float32s
	n := s0.Len()
	for y = y[:len(x)]; len(x) >= 4*n; x, y = x[4*n:], y[4*n:] {
		s0 = simd.LoadFloat32s(x).MulAdd(simd.LoadFloat32s(y), s0)
		s1 = simd.LoadFloat32s(x[n:]).MulAdd(simd.LoadFloat32s(y[n:]), s1)
		s2 = simd.LoadFloat32s(x[2*n:]).MulAdd(simd.LoadFloat32s(y[2*n:]), s2)
		s3 = simd.LoadFloat32s(x[3*n:]).MulAdd(simd.LoadFloat32s(y[3*n:]), s3)
	}
	for len(x) > 0 {
		u, v := loadPart32(x), loadPart32(y)
		taken := min(len(x), u.Len())
		s0, x, y = u.MulAdd(v, s0), x[taken:], y[taken:]
	}
	sum := total32(s0.Add(s1).Add(s2.Add(s3)))
	leaveVectors()
	return sum
}

// axpy32 computes y += alpha·x.
func axpy32(alpha float32, x, y []float32) {
	a := simd.BroadcastFloat32s(alpha)
	n := a.Len()
	for y = y[:len(x)]; len(x) >= 2*n; x, y = x[2*n:], y[2*n:] {
		simd.LoadFloat32s(x).MulAdd(a, simd.LoadFloat32s(y)).Store(y)
		simd.LoadFloat32s(x[n:]).MulAdd(a, simd.LoadFloat32s(y[n:])).Store(y[n:])
	}
	for len(x) > 0 {
		u, v := loadPart32(x), loadPart32(y)
		taken := min(len(x), u.Len())
		u.MulAdd(a, v).StorePart(y)
		x, y = x[taken:], y[taken:]
	}
	leaveVectors()
}

// scale32 computes y = alpha·x.
func scale32(alpha float32, x, y []float32) {
	a := simd.BroadcastFloat32s(alpha)
	n := a.Len()
	for y = y[:len(x)]; len(x) >= 2*n; x, y = x[2*n:], y[2*n:] {
		simd.LoadFloat32s(x).Mul(a).Store(y)
		simd.LoadFloat32s(x[n:]).Mul(a).Store(y[n:])
	}
	leaveVectors()
	for i, v := range x {
		y[i] = alpha * v
	}
}

// affine32 computes y = (x − shift)·gain, element by element.
func affine32(x, shift, gain, y []float32) {
	n := simd.Float32s{}.Len()
	i := 0
	for ; i+n <= len(x); i += n {
		simd.LoadFloat32s(x[i:]).Sub(simd.LoadFloat32s(shift[i:])).Mul(simd.LoadFloat32s(gain[i:])).Store(y[i:])
	}
	leaveVectors()
	for ; i < len(x); i++ {
		y[i] = (x[i] - shift[i]) * gain[i]
	}
}

// signedRoots32 computes y = ±√|x|, with x's sign.
func signedRoots32(x, y []float32) {
	zero := simd.Float32s{}
	n, i := zero.Len(), 0
	for ; i+n <= len(x); i += n {
		v := simd.LoadFloat32s(x[i:])
		root := v.Abs().Sqrt()
		zero.Sub(root).IfElse(v.Less(zero), root).Store(y[i:])
	}
	leaveVectors()
	signedRoots(x[i:], y[i:])
}

// addSquares32 computes y += x², element by element.
func addSquares32(x, y []float32) {
	for y = y[:len(x)]; len(x) > 0; {
		u, v := loadPart32(x), loadPart32(y)
		taken := min(len(x), u.Len())
		u.MulAdd(u, v).StorePart(y)
		x, y = x[taken:], y[taken:]
	}
	leaveVectors()
}

// gate32 computes y = x where sign is positive, and slope·x elsewhere.
func gate32(sign []float32, slope float32, x, y []float32) {
	s, zero := simd.BroadcastFloat32s(slope), simd.Float32s{}
	n, i := s.Len(), 0
	for ; i+n <= len(x); i += n {
		v := simd.LoadFloat32s(x[i:])
		v.IfElse(simd.LoadFloat32s(sign[i:]).Greater(zero), v.Mul(s)).Store(y[i:])
	}
	leaveVectors()
	gate(sign[i:], slope, x[i:], y[i:])
}

// adam32 is one step of Adam, in one pass over memory. It clears the gradient.
func adam32(c AdamStep[float32], value, grad, mean, square []float32) {
	keep1, take1 := simd.BroadcastFloat32s(c.Beta1), simd.BroadcastFloat32s(1-c.Beta1)
	keep2, take2 := simd.BroadcastFloat32s(c.Beta2), simd.BroadcastFloat32s(1-c.Beta2)
	rate, epsilon, floor := simd.BroadcastFloat32s(c.Rate), simd.BroadcastFloat32s(c.Epsilon), simd.BroadcastFloat32s(adamFloor)
	n, i := rate.Len(), 0
	for ; i+n <= len(value); i += n {
		g := simd.LoadFloat32s(grad[i:])
		m := simd.LoadFloat32s(mean[i:]).MulAdd(keep1, g.MulAdd(take1, floor))
		v := simd.LoadFloat32s(square[i:]).MulAdd(keep2, g.Mul(take2).MulAdd(g, floor))
		simd.LoadFloat32s(value[i:]).Sub(m.Mul(rate).Div(v.Sqrt().Add(epsilon))).Store(value[i:])
		m.Store(mean[i:])
		v.Store(square[i:])
		simd.Float32s{}.Store(grad[i:])
	}
	leaveVectors()
	adam(c, value[i:], grad[i:], mean[i:], square[i:])
}
