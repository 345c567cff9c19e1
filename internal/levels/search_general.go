package levels

import (
	"bytes"
	"errors"
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// generalSearch knows nothing of a puzzle but its moves, its deal and its Vary.
func generalSearch[S any](rules puzzle.Rules[S, puzzle.Move]) Searcher[S] {
	dealer, deals := rules.(puzzle.Dealer[S])
	_, varies := rules.(puzzle.Varier[S])
	return Searcher[S]{
		Steps: func(job *plan.Job) *plan.Range {
			if deals {
				return nil
			}
			return SearchSteps(job, 1)
		},
		NewVariation: func() Variation[S] { return generalVariation(rules) },
		NewSurvey:    func() Survey[S] { return (&surveyor[S]{rules: rules}).survey },
		Varies:       varies,
		Shortens:     true,
		List: func(*plan.Job) (Space[S], bool) {
			if deals && !varies {
				return everyDeal(dealer)
			}
			return Space[S]{}, false
		},
	}
}

// generalVariation changes a level by the rules' Vary, or its position by a walk, which is longer the more it lacks.
func generalVariation[S any](rules puzzle.Rules[S, puzzle.Move]) Variation[S] {
	own, varies := rules.(puzzle.Varier[S])
	var moves []puzzle.Move
	var before, after []byte
	return func(random *randstream.Stream, from *Trial[S]) (S, bool) {
		if varies && (from.exhausted || random.Below(4) > 0) {
			before = rules.Pack(before[:0], from.Board)
			varied := own.Vary(from.Board, random.Below)
			if after = rules.Pack(after[:0], from.Board); !bytes.Equal(before, after) {
				panic(tracedPanic{errors.New("found that the puzzle's Vary method is wrong: it must change a copy, but it changed the level that it was given")})
			}
			return varied, true
		}
		s, lacks := from.Board, max(float64(from.LacksMoves), from.LacksBits, 0)
		for range 1 + random.Below(4+int(min(10*lacks, 1000))) {
			if moves = rules.Moves(moves[:0], s); len(moves) > 0 {
				s = rules.Play(*new(S), s, moves[random.Below(len(moves))])
			}
		}
		return s, false
	}
}

// everyDeal lists a puzzle's deals, if they are few, by answering its calls for random numbers in every possible way.
// The answers count up like an odometer.
func everyDeal[S any](dealer puzzle.Dealer[S]) (s Space[S], small bool) {
	const mostDeals = 200_000
	type digit struct{ value, base int }
	var digits []digit
	var deals []S
	random := randstream.New()
	for len(deals) < mostDeals {
		used, ways := 0, 1
		deals = append(deals, dealer.Deal(func(n int) int {
			if ways = min(ways*min(n, mostDeals+1), mostDeals+1); ways > mostDeals {
				return random.Below(n) // a deal that tries until it succeeds must be let to end
			}
			if used == len(digits) {
				digits = append(digits, digit{0, n})
			}
			used++
			return digits[used-1].value
		}))
		if ways > mostDeals {
			break
		}
		for len(digits) > 0 && digits[len(digits)-1].value+1 == digits[len(digits)-1].base {
			digits = digits[:len(digits)-1]
		}
		if len(digits) == 0 {
			return Space[S]{Size: len(deals), At: func(number int) S { return deals[number] }}, true
		}
		digits[len(digits)-1].value++
	}
	return s, false
}

// A surveyor finds the length of every position that a level can reach, all at once: it lists them, and then works back
// from the solved ones. It keeps its memory from one level to the next.
type surveyor[S any] struct {
	rules puzzle.Rules[S, puzzle.Move]

	seen      stateset.Set
	positions []S     // by number; those past seen.Len are spare
	lastIn    []int32 // by number: the last of the edges that lead there
	edges     []inEdge
	lengths   []int
	queue     []int32

	moves  []puzzle.Move
	packed []byte
}

// An inEdge is a move into a position. Those into one position are chained, and the first has noEdge before it.
type inEdge struct{ from, cost, before int32 }

const noEdge = -1

// survey is a Survey. The position lasts until the next call.
func (v *surveyor[S]) survey(random *randstream.Stream, level S, band plan.Range, limit int) (position S, length int, listed bool) {
	if !v.list(level, limit) {
		return level, 0, false
	}
	v.workBack()
	position, length = level, -1
	nearest, ties := math.MaxInt, 0
	for number, candidate := range v.lengths {
		if candidate == math.MaxInt {
			continue
		}
		gap := max(band.Min-candidate, candidate-band.Max, 0)
		if gap < nearest {
			nearest, ties = gap, 0
		}
		if gap == nearest {
			if ties++; random.Below(ties) == 0 {
				position, length = v.positions[number], candidate
			}
		}
	}
	return position, length, true
}

// list finds the positions and the moves between them, and reports whether they are few enough. It plays on from solved
// positions, since those beyond them are levels too.
func (v *surveyor[S]) list(level S, limit int) bool {
	var none S
	costOf := puzzle.Costs(v.rules)
	v.packed = v.rules.Pack(v.packed[:0], level)
	width := len(v.packed)
	v.seen.Reset(width)
	v.seen.Add(v.packed)
	if v.positions == nil {
		v.positions = []S{none, none}
	}
	v.positions[0], v.lastIn, v.edges = level, append(v.lastIn[:0], noEdge), v.edges[:0]
	for from := 0; from != v.seen.Len(); from++ { // the set grows meanwhile
		v.moves = v.rules.Moves(v.moves[:0], v.positions[from])
		for _, move := range v.moves {
			next := &v.positions[v.seen.Len()]
			*next = v.rules.Play(*next, v.positions[from], move)
			v.packed = v.rules.Pack(v.packed[:0], *next)
			cost := costOf(move)
			if len(v.packed) != width || cost < 1 {
				return false // the solver will say what is wrong with the rules
			}
			to, added := v.seen.Add(v.packed)
			if added {
				if to == limit {
					return false
				}
				if v.lastIn = append(v.lastIn, noEdge); len(v.positions) == v.seen.Len() {
					v.positions = append(v.positions, none)
				}
			}
			v.edges = append(v.edges, inEdge{int32(from), int32(cost), v.lastIn[to]})
			v.lastIn[to] = int32(len(v.edges) - 1)
		}
	}
	return true
}

// workBack gives each position its length, or MaxInt. Where moves differ in cost, a position may be queued again.
func (v *surveyor[S]) workBack() {
	v.lengths, v.queue = v.lengths[:0], v.queue[:0]
	for number, position := range v.positions[:v.seen.Len()] {
		v.lengths = append(v.lengths, math.MaxInt)
		if v.rules.Solved(position) {
			v.lengths[number], v.queue = 0, append(v.queue, int32(number))
		}
	}
	for at := 0; at != len(v.queue); at++ { // the queue grows meanwhile
		to := v.queue[at]
		for e := v.lastIn[to]; e != noEdge; e = v.edges[e].before {
			edge := v.edges[e]
			if length := v.lengths[to] + int(edge.cost); length < v.lengths[edge.from] {
				v.lengths[edge.from], v.queue = length, append(v.queue, edge.from)
			}
		}
	}
}
