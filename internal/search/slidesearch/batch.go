package slidesearch

// Plain IDA* on large tables spends its time waiting: each look-up misses the cache, and the next depends on a branch
// that cannot be predicted. This search expands a batch of nodes at once, in passes that have no such branches: work
// out where every child's entry is, fetch them all, keep the children that are within the limit. The processor then
// has dozens of misses in flight. It is still depth-first, a batch at a time, so it stores next to nothing.

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/internal/search/patterndb"
	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
)

// batchSize is the most nodes expanded together. More hide more waiting, but do more work off the solution's path in
// the last round. Their children must be fewer than 256, so that a byte can index them with no bounds check.
const batchSize = 84

// BatchTables are all that Batch needs to know of a puzzle. They are safe for concurrent use.
type BatchTables struct {
	zoned *patterndb.Zoned
	views [2]*batchView

	// To find one shortest solution every needless series may be barred. To list all, only a step and its reverse.
	findOne, listAll []automatonState
}

type batchSearch struct {
	*Search
	*BatchTables
	automaton []automatonState
	layers    []*batchLayer // by depth
	pass      batchPass
}

// A batchLayer holds the children of one batch.
type batchLayer struct {
	nodes [2][256]batchNode // by view
	batchLinks
	state [256]uint16 // of the automaton
	kept  [256]uint8  // lists the children that are within the limit
}

// NewBatchTables returns Small or Large tables for a puzzle that fits zoned ones.
func NewBatchTables(ctx context.Context, p *slidestate.Puzzle, size patterndb.Size, progress func(done, total int64)) (*BatchTables, error) {
	zoned, err := patterndb.NewZoned(ctx, p, size, progress)
	if err != nil {
		return nil, err
	}
	t := &BatchTables{zoned: zoned}
	if zoned[0].Exact() {
		return t, nil
	}
	t.findOne, t.listAll = newAutomaton(p, seriesLength), newAutomaton(p, 2)
	for v := range zoned {
		t.views[v] = newBatchView(p, &zoned[v])
	}
	return t, nil
}

// Batch is IDA* on zoned tables, for a board that can be solved.
func (s *Search) Batch(tables *BatchTables) End {
	zoned, blank := tables.zoned, uint8(slices.Index(s.start, 0))
	if zoned[0].Exact() {
		return s.descend(&zoned[0], blank)
	}
	if s.batchSearch == nil {
		s.batchSearch = &batchSearch{Search: s, layers: []*batchLayer{{}}}
	}
	b, root := s.batchSearch, s.batchSearch.layers[0]
	b.BatchTables, b.automaton, root.state[0] = tables, tables.findOne, uint16(blank)
	if s.visit != nil {
		b.automaton = tables.listAll
	}
	var sums [2]int
	for v := range zoned {
		view, node := &zoned[v], &root.nodes[v][0]
		at := view.Position(s.start)
		*node = batchNode{board: at.Board, sets: at.Sets, orders: at.Orders}
		for g, entry := range view.Descend(at, view.Cell[blank], nil) {
			node.phases |= uint32(entry%4) << (8 * g)
			sums[v] += entry
		}
	}
	return s.iterate(max(sums[0], sums[1]), s.puzzle.Costs[0], func(limit int) int {
		// Every move changes each sum by 1, so a solution has their parity.
		if (limit-sums[0])%2 != 0 {
			return limit + 1
		}
		root.nodes[0][0].slack, root.nodes[1][0].slack = int16(limit-sums[0]), int16(limit-sums[1])
		b.expand(0, root.kept[:1], limit)
		return limit + 2
	})
}

