package slidesearch

// A job of many short scrambles searches the neighbourhood of the goal over and over. Searching it once, and keeping
// every board there with its solution, answers most such boards by one look-up. The others need only be searched as
// far as its edge (perimeter search: Dillenburg and Nelson, 1994).

import (
	"context"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/hugepage"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// A Perimeter holds every board within some steps of the goal. It is safe for concurrent use.
type Perimeter struct {
	bound  *patterndb.Bound // for the boards beyond
	depth  int
	stride int // 2 if a board's solutions and its bounds all have one parity, else 1

	routes []route // open-addressed by key, and at most half full
	shift  uint    // takes a hash to its first slot

	// Most look-ups are of boards that are not there. This Bloom filter, with four bits of one word for each board, turns
	// nearly all of those away without leaving the processor's cache.
	filter []uint64
}

const slotsPerWord = 16 // of the filter

// A route is a board with a shortest solution, last step first. It fills half a cache line.
type route struct {
	key    uint64 // never 0, since a board has a tile
	length uint8
	moves  [23]uint8
}

// FitsPerimeter reports whether a puzzle can have a Perimeter.
func FitsPerimeter(p *slidestate.Puzzle) bool { return FitsSleepSets(p) && p.Cells <= 16 && !p.Repeats }

// keyOf packs a board of at most 16 cells.
func keyOf(b slidestate.Board) (key uint64) {
	for cell, tile := range b {
		key |= uint64(tile) << (4 * cell % 64)
	}
	return key
}

// NewPerimeter searches out from the goal until it has finished a depth with enough boards.
func NewPerimeter(ctx context.Context, p *slidestate.Puzzle, bound *patterndb.Bound, enough int) (*Perimeter, error) {
	r := &Perimeter{bound: bound, stride: 1}
	if p.Grid {
		r.stride = 2
	}
	boards := []uint64{keyOf(p.Goals[0])}
	r.resize(2 << bits.Len(uint(2*enough))) // as a rule the last depth doubles the boards
	r.add(route{key: boards[0]})
	for next := 0; len(boards) < enough && r.depth < len(route{}.moves); r.depth++ {
		for end := len(boards); next < end; next++ {
			from := *r.slot(boards[next])
			for _, m := range p.Moves {
				tile := from.key >> (4 * m.From) & 15
				if from.key>>(4*m.To)&15 != 0 || tile == 0 {
					continue
				}
				to := route{from.key ^ tile<<(4*m.From) ^ tile<<(4*m.To), from.length + 1, from.moves}
				to.moves[r.depth] = uint8(m.Reverse.Index)
				if r.find(to.key) == nil {
					if boards = append(boards, to.key); 2*len(boards) > len(r.routes) {
						r.resize(2 * len(r.routes))
					}
					r.add(to)
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Perimeter) resize(slots int) {
	old := r.routes
	r.routes, r.filter, r.shift = hugepage.Make[route](slots), make([]uint64, slots/slotsPerWord), uint(64-bits.TrailingZeros(uint(slots)))
	for _, way := range old {
		if way.key != 0 {
			r.add(way)
		}
	}
}

// hash returns a key's first slot, and its bits in the filter's word for that slot.
func (r *Perimeter) hash(key uint64) (slot int, mark uint64) {
	high, low := bits.Mul64(key, 0x9e3779b97f4a7c15)
	return int((high ^ low) >> (r.shift % 64)), 1<<(high%64) | 1<<(high>>6%64) | 1<<(high>>12%64) | 1<<(high>>18%64)
}

// slot returns the key's route, or the free slot in which it belongs.
func (r *Perimeter) slot(key uint64) *route {
	at, _ := r.hash(key)
	for r.routes[at].key != key && r.routes[at].key != 0 {
		at = (at + 1) & (len(r.routes) - 1)
	}
	return &r.routes[at]
}

func (r *Perimeter) add(way route) {
	at, mark := r.hash(way.key)
	r.filter[uint(at)/slotsPerWord] |= mark
	*r.slot(way.key) = way
}

func (r *Perimeter) mayHold(key uint64) bool {
	at, mark := r.hash(key)
	return r.filter[uint(at)/slotsPerWord]&mark == mark
}

func (r *Perimeter) find(key uint64) *route {
	if r.mayHold(key) {
		if way := r.slot(key); way.key != 0 {
			return way
		}
	}
	return nil
}

// ToPerimeter is SleepSets that stops at a perimeter.
func (s *Search) ToPerimeter(r *Perimeter) End {
	key, cost := keyOf(s.start), s.puzzle.Costs[0]
	way := r.find(key)
	if way == nil {
		return s.searchBySleepSets(r.bound, r, key)
	}
	s.begin()
	if s.Lower = int(way.length) * cost; s.Lower > s.Depth {
		return TooDeep
	}
	if !s.countNodes(1) {
		return s.end
	}
	s.Path = way.appendMoves(s.Path[:0], s.puzzle)
	slices.Reverse(s.Path)
	return Solved
}

func (way *route) appendMoves(path []*slidestate.Move, p *slidestate.Puzzle) []*slidestate.Move {
	for _, m := range way.moves[:way.length] {
		path = append(path, p.Moves[m])
	}
	return path
}

// stepToPerimeter expands a board whose next step must land inside the perimeter. It looks each child up in the
// perimeter, which is cheaper than reading the pattern databases and rules out more.
func (z *sleepSearch) stepToPerimeter(awake, key uint64) {
	r := z.perimeter
	z.over = min(z.over, r.stride)
	for ; awake != 0; awake &= awake - 1 {
		i := bits.TrailingZeros64(awake) % 64
		step := &z.steps[i]
		child := key ^ key>>(4*step.from%64)&15*step.nibbles
		if !r.mayHold(child) {
			continue
		}
		if way := r.slot(child); way.key != 0 {
			z.Path, z.end = append(way.appendMoves(z.Path, z.puzzle), z.puzzle.Moves[i]), Solved
			return
		}
	}
}
