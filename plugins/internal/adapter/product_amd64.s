#include "textflag.h"

// Y0 to Y7 hold the tile, two to a row. Y8 and Y9 hold a row of b.
#define LOAD(row, left, right) VMOVUPS (row), left; VMOVUPS 32(row), right
#define STORE(row, left, right) VMOVUPS left, (row); VMOVUPS right, 32(row)
#define ADD(factor, left, right) VBROADCASTSS factor, Y10; VFMADD231PS Y8, Y10, left; VFMADD231PS Y9, Y10, right

// func addTile(c, a, b *float32, cDown, aDown, aAcross, bDown, depth int)
TEXT ·addTile(SB), NOSPLIT, $0-64
	MOVQ c+0(FP), R8
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DI
	MOVQ cDown+24(FP), AX
	MOVQ aDown+32(FP), BX
	MOVQ aAcross+40(FP), R12
	MOVQ bDown+48(FP), R13
	MOVQ depth+56(FP), CX
	LEAQ (R8)(AX*4), R9
	LEAQ (R9)(AX*4), R10
	LEAQ (R10)(AX*4), R11
	LEAQ (BX)(BX*2), DX
	LOAD(R8, Y0, Y1)
	LOAD(R9, Y2, Y3)
	LOAD(R10, Y4, Y5)
	LOAD(R11, Y6, Y7)

term:
	LOAD(DI, Y8, Y9)
	ADD((SI), Y0, Y1)
	ADD((SI)(BX*4), Y2, Y3)
	ADD((SI)(BX*8), Y4, Y5)
	ADD((SI)(DX*4), Y6, Y7)
	LEAQ (SI)(R12*4), SI
	LEAQ (DI)(R13*4), DI
	DECQ CX
	JNZ  term

	STORE(R8, Y0, Y1)
	STORE(R9, Y2, Y3)
	STORE(R10, Y4, Y5)
	STORE(R11, Y6, Y7)
	VZEROUPPER
	RET
