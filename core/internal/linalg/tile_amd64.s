//go:build goexperiment.simd

#include "textflag.h"

// CX steps left; SI and DX rows 0 and 3 of a; R8 and R9 its stride and step; BX the panel; DI a row of c; R10 its stride.
// c0 to c11 the tile; b0 and b1 one row of the panel; x one element of a, broadcast.

#define ROW(a, left, right, b0, b1, x, BROADCAST, FMA) BROADCAST a, x; FMA b0, x, left; FMA b1, x, right

#define FLUSH(left, right, BYTES, ADD) \
	ADD (DI), left, left; VMOVUPS left, (DI); \
	ADD BYTES(DI), right, right; VMOVUPS right, BYTES(DI); \
	ADDQ R10, DI

#define PREFETCH(BYTES) PREFETCHT0 (AX); PREFETCHT0 BYTES(AX); PREFETCHT0 (2*BYTES-1)(AX); ADDQ R10, AX

// Clearing the low part of a register clears it all.
#define CLEAR(a, b, c, d) VXORPS a, a, a; VXORPS b, b, b; VXORPS c, c, c; VXORPS d, d, d

#define TILE(c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, b0, b1, x, BYTES, BROADCAST, FMA, ADD) \
	MOVQ depth+0(FP), CX; MOVQ a+8(FP), SI; MOVQ aStride+16(FP), R8; MOVQ aStep+24(FP), R9; \
	MOVQ b+32(FP), BX; MOVQ c+40(FP), DI; MOVQ cStride+48(FP), R10; \
	LEAQ (SI)(R8*2), DX; ADDQ R8, DX; MOVQ DI, AX; \
	PREFETCH(BYTES); PREFETCH(BYTES); PREFETCH(BYTES); \
	PREFETCH(BYTES); PREFETCH(BYTES); PREFETCH(BYTES); \
	CLEAR(X0, X1, X2, X3); CLEAR(X4, X5, X6, X7); CLEAR(X8, X9, X10, X11); \
	PCALIGN $64; \
step: \
	VMOVUPS (BX), b0; VMOVUPS BYTES(BX), b1; \
	ROW((SI), c0, c1, b0, b1, x, BROADCAST, FMA); \
	ROW((SI)(R8*1), c2, c3, b0, b1, x, BROADCAST, FMA); \
	ROW((SI)(R8*2), c4, c5, b0, b1, x, BROADCAST, FMA); \
	ROW((DX), c6, c7, b0, b1, x, BROADCAST, FMA); \
	ROW((DX)(R8*1), c8, c9, b0, b1, x, BROADCAST, FMA); \
	ROW((DX)(R8*2), c10, c11, b0, b1, x, BROADCAST, FMA); \
	ADDQ R9, SI; ADDQ R9, DX; ADDQ $(2*BYTES), BX; \
	DECQ CX; JNZ step; \
	FLUSH(c0, c1, BYTES, ADD); FLUSH(c2, c3, BYTES, ADD); FLUSH(c4, c5, BYTES, ADD); \
	FLUSH(c6, c7, BYTES, ADD); FLUSH(c8, c9, BYTES, ADD); FLUSH(c10, c11, BYTES, ADD); \
	VZEROUPPER

#define TILE256(BROADCAST, FMA, ADD) TILE(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11, Y12, Y13, Y14, 32, BROADCAST, FMA, ADD)
#define TILE512(BROADCAST, FMA, ADD) TILE(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11, Z12, Z13, Z14, 64, BROADCAST, FMA, ADD)

TEXT ·tile32In256(SB), NOSPLIT, $0-56
	TILE256(VBROADCASTSS, VFMADD231PS, VADDPS)
	RET

TEXT ·tile64In256(SB), NOSPLIT, $0-56
	TILE256(VBROADCASTSD, VFMADD231PD, VADDPD)
	RET

TEXT ·tile32In512(SB), NOSPLIT, $0-56
	TILE512(VBROADCASTSS, VFMADD231PS, VADDPS)
	RET

TEXT ·tile64In512(SB), NOSPLIT, $0-56
	TILE512(VBROADCASTSD, VFMADD231PD, VADDPD)
	RET
