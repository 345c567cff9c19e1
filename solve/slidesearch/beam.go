package slidesearch

// A beam search is breadth-first, but keeps at each depth only the new states that look nearest to the goal. Judged by
// the tables alone it would soon have most tiles home and a few stranded among them, so it also counts strain: the sum
// of the squares of the tiles' distances from home. Boards much larger than 7x7 leave it few states to a depth, and it
// may stall.

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

const (
	beamEffort  = 8_000_000 // in moves weighed; storing a state counts as several
	guideWeight = 5         // against strain; the best of those tried on 5x5 and 6x6 boards
)

type beam struct {
	*Search
	tree
	bound  *patterndb.Bound
	strain [][slidestate.MaxCells]int32 // by tile and cell

	layer, next   []beamState
	boards, spare slidestate.Board // those of layer and of next, end to end
	choices       []beamChoice
	ranked        queue // of choices
	moves         []*slidestate.Move
	packed        []byte
}

// A beamScore is how near a state looks. Only at the goal is the strain 0, and then so is the score.
type beamScore struct{ strain, score int32 }

type beamState struct {
	beamScore
	number, spent int
}

// A beamChoice is a move from a state of the layer.
type beamChoice struct {
	beamScore
	parent, move int32
}

// beam returns the way to a goal, given by its labels, or else to the state that looked nearest to it.
func (s *Search) beam(goal slidestate.Board, bound *patterndb.Bound) []*slidestate.Move {
	p := s.puzzle
	b := &beam{Search: s, bound: bound, boards: slices.Clone(s.start)}
	strain, steps := b.measure(goal)
	s.cursor.Set(bound, s.start)
	best, bestDepth := beamState{beamScore: b.evaluate(strain)}, 0
	b.layer = append(b.layer, best)
	b.reset(p.Pack(nil, s.start, 0))
	defer b.free()

	// A tile's step towards home takes about two moves. The search may run to twice that guess.
	depth := 2*steps + p.Opening + 20
	most := min(int64(2*beamEffort/(Work(p)+p.Cells/4+8)), s.Limits.Nodes, s.States)
	width, patience := max(1, int(most/2)/depth), 2*p.Cells+50

	for played := 0; best.score > 0 && played < max(bestDepth, p.Opening)+patience; played++ {
		if b.Len()+width > int(most) || s.interrupted() || !b.reserve(s, most, StateBytes(p)) {
			break
		}
		b.rankMoves(played)
		b.choose(width, played+1)
		for _, state := range b.layer {
			if state.score < best.score {
				best, bestDepth = state, played+1
			}
		}
	}
	return b.appendPath(s.Path[:0], p, best.number)
}

// measure fills in the strains, and returns the start's, and the sum of its tiles' distances from home.
func (b *beam) measure(goal slidestate.Board) (strain int32, steps int) {
	p, distances := b.puzzle, b.puzzle.Distances()
	b.strain = make([][slidestate.MaxCells]int32, p.Tiles+1)
	for tile := 1; tile <= p.Tiles; tile++ {
		away := slices.Repeat([]uint8{slidestate.Far}, p.Cells)
		for home, label := range goal {
			for cell := 0; label == p.Label[tile] && cell < p.Cells; cell++ {
				away[cell] = min(away[cell], distances[home][cell])
			}
		}
		for cell, distance := range away {
			b.strain[tile][cell] = int32(distance) * int32(distance)
		}
		cell := slices.Index(b.start, uint8(tile))
		strain, steps = strain+b.strain[tile][cell], steps+int(away[cell])
	}
	return strain, steps
}

// evaluate scores the cursor's board, which has so much strain.
func (b *beam) evaluate(strain int32) beamScore {
	return beamScore{strain, strain + guideWeight*int32(b.cursor.Guide())}
}

// rankMoves ranks the moves from the layer's states.
func (b *beam) rankMoves(played int) {
	p, at := b.puzzle, &b.cursor
	b.choices, b.ranked = b.choices[:0], b.ranked[:0]
	for i, state := range b.layer {
		at.Set(b.bound, b.boards[i*p.Cells:][:p.Cells])
		b.moves = p.Legal(b.moves[:0], at.Board, played)
		for _, m := range b.moves {
			if played > p.Opening && int32(m.Reverse.Index) == b.links[state.number].move {
				continue
			}
			strain := state.strain - b.strainAlong(m)
			at.Play(m)
			look := b.evaluate(strain + b.strainAlong(m))
			at.Play(m.Reverse)
			// Where costs differ, states of one depth differ in what they have spent. A step is 2 of the guide.
			b.ranked.push(int(look.score)+2*guideWeight*(state.spent+m.Cost)/p.Costs[0], len(b.choices))
			b.choices = append(b.choices, beamChoice{look, int32(i), int32(m.Index)})
		}
	}
}

// strainAlong returns the strain of the tiles on a move's cells.
func (b *beam) strainAlong(m *slidestate.Move) (strain int32) {
	for _, cell := range m.Line {
		strain += b.strain[b.cursor.Board[cell]][cell]
	}
	return strain
}

// choose makes the next layer of the best moves that lead to new states.
func (b *beam) choose(width, played int) {
	p := b.puzzle
	b.next, b.spare = b.next[:0], b.spare[:0]
	for len(b.next) < width {
		_, i, ok := b.ranked.pop()
		if !ok {
			break
		}
		choice, end := b.choices[i], len(b.spare)
		parent, m := b.layer[choice.parent], p.Moves[choice.move]
		b.spare = append(b.spare, b.boards[int(choice.parent)*p.Cells:][:p.Cells]...)
		p.Apply(b.spare[end:], m)
		b.packed = p.Pack(b.packed[:0], b.spare[end:], played)
		if number, added := b.add(b.packed, parent.number, m); added {
			b.next = append(b.next, beamState{choice.beamScore, number, parent.spent + m.Cost})
		} else {
			b.spare = b.spare[:end]
		}
	}
	b.layer, b.next, b.boards, b.spare = b.next, b.layer, b.spare, b.boards
}
