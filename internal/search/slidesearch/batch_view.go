package slidesearch

// The two passes that a batch makes for each view. Neither has a branch that depends on the data.

import (
	"github.com/puzzlemill/puzzlemill/internal/search/patterndb"
	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
)

// A batchView holds what the passes need of a patterndb.View, side by side.
type batchView struct {
	slides [64]batchSlide // by Move.Index; a grid of 16 cells has at most 48 moves
	tiles  [16]batchTile
	zones  *patterndb.ZoneNumbers
	bits   []byte
}

// A batchSlide is a move as one view sees it.
type batchSlide struct {
	passed    uint64 // masks the cells between its two, once the board is shifted by low
	sign      uint64 // -1 if the tile moves towards cell 0, else 1
	cells     uint64 // its two, as a set
	nibbles   uint64 // and as a board with tile 1 on both
	from, low uint8  // as shifts of the board
	blank     uint8  // the cell that it leaves
}

// A batchTile holds a tile's patterndb.Tables.Pass and patterndb.Group.
type batchTile struct {
	pass               [16]uint64
	base, stride, lane uint64
}

// A batchNode is a board as one view sees it.
type batchNode struct {
	board, sets, orders uint64 // a patterndb.Position
	phases              uint32 // in a byte for each group, its entry modulo 4
	slack               int16  // the moves that are left, less the sum of the entries
	lane                uint8  // of the group that moved last
}

// A batchPass makes some children of a batch in one view.
type batchPass struct {
	view     *batchView
	parents  *[256]batchNode
	children *[256]batchNode
	links    *batchLinks

	entries [256]uint64 // by place in the list of children: where the entry of the group that moved is
	zones   [256]uint32 // for locateInGo, an index of the view's
	warmed  uint8       // keeps loads that are made only to fill the cache
}

// batchLinks say how each child comes about.
type batchLinks struct{ parent, move [256]uint8 }

func newBatchView(p *slidestate.Puzzle, view *patterndb.View) *batchView {
	v := &batchView{zones: view.Zones, bits: view.Bits}
	for i, m := range p.Moves {
		from, to := view.Cell[m.From], view.Cell[m.To]
		low, high := min(from, to)+1, max(from, to)
		v.slides[i] = batchSlide{
			passed: 1<<(4*(high-low)) - 1, sign: 1, cells: 1<<from | 1<<to, nibbles: 1<<(4*from) | 1<<(4*to),
			from: 4 * from, low: 4 * low, blank: from,
		}
		if to < from {
			v.slides[i].sign -= 2
		}
	}
	for tile, group := range view.Group {
		v.tiles[tile] = batchTile{view.Pass[tile], group.Base, group.Stride, uint64(group.Lane)}
	}
	return v
}

// locateInGo makes the listed children, all but their bounds, finds where their entries are, and gets those into the
// cache. The loads that may miss have loops to themselves, so that many overlap.
func locateInGo(pass *batchPass, list []uint8) {
	v := pass.view
	for i, c := range list {
		parent, slide := &pass.parents[pass.links.parent[c]], &v.slides[pass.links.move[c]%64]
		number := parent.board >> (slide.from % 64) % 16
		tile, passed := &v.tiles[number], parent.board>>(slide.low%64)&slide.passed
		gain, lane := tile.pass[passed%16]+tile.pass[passed/16%16]+tile.pass[passed/256%16], tile.lane%64

		child := &pass.children[c]
		child.board, child.sets, child.orders = parent.board^number*slide.nibbles, parent.sets^slide.cells<<lane, parent.orders+gain*slide.sign
		child.phases, child.slack, child.lane = parent.phases, parent.slack, uint8(lane)
		pass.entries[uint8(i)] = tile.base + uint64(uint16(child.orders>>lane))*tile.stride
		pass.zones[uint8(i)] = uint32(uint16(child.sets>>lane))*16 + uint32(slide.blank)
	}
	entries, zones, table, warmed := pass.entries[:len(list)], v.zones, v.bits, uint8(0)
	for i := range entries {
		entries[i] += uint64(zones[pass.zones[i]%uint32(len(zones))])
	}
	for _, at := range entries {
		warmed ^= table[at/8]
	}
	pass.warmed = warmed
}

// filter brings the listed children's bounds up to date, and returns those that are within the limit.
func (pass *batchPass) filter(list []uint8) []uint8 {
	kept, table, children := 0, pass.view.bits, pass.children
	for i, c := range list {
		child, at := &children[c], pass.entries[uint8(i)]
		// Suppose that the entry rose. If its second bit says otherwise it fell, which modulo 4 is 2 more.
		shift := child.lane / 2 % 32
		risen := child.phases + 1<<shift
		fell := (risen>>shift ^ uint32(table[at/8])<<1>>(at%8)) & 2
		child.phases = (risen ^ fell<<shift) & 0x03030303
		child.slack += int16(fell) - 2
		list[kept] = c
		kept += int(uint16(^child.slack) >> 15)
	}
	return list[:kept]
}