// descend reads a shortest solution off a table of true distances.
func (s *Search) descend(view *patterndb.View, blank uint8) End {
	s.Path = s.Path[:0]
	view.Descend(view.Position(s.start), view.Cell[blank], func(from, _ uint8) {
		m := s.puzzle.Find(uint8(slices.Index(view.Cell[:], from)), blank)
		s.Path, blank = append(s.Path, m), m.From
	})
	s.begin()
	if s.Lower = len(s.Path) * s.puzzle.Costs[0]; s.Lower > s.Depth {
		return TooDeep
	}
	if !s.countNodes(int64(len(s.Path))) {
		return s.end
	}
	return Solved
}

// expand searches below some nodes of the layer at a depth, with so many moves left.
func (b *batchSearch) expand(depth int, batch []uint8, left int) {
	if !b.countNodes(int64(len(batch))) {
		return
	}
	if depth+1 == len(b.layers) {
		b.layers = append(b.layers, new(batchLayer))
	}
	parents, children := b.layers[depth], b.layers[depth+1]
	var count uint8
	for _, parent := range batch {
		// Write four children whatever their number, which spares a branch.
		after := &b.automaton[parents.state[parent]]
		*(*[4]uint8)(children.move[count:]) = after.moves
		*(*[4]uint16)(children.state[count:]) = after.states
		*(*[4]uint8)(children.parent[count:]) = [4]uint8{parent, parent, parent, parent}
		count += after.count
	}
	kept := children.kept[:count]
	copy(kept, everyByte[:])
	pass := &b.pass
	for v, view := range b.views {
		pass.view, pass.parents, pass.children, pass.links = view, &parents.nodes[v], &children.nodes[v], &children.batchLinks
		locate(pass, kept)
		kept = pass.filter(kept)
	}
	for ; left == 1 && len(kept) > 0 && b.end == 0; kept = kept[1:] {
		b.trace(depth+1, kept[0]) // with no move left, only the goal is within the limit
	}
	if len(kept) > batchSize {
		b.sortBySlack(children, kept)
	}
	// Batches of equal size leave no small remainder to dwindle on its own.
	for batches := (len(kept) + batchSize - 1) / batchSize; batches > 0 && b.end == 0; batches-- {
		size := len(kept) / batches
		b.expand(depth+1, kept[:size], left-1)
		kept = kept[size:]
	}
}

// sortBySlack puts the nodes with the most slack first, since they are the likeliest to lead to a solution.
func (b *batchSearch) sortBySlack(layer *batchLayer, list []uint8) {
	const ranks = 8
	var (
		rank, sorted [256]uint8
		starts       [ranks + 1]uint8
	)
	for _, c := range list {
		rank[c] = ranks - 1 - uint8(min((layer.nodes[0][c].slack+layer.nodes[1][c].slack)/2, ranks-1))
		starts[rank[c]+1]++
	}
	for r := range ranks {
		starts[r+1] += starts[r]
	}
	for _, c := range list {
		sorted[starts[rank[c]]] = c
		starts[rank[c]]++
	}
	copy(list, sorted[:])
}

var everyByte = func() (all [256]uint8) {
	for i := range all {
		all[i] = uint8(i)
	}
	return all
}()

// trace reads off the path to a node. Its ancestors are still in their layers, as the search is depth-first.
func (b *batchSearch) trace(depth int, node uint8) {
	for ; depth > 0; depth-- {
		layer := b.layers[depth]
		b.Path, node = append(b.Path, b.puzzle.Moves[layer.move[node]]), layer.parent[node]
	}
	slices.Reverse(b.Path)
	if b.visit == nil {
		b.end = Solved
		return
	}
	b.visit(b.Path)
	b.Path = b.Path[:0]
}

// EveryShortest tells visit of each solution of a board whose shortest length is known, and reports whether it got
// through them all. The puzzle must have more than eight tiles, and the length must not be 0. It is the last round of
// Batch, run to its end.
func (s *Search) EveryShortest(tables *BatchTables, length int, visit func(path []*slidestate.Move)) bool {
	s.Lower, s.Depth, s.visit = length, length, visit
	defer func() { s.visit = nil }()
	return s.Batch(tables) == TooDeep
}
