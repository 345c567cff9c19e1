//go:build !purego

#include "textflag.h"

// COUNT raises the cell of the card in the given register, and moves DI on to the next position's row.
#define COUNT(card) \
	INCW (DI)(card*2); \
	ADDQ R8, DI

// func countPositionsAMD64(table *uint16, deck cards.Order, n int) bool
TEXT ·countPositionsAMD64(SB), NOSPLIT, $0-41
	MOVQ table+0(FP), DI
	MOVQ deck_base+8(FP), SI
	MOVQ deck_len+16(FP), R13
	MOVQ n+32(FP), R8
	MOVQ R13, R9
	ANDQ $-4, R9
	XORL CX, CX

	// Added to four cards at once, R10 sets the top bit of any that is n or more. R11 holds those bits.
	MOVQ  $0x0001000100010001, R11
	MOVQ  $0x8000, R10
	SUBQ  R8, R10
	IMULQ R11, R10
	SHLQ  $15, R11
	SHLQ  $1, R8
	TESTQ R9, R9
	JEQ   one
	PCALIGN $32

four:
	MOVQ    (SI)(CX*2), AX
	LEAQ    (AX)(R10*1), BX
	ORQ     AX, BX
	TESTQ   R11, BX
	JNE     done
	MOVWLZX AX, AX
	MOVWLZX 2(SI)(CX*2), BX
	MOVWLZX 4(SI)(CX*2), DX
	MOVWLZX 6(SI)(CX*2), R12
	COUNT(AX)
	COUNT(BX)
	COUNT(DX)
	COUNT(R12)
	ADDQ    $4, CX
	CMPQ    CX, R9
	JLT     four

one:
	CMPQ    CX, R13
	JEQ     done
	MOVWLZX (SI)(CX*2), AX
	CMPQ    AX, n+32(FP)
	JGE     done
	COUNT(AX)
	INCQ    CX
	JMP     one

done:
	CMPQ  CX, R13
	SETEQ ret+40(FP)
	RET
