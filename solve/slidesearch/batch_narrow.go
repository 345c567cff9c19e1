package slidesearch

// The batch kernel for narrow grids. A view keeps the board in one word, and the sets and the orders of its groups in
// the four 16-bit lanes of a word each. It takes two passes, and neither has a branch that depends on the data.

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/hugepage"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// narrowTables hold what the passes need of a patterndb.Zoned, side by side.
type narrowTables [2]*narrowView

type narrowView struct {
	slides [64]narrowSlide // by Move.Index; a grid of 16 cells has at most 48 moves
	tiles  [16]narrowTile
	zones  *narrowZones
	bits   []byte
	cell   patterndb.Numbering
}

// narrowZones holds the number of each zone, by set*16 + the blank's cell. A connected board has fewer than 2^16 zones
// of a size: it has most if it is a tree, and then a set leaves 4.5 regions on average.
type narrowZones [1 << 16 * 16]uint16

// A narrowSlide is a move as one view sees it.
type narrowSlide struct {
	passed    uint64 // masks the cells between its two, once the board is shifted by low
	sign      uint64 // -1 if the tile moves towards cell 0, else 1
	cells     uint64 // its two, as a set
	nibbles   uint64 // and as a board with tile 1 on both
	from, low uint8  // as shifts of the board
	blank     uint8  // the cell that it leaves
}

// A narrowTile holds what the word of orders gains when a tile moves forward past each other one, and its group's table.
type narrowTile struct {
	pass               [16]uint64
	base, stride, lane uint64
}

// A narrowNode is a board as one view sees it.
type narrowNode struct {
	board, sets, orders uint64 // the board has a tile in each four bits
	phases              uint32 // in a byte for each group, its entry modulo 4
	slack               int16  // the moves that are left, less the sum of the entries
	lane                uint8  // of the group that moved last
}

// A narrowPass makes some children of a batch in one view.
type narrowPass struct {
	view     *narrowView
	parents  *[256]narrowNode
	children *[256]narrowNode
	links    *batchLinks

	entries [256]uint64 // by place in the list of children: where the entry of the group that moved is
	zones   [256]uint32 // for locateNarrowInGo, an index of the view's
	warmed  uint8       // keeps loads that are made only to fill the cache
}

type narrowKernel struct {
	*narrowTables
	layers []*[2][256]narrowNode // by depth and view
	pass   narrowPass
}

func newNarrowTables(p *slidestate.Puzzle, zoned *patterndb.Zoned) *narrowTables {
	t, numbers := new(narrowTables), map[*patterndb.Zones]*narrowZones{}
	for v, groups := range zoned.Views {
		zones := groups[0].Zones
		if numbers[zones] == nil {
			numbers[zones] = newNarrowZones(zones)
		}
		t[v] = &narrowView{zones: numbers[zones], bits: zoned.Bits, cell: groups[0].Cell}
		t[v].addSlides(p)
		t[v].addTiles(groups)
	}
	return t
}

func newNarrowZones(zones *patterndb.Zones) *narrowZones {
	numbers := (*narrowZones)(hugepage.Make[uint16](len(narrowZones{})))
	for _, list := range zones.List {
		for number, zone := range list {
			for region := zone.Region; region != 0; region &= region - 1 {
				numbers[int(zone.Set)*16+bits.TrailingZeros32(region)] = uint16(number)
			}
		}
	}
	return numbers
}

func (v *narrowView) addSlides(p *slidestate.Puzzle) {
	for i, m := range p.Moves {
		from, to := v.cell[m.From], v.cell[m.To]
		low, high := min(from, to)+1, max(from, to)
		v.slides[i] = narrowSlide{
			passed: 1<<(4*(high-low)) - 1, sign: 1, cells: 1<<from | 1<<to, nibbles: 1<<(4*from) | 1<<(4*to),
			from: 4 * from, low: 4 * low, blank: from,
		}
		if to < from {
			v.slides[i].sign -= 2
		}
	}
}

func (v *narrowView) addTiles(groups []patterndb.Group) {
	for g, group := range groups {
		for i, tile := range group.Tiles {
			v.tiles[tile] = narrowTile{base: group.Base, stride: group.Stride, lane: uint64(16 * g)}
			for j, other := range group.Tiles {
				v.tiles[tile].pass[other] = uint64(patterndb.PassGain[i][j]) << (16 * g)
			}
		}
	}
}

func (t *narrowTables) newKernel() batchKernel { return &narrowKernel{narrowTables: t} }

func (k *narrowKernel) addLayer() { k.layers = append(k.layers, new([2][256]narrowNode)) }

func (k *narrowKernel) setRoot(view int, board slidestate.Board, groups []patterndb.Reading, slack int) {
	root := narrowNode{slack: int16(slack)}
	for cell, tile := range board {
		root.board |= uint64(tile) << (4 * k.narrowTables[view].cell[cell])
	}
	for g, group := range groups {
		root.sets |= uint64(group.Set) << (16 * g)
		root.orders |= uint64(group.Order) << (16 * g)
		root.phases |= uint32(group.Entry%4) << (8 * g)
	}
	k.layers[0][view][0] = root
}

func (k *narrowKernel) makeChildren(depth int, links *batchLinks, list []uint8) []uint8 {
	parents, children, pass := k.layers[depth], k.layers[depth+1], &k.pass
	for v, view := range k.narrowTables {
		pass.view, pass.parents, pass.children, pass.links = view, &parents[v], &children[v], links
		locateNarrow(pass, list)
		list = pass.filter(list)
	}
	return list
}

func (k *narrowKernel) slacks(depth int, list []uint8, mean *[256]int16) {
	nodes := k.layers[depth]
	for _, c := range list {
		mean[c] = (nodes[0][c].slack + nodes[1][c].slack) / 2
	}
}

// locateNarrowInGo makes the listed children, all but their bounds, finds where their entries are, and gets those into the
// cache. The loads that may miss have loops to themselves, so that many overlap.
func locateNarrowInGo(pass *narrowPass, list []uint8) {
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
func (pass *narrowPass) filter(list []uint8) []uint8 {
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
