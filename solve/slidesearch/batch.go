package slidesearch

// Plain IDA* on large tables spends its time waiting: each look-up misses the cache, and the next depends on a branch
// that cannot be predicted. This search expands a batch of nodes at once, in passes that have no such branches: work
// out where every child's entry is, fetch them all, keep the children that are within the limit. The processor then
// has dozens of misses in flight. It is still depth-first, a batch at a time, so it stores next to nothing.

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// batchSize is the most nodes expanded together. More hide more waiting, but do more work off the solution's path in
// the last round. Their children must be fewer than 256, so that a byte can index them with no bounds check.
const batchSize = 84

// BatchTables are all that Batch needs to know of a puzzle. They are safe for concurrent use.
type BatchTables struct {
	zoned     *patterndb.Zoned
	newKernel func() batchKernel

	// To find one shortest solution every needless series may be barred. To list all, only a step and its reverse.
	findOne, listAll []automatonState
}

// A batchKernel keeps the boards of one search, as each view of the tables sees them, in a layer for each depth.
type batchKernel interface {
	addLayer()

	// setRoot makes a board the first node of layer 0. Its slack is the limit less the sum of its entries.
	setRoot(view int, board slidestate.Board, groups []patterndb.Reading, slack int)

	// makeChildren fills the layer below a depth with the children 0, 1, 2... of the list, and shortens the list to
	// those that are within the limit.
	makeChildren(depth int, links *batchLinks, list []uint8) []uint8

	// slacks notes each listed node's mean slack over the views.
	slacks(depth int, list []uint8, mean *[256]int16)
}

type batchSearch struct {
	*Search
	tables    *BatchTables
	kernel    batchKernel
	automaton []automatonState
	layers    []*batchLayer         // by depth
	root      [][]patterndb.Reading // by view and group
	slacks    [256]int16
}

// A batchLayer lists the children of one batch.
type batchLayer struct {
	batchLinks
	state [256]uint16 // of the automaton
	kept  [256]uint8  // the children that are within the limit
}

// batchLinks say how each child comes about.
type batchLinks struct{ parent, move [256]uint8 }

// FitsWideBatch reports whether Batch suits a grid that is not narrow.
func FitsWideBatch(p *slidestate.Puzzle) bool {
	return patterndb.FitsZoned(p) && !patterndb.IsNarrow(p) && TreeLike(p)
}

// NewBatchTables returns Small or Large tables for a puzzle that fits zoned ones.
func NewBatchTables(ctx context.Context, p *slidestate.Puzzle, size patterndb.Size, progress func(done, total int64)) (*BatchTables, error) {
	zoned, err := patterndb.NewZoned(ctx, p, size, progress)
	if err != nil {
		return nil, err
	}
	t := &BatchTables{zoned: zoned}
	if zoned.Exact() {
		return t, nil
	}
	t.findOne, t.listAll = newAutomaton(p, seriesLength), newAutomaton(p, 2)
	if patterndb.IsNarrow(p) {
		t.newKernel = newNarrowTables(p, zoned).newKernel
	} else {
		t.newKernel = newWideTables(p, zoned).newKernel
	}
	return t, nil
}

// Batch is IDA* on zoned tables, for a board that can be solved.
func (s *Search) Batch(tables *BatchTables) End {
	if tables.zoned.Exact() {
		return s.descend(tables.zoned)
	}
	b := s.batches[tables]
	if b == nil {
		b = &batchSearch{Search: s, tables: tables, kernel: tables.newKernel(), root: make([][]patterndb.Reading, len(tables.zoned.Views))}
		b.addLayer()
		s.batches[tables] = b
	}
	b.automaton, b.layers[0].state[0] = tables.findOne, uint16(slices.Index(s.start, 0))
	if s.visit != nil {
		b.automaton = tables.listAll
	}
	estimate := b.readRoot()
	return s.iterate(estimate, s.puzzle.Costs[0], func(limit int) int {
		// Every move changes each view's sum by 1, so a solution has their parity.
		if (limit-estimate)%2 != 0 {
			return limit + 1
		}
		for v, groups := range b.root {
			b.kernel.setRoot(v, s.start, groups, limit-sumEntries(groups))
		}
		b.expand(0, b.layers[0].kept[:1], limit)
		return limit + 2
	})
}

func (b *batchSearch) addLayer() {
	b.layers = append(b.layers, new(batchLayer))
	b.kernel.addLayer()
}

// readRoot looks up the start in every table, and returns its lower bound.
func (b *batchSearch) readRoot() (estimate int) {
	zoned := b.tables.zoned
	for v, view := range zoned.Views {
		b.root[v] = b.root[v][:0]
		for g := range view {
			b.root[v] = append(b.root[v], zoned.Read(&view[g], b.start, nil))
		}
		estimate = max(estimate, sumEntries(b.root[v]))
	}
	return estimate
}

func sumEntries(groups []patterndb.Reading) (sum int) {
	for _, group := range groups {
		sum += group.Entry
	}
	return sum
}

// descend reads a shortest solution off a table of true distances.
func (s *Search) descend(zoned *patterndb.Zoned) End {
	s.Path = s.Path[:0]
	blank := uint8(slices.Index(s.start, 0))
	zoned.Read(&zoned.Views[0][0], s.start, func(from uint8) {
		s.Path, blank = append(s.Path, s.puzzle.Find(from, blank)), from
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
		b.addLayer()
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
	kept = b.kernel.makeChildren(depth, &children.batchLinks, kept)
	for ; left == 1 && len(kept) > 0 && b.end == 0; kept = kept[1:] {
		b.trace(depth+1, kept[0]) // with no move left, only the goal is within the limit
	}
	if len(kept) > batchSize {
		b.sortBySlack(depth+1, kept)
	}
	// Batches of equal size leave no small remainder to dwindle on its own.
	for batches := (len(kept) + batchSize - 1) / batchSize; batches > 0 && b.end == 0; batches-- {
		size := len(kept) / batches
		b.expand(depth+1, kept[:size], left-1)
		kept = kept[size:]
	}
}

// sortBySlack puts the nodes with the most slack first, since they are the likeliest to lead to a solution.
func (b *batchSearch) sortBySlack(depth int, list []uint8) {
	const ranks = 8
	var (
		rank, sorted [256]uint8
		starts       [ranks + 1]uint8
	)
	b.kernel.slacks(depth, list, &b.slacks)
	for _, c := range list {
		rank[c] = ranks - 1 - uint8(min(b.slacks[c], ranks-1))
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
