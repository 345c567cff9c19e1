//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define view     R8
#define parents  R9
#define children R10
#define links    R11
#define next     SI
#define end      R12
#define entry    DI

// func locateNarrowInAssembly(pass *narrowPass, list []uint8)
TEXT ·locateNarrowInAssembly(SB), NOSPLIT, $0-32
	MOVQ pass+0(FP), AX
	MOVQ list_base+8(FP), next
	MOVQ list_len+16(FP), end
	ADDQ next, end
	MOVQ narrowPass_view(AX), view
	MOVQ narrowPass_parents(AX), parents
	MOVQ narrowPass_children(AX), children
	MOVQ narrowPass_links(AX), links
	LEAQ narrowPass_entries(AX), entry
	JMP  test

loop:
	// AX is the child, BX its parent, and CX the slide.
	MOVBLZX (next), AX
	MOVBLZX batchLinks_parent(links)(AX*1), BX
	MOVBLZX batchLinks_move(links)(AX*1), CX
	IMUL3Q  $narrowNode__size, AX, AX
	IMUL3Q  $narrowNode__size, BX, BX
	IMUL3Q  $narrowSlide__size, CX, CX
	ADDQ    children, AX
	ADDQ    parents, BX
	LEAQ    narrowView_slides(view)(CX*1), CX

	// R13 is the tile's number and then its record, and R15 the cells that it passes.
	MOVQ    narrowNode_board(BX), DX
	MOVBLZX narrowSlide_from(CX), R13
	MOVBLZX narrowSlide_low(CX), R15
	SHRXQ   R13, DX, R13
	SHRXQ   R15, DX, R15
	ANDL    $15, R13
	ANDQ    narrowSlide_passed(CX), R15
	MOVQ    narrowSlide_nibbles(CX), R14
	IMULQ   R13, R14
	XORQ    R14, DX
	MOVQ    DX, narrowNode_board(AX)
	IMUL3Q  $narrowTile__size, R13, R13
	LEAQ    narrowView_tiles(view)(R13*1), R13

	// R14 is the child's orders.
	MOVL    R15, DX
	ANDL    $15, DX
	MOVQ    narrowTile_pass(R13)(DX*8), R14
	MOVBLZX R15, DX
	SHRL    $4, DX
	ADDQ    narrowTile_pass(R13)(DX*8), R14
	SHRL    $8, R15
	ADDQ    narrowTile_pass(R13)(R15*8), R14
	IMULQ   narrowSlide_sign(CX), R14
	ADDQ    narrowNode_orders(BX), R14
	MOVQ    R14, narrowNode_orders(AX)

	// R15 is the lane, and DX the child's sets.
	MOVQ  narrowTile_lane(R13), R15
	SHLXQ R15, narrowSlide_cells(CX), DX
	XORQ  narrowNode_sets(BX), DX
	MOVQ  DX, narrowNode_sets(AX)

	// One word holds the phases, the slack and the lane.
	MOVQ narrowNode_phases(BX), BX
	MOVQ BX, narrowNode_phases(AX)
	MOVB R15, narrowNode_lane(AX)

	// R14 is where the entry is.
	SHRXQ   R15, R14, R14
	MOVWLZX R14, R14
	IMULQ   narrowTile_stride(R13), R14
	ADDQ    narrowTile_base(R13), R14
	SHRXQ   R15, DX, DX
	MOVWLZX DX, DX
	SHLL    $5, DX
	ADDQ    narrowView_zones(view), DX
	MOVBLZX narrowSlide_blank(CX), BX
	MOVWLZX (DX)(BX*2), DX
	ADDQ    DX, R14
	MOVQ    R14, (entry)

	SHRQ       $3, R14
	ADDQ       narrowView_bits(view), R14
	PREFETCHT0 (R14)

	INCQ next
	ADDQ $8, entry

test:
	CMPQ next, end
	JB   loop
	RET
