package slidesearch

// The batch kernel for grids of up to 25 cells. A board no longer fits in a word, so a view keeps none: the views share
// one, which says only which tile a move takes. A group is its set and its order. The moving tile's place in reading
// order, before and after, is a count of the set's bits, and a small table gives the new order from those two.
//
// Each look-up needs two loads that may miss the cache, of the set's zones and then of the entry. Each has a pass of
// its own over the children, with no branch that depends on the data, so that the misses overlap.

import (
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// wideTables hold what the passes need of a patterndb.Zoned, side by side.
type wideTables struct {
	views    [2]wideView
	from, to [256]uint8 // by Move.Index
	zones    *patterndb.Zones
	bits     []byte
}

// A wideView holds the group of each tile.
type wideView [32]*wideGroup

type wideGroup struct {
	slides       [128]wideSlide // by Move.Index; a grid of 25 cells has at most 80 moves
	high         *[highSets]uint32
	reorder      [][64]uint16 // by order, and by 8 times the tile's old place plus its new one
	base, stride uint64
	number       uint64 // in its view
}

// A wideSlide is a move as one group sees it.
type wideSlide struct {
	cells                uint32 // its two, as a set
	beforeFrom, beforeTo uint32 // the other cells that come before each of them
	blank                uint32 // the cell that it leaves
}

// A wideNode is a board as one view sees it.
type wideNode struct {
	sets   [patterndb.ZonedGroups]uint32 // from phaseShift up, the group's entry modulo 4
	orders [patterndb.ZonedGroups]uint16
	slack  int16 // the moves that are left, less the sum of the entries
}

const (
	phaseShift = 30
	lowCells   = patterndb.LowCells
	highSets   = 1 << (patterndb.ZonedCells - lowCells)
)

// A wideLayer holds the children of one batch.
type wideLayer struct {
	nodes  [2][256]wideNode // by view
	boards [256][32]uint8   // of the children that were kept; the blank's cell is stale
	tiles  [256]uint8       // the tile that moved
}

type wideKernel struct {
	*wideTables
	layers []*wideLayer // by depth
	pass   widePass
}

// A widePass makes some children of a batch in one view.
type widePass struct {
	view              *wideView
	low               *[1 << lowCells]uint16
	sets              []patterndb.SetZones
	bits              []byte
	parents, children *[256]wideNode
	links             *batchLinks
	tiles             *[256]uint8

	lookups [256]wideLookup // by place in the list of children
	warmed  uint8           // keeps loads that are made only to fill the cache
}

// A wideLookup says where the entry of the group that moved is.
type wideLookup struct {
	entry        uint64
	rank         uint32 // of the set
	blank, group uint8
}

func newWideTables(p *slidestate.Puzzle, zoned *patterndb.Zoned) *wideTables {
	t := &wideTables{zones: zoned.Views[0][0].Zones, bits: zoned.Bits}
	for i, m := range p.Moves {
		t.from[i], t.to[i] = m.From, m.To
	}
	reorders := map[int][][64]uint16{} // by size
	for v, view := range zoned.Views {
		for number, g := range view {
			size := len(g.Tiles)
			if reorders[size] == nil {
				reorders[size] = reordersByOrder(size)
			}
			group := &wideGroup{high: &t.zones.High[size], reorder: reorders[size], base: g.Base, stride: g.Stride, number: uint64(number)}
			for i, m := range p.Moves {
				from, to := uint32(1)<<g.Cell[m.From], uint32(1)<<g.Cell[m.To]
				group.slides[i] = wideSlide{from | to, from - 1, (to - 1) &^ from, uint32(g.Cell[m.From])}
			}
			for _, tile := range g.Tiles {
				t.views[v][tile] = group
			}
		}
	}
	return t
}

// reordersByOrder puts all that can become of an order together, since a search meets few orders at a time.
func reordersByOrder(size int) [][64]uint16 {
	tables := patterndb.Reorders(size)
	rows := make([][64]uint16, len(tables[0][0]))
	for was := range size {
		for is := range size {
			for order, moved := range tables[was][is] {
				rows[order][8*was+is] = moved
			}
		}
	}
	return rows
}

func (t *wideTables) newKernel() batchKernel {
	return &wideKernel{wideTables: t, pass: widePass{low: &t.zones.Low, sets: t.zones.Sets, bits: t.bits}}
}

func (k *wideKernel) addLayer() {
	k.layers = append(k.layers, new(wideLayer))
}

func (k *wideKernel) setRoot(view int, board slidestate.Board, groups []patterndb.Reading, slack int) {
	root := wideNode{slack: int16(slack)}
	for g, group := range groups {
		root.sets[g], root.orders[g] = group.Set|uint32(group.Entry)<<phaseShift, group.Order
	}
	k.layers[0].nodes[view][0] = root
	copy(k.layers[0].boards[0][:], board)
}

func (k *wideKernel) makeChildren(depth int, links *batchLinks, list []uint8) []uint8 {
	parents, children, pass := k.layers[depth], k.layers[depth+1], &k.pass
	for c := range uint8(len(list)) {
		children.tiles[c] = parents.boards[links.parent[c]][k.from[links.move[c]]%32]
	}
	pass.links, pass.tiles = links, &children.tiles
	for v := range k.views {
		pass.view, pass.parents, pass.children = &k.views[v], &parents.nodes[v], &children.nodes[v]
		list = list[:filterWide(pass, list)]
	}
	for _, c := range list {
		children.boards[c] = parents.boards[links.parent[c]]
		children.boards[c][k.to[links.move[c]]%32] = children.tiles[c]
	}
	return list
}

func (k *wideKernel) slacks(depth int, list []uint8, mean *[256]int16) {
	nodes := &k.layers[depth].nodes
	for _, c := range list {
		mean[c] = (nodes[0][c].slack + nodes[1][c].slack) / 2
	}
}

// filterWideInGo makes the listed children, and moves those that are within the limit to the front of the list.
func filterWideInGo(pass *widePass, list []uint8) (kept int) {
	lookups, sets, table := pass.lookups[:len(list)], pass.sets, pass.bits
	for i, c := range list {
		group, parent, child := pass.view[pass.tiles[c]%32], &pass.parents[pass.links.parent[c]], &pass.children[c]
		g, slide := group.number, &group.slides[pass.links.move[c]%128]
		set := parent.sets[g]
		was, is := bits.OnesCount32(set&slide.beforeFrom), bits.OnesCount32(set&slide.beforeTo)
		order := group.reorder[parent.orders[g]][uint(8*was+is)%64]
		set ^= slide.cells
		*child = *parent
		child.sets[g], child.orders[g] = set, order
		rank := group.high[set>>lowCells%highSets] + uint32(pass.low[set%(1<<lowCells)])
		lookups[i] = wideLookup{group.base + uint64(order)*group.stride, rank, uint8(slide.blank), uint8(g)}
	}
	for i := range lookups {
		at := &lookups[i]
		at.entry += uint64(sets[at.rank].First) + uint64(sets[at.rank].Region[at.blank])
	}
	var warmed uint8
	for i := range lookups {
		warmed ^= table[lookups[i].entry/8]
	}
	pass.warmed = warmed
	for i, c := range list {
		child, at := &pass.children[c], &lookups[i]
		// Suppose that the entry rose. If its second bit says otherwise it fell, which modulo 4 is 2 more.
		risen := child.sets[at.group] + 1<<phaseShift
		fell := (risen>>phaseShift ^ uint32(table[at.entry/8])<<1>>(at.entry%8)) & 2
		child.sets[at.group] = risen ^ fell<<phaseShift
		child.slack += int16(fell) - 2
		list[kept] = c
		kept += int(uint16(^child.slack) >> 15)
	}
	return kept
}
