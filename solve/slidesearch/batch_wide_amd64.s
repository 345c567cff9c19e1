//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define state  R8
#define end    SI
#define count  R9
#define i      R10
#define lookup DI

// func filterWideInAssembly(pass *widePass, list []uint8) (kept int)
TEXT ·filterWideInAssembly(SB), NOSPLIT, $0-40
	MOVQ  pass+0(FP), state
	MOVQ  list_base+8(FP), end
	MOVQ  list_len+16(FP), count
	MOVQ  $0, kept+32(FP)
	TESTQ count, count
	JZ    done

	// The list is read from its end by a negative index, which counts up to 0.
	ADDQ count, end
	NEGQ count
	MOVQ count, i
	LEAQ widePass_lookups(state), lookup
	MOVQ widePass_links(state), R11
	MOVQ widePass_view(state), R12

make:
	// AX is the child, BX its parent, CX the slide, R13 the group and R14 its number.
	MOVBLZX (end)(i*1), AX
	MOVQ    widePass_tiles(state), R13
	MOVBLZX (R13)(AX*1), R13
	MOVBLZX batchLinks_parent(R11)(AX*1), BX
	MOVBLZX batchLinks_move(R11)(AX*1), CX
	MOVQ    (R12)(R13*8), R13
	MOVQ    wideGroup_number(R13), R14
	SHLL    $5, AX
	SHLL    $5, BX
	SHLL    $4, CX
	ADDQ    widePass_children(state), AX
	ADDQ    widePass_parents(state), BX
	ADDQ    R13, CX
	VMOVDQU (BX), Y0
	VMOVDQU Y0, (AX)

	// R15 is the set, and BX the order.
	MOVL    wideNode_sets(BX)(R14*4), R15
	MOVWLZX wideNode_orders(BX)(R14*2), BX
	MOVL    (wideGroup_slides+wideSlide_beforeFrom)(CX), DX
	ANDL    R15, DX
	POPCNTL DX, DX
	LEAL    (DX)(BX*8), BX
	MOVL    (wideGroup_slides+wideSlide_beforeTo)(CX), DX
	ANDL    R15, DX
	POPCNTL DX, DX
	LEAL    (DX)(BX*8), BX
	MOVQ    wideGroup_reorder(R13), DX
	MOVWLZX (DX)(BX*2), BX
	XORL    (wideGroup_slides+wideSlide_cells)(CX), R15
	MOVL    R15, wideNode_sets(AX)(R14*4)
	MOVW    BX, wideNode_orders(AX)(R14*2)
	IMULQ   wideGroup_stride(R13), BX
	ADDQ    wideGroup_base(R13), BX
	MOVQ    BX, wideLookup_entry(lookup)
	MOVB    R14, wideLookup_group(lookup)
	MOVBLZX (wideGroup_slides+wideSlide_blank)(CX), CX
	MOVB    CX, wideLookup_blank(lookup)

	// DX is the set's rank.
	RORXL      $const_lowCells, R15, DX
	ANDL       $(const_highSets-1), DX
	ANDL       $(1<<const_lowCells-1), R15
	MOVQ       wideGroup_high(R13), BX
	MOVL       (BX)(DX*4), DX
	MOVQ       widePass_low(state), BX
	MOVWLZX    (BX)(R15*2), R15
	ADDL       R15, DX
	MOVL       DX, wideLookup_rank(lookup)
	SHLL       $5, DX
	ADDQ       widePass_sets(state), DX
	PREFETCHT0 (DX)

	ADDQ $wideLookup__size, lookup
	INCQ i
	JNZ  make
	VZEROUPPER

	MOVQ count, i
	LEAQ widePass_lookups(state), lookup
	MOVQ widePass_sets(state), R11
	MOVQ widePass_bits(state), R12

locate:
	// AX is the set's patterndb.SetZones: the first zone in four bytes, and then the regions.
	MOVL       wideLookup_rank(lookup), AX
	MOVBLZX    wideLookup_blank(lookup), BX
	SHLL       $5, AX
	ADDQ       R11, AX
	MOVBLZX    4(AX)(BX*1), BX
	ADDL       (AX), BX
	ADDQ       wideLookup_entry(lookup), BX
	MOVQ       BX, wideLookup_entry(lookup)
	SHRQ       $3, BX
	PREFETCHT0 (R12)(BX*1)

	ADDQ $wideLookup__size, lookup
	INCQ i
	JNZ  locate

	// R13 is where the next child that is kept goes.
	MOVQ count, i
	LEAQ widePass_lookups(state), lookup
	MOVQ widePass_children(state), R11
	LEAQ (end)(count*1), R13

filter:
	// AX is the child, CX its set once the entry has risen, and DX has the top bit set if it fell instead.
	MOVBLZX (end)(i*1), AX
	MOVB    AX, (R13)
	SHLL    $5, AX
	ADDQ    R11, AX
	MOVBLZX wideLookup_group(lookup), R14
	MOVL    wideNode_sets(AX)(R14*4), CX
	ADDL    $(1<<const_phaseShift), CX
	MOVQ    wideLookup_entry(lookup), BX
	MOVQ    BX, DX
	SHRQ    $5, DX
	SHRXL   BX, (R12)(DX*4), DX
	SHLL    $31, DX
	XORL    CX, DX
	ANDL    $0x80000000, DX
	XORL    DX, CX
	MOVL    CX, wideNode_sets(AX)(R14*4)
	SHRL    $const_phaseShift, DX
	MOVWLSX wideNode_slack(AX), CX
	ADDL    DX, CX
	SUBL    $2, CX                      // borrows if the slack is below 0
	MOVW    CX, wideNode_slack(AX)
	SBBQ    $-1, R13

	ADDQ $wideLookup__size, lookup
	INCQ i
	JNZ  filter

	SUBQ list_base+8(FP), R13
	MOVQ R13, kept+32(FP)

done:
	RET
