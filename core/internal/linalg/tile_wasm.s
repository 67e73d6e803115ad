//go:build goexperiment.simd

#include "textflag.h"

// R0 steps left; R1, R2, R3 the rows of a; R4 the panel; R5 a row of c; R6, R7 strides; R8 a's step.
// V0 to V8 the tile; V9 to V11 one row of the panel; V12 one element of a, splatted.

#define ADVANCE(r, bytes) Get r; I64Const $bytes; I64Add; Set r
#define NEXT(from, to) Get from; Get R6; I64Add; Set to
#define STEP(r) Get r; Get R8; I64Add; Set r

#define ACCUMULATE(acc, b, MUL, ADD) Get acc; Get V12; Get b; MUL; ADD; Set acc

// The assembler writes no alignment or offset after a splatting load. Each Unreachable is one of those zero bytes.
#define ROW(a, c0, c1, c2, SPLAT, MUL, ADD) \
	Get a; I32WrapI64; SPLAT; Unreachable; Unreachable; Set V12; \
	ACCUMULATE(c0, V9, MUL, ADD);  \
	ACCUMULATE(c1, V10, MUL, ADD); \
	ACCUMULATE(c2, V11, MUL, ADD)

// The assembler drops V128Store's offset, so it is added to the address.
#define FLUSH(acc, offset, ADD) \
	Get R5; I32WrapI64; I32Const $offset; I32Add; \
	V128Load offset(R5); Get acc; ADD; V128Store $0

#define FLUSH_ROW(c0, c1, c2, ADD) FLUSH(c0, 0, ADD); FLUSH(c1, 16, ADD); FLUSH(c2, 32, ADD); NEXT(R5, R5)

// WebAssembly zeroes locals on entry, and so the tile.
#define TILE(SPLAT, MUL, ADD) \
	NEXT(R1, R2); NEXT(R2, R3);                                 \
	Loop;                                                       \
	V128Load 0(R4); Set V9;                                     \
	V128Load 16(R4); Set V10;                                   \
	V128Load 32(R4); Set V11;                                   \
	ROW(R1, V0, V1, V2, SPLAT, MUL, ADD);                       \
	ROW(R2, V3, V4, V5, SPLAT, MUL, ADD);                       \
	ROW(R3, V6, V7, V8, SPLAT, MUL, ADD);                       \
	STEP(R1); STEP(R2); STEP(R3);                               \
	ADVANCE(R4, 48); ADVANCE(R0, -1);                           \
	Get R0; I32WrapI64; BrIf $0;                                \
	End;                                                        \
	Get R7; Set R6;                                             \
	FLUSH_ROW(V0, V1, V2, ADD);                                 \
	FLUSH_ROW(V3, V4, V5, ADD);                                 \
	FLUSH_ROW(V6, V7, V8, ADD)

#define ARGUMENTS \
	MOVD depth+0(FP), R0; MOVD a+8(FP), R1; MOVD aStride+16(FP), R6; MOVD aStep+24(FP), R8; \
	MOVD b+32(FP), R4; MOVD c+40(FP), R5; MOVD cStride+48(FP), R7

TEXT ·tile32(SB), NOSPLIT, $0-56
	ARGUMENTS
	TILE(V128Load32Splat, F32x4Mul, F32x4Add)
	RET

TEXT ·tile64(SB), NOSPLIT, $0-56
	ARGUMENTS
	TILE(V128Load64Splat, F64x2Mul, F64x2Add)
	RET
