package slidesearch

// Iterative deepening stores nothing, so its cost is in reaching one board by many paths. Most such paths differ only
// in the order of moves that do not meet, or spend two moves where one would do. Those can be seen from the path
// alone, and are cut.

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

type idaStar struct {
	*Search
	blanks      []uint8
	moves       []*slidestate.Move // a stack of the moves yet to be tried at each depth
	limit, next int
}

// IDAStar is IDA* under any rules. It need not end on a board that cannot be solved.
func (s *Search) IDAStar(bound *patterndb.Bound) End {
	d := &s.idaStar
	d.Search, d.blanks = s, appendBlanks(d.blanks[:0], s.start)
	s.cursor.Set(bound, s.start)
	return s.iterate(s.cursor.Lower(0), 1, func(limit int) int {
		d.limit, d.next, d.moves = limit, never, d.moves[:0]
		d.expand(0)
		return d.next
	})
}

func appendBlanks(dst []uint8, b slidestate.Board) []uint8 {
	for cell, tile := range b {
		if tile == 0 {
			dst = append(dst, uint8(cell))
		}
	}
	return dst
}

func (d *idaStar) expand(spent int) {
	if !d.countNodes(1) {
		return
	}
	p, at, played, first := d.puzzle, &d.cursor, len(d.Path), len(d.moves)
	for i, blank := range d.blanks {
		d.moves = p.LegalInto(d.moves[:first], at.Board, blank, played)
		for _, m := range d.moves[first:] {
			if d.redundant(m) {
				continue
			}
			at.Play(m)
			lower := at.Lower(played + 1)
			if total := spent + m.Cost + lower; total > d.limit {
				d.next = min(d.next, total)
			} else {
				d.Path, d.blanks[i] = append(d.Path, m), m.From
				if lower == 0 && p.Solved(at.Board) {
					d.end = Solved
				} else {
					d.expand(spent + m.Cost)
				}
				if d.end != 0 {
					return
				}
				d.Path, d.blanks[i] = d.Path[:played], blank
			}
			at.Play(m.Reverse)
		}
	}
	d.moves = d.moves[:first]
}

// redundant reports whether m need not follow the path.
//
// Of the cheapest solutions take those with fewest moves, and of those the first in the order of Move.Index. Once the
// locks are open, moves that share no cell can trade places. So if m can be brought back past a move with a higher
// index, or up to one with which it merges into a move that is no dearer, that solution does not go this way.
func (d *idaStar) redundant(m *slidestate.Move) bool {
	for _, earlier := range slices.Backward(d.Path[min(d.puzzle.Opening, len(d.Path)):]) {
		if m.Meets(earlier) {
			return merges(d.puzzle, earlier, m)
		}
		if earlier.Index > m.Index {
			return true
		}
	}
	return false
}

// merges reports whether two moves in a row do nothing, or what one move does at no more cost: they take the blank
// of a push, or the tile of a glide, twice along one line.
func merges(p *slidestate.Puzzle, first, second *slidestate.Move) bool {
	if second == first.Reverse {
		return true
	}
	goesOn := p.Push && second.To == first.From || p.Glide && second.From == first.To
	if !goesOn || first.Upright != second.Upright {
		return false
	}
	length := first.Length() + second.Length()
	if (first.From < first.To) != (second.From < second.To) {
		length = max(first.Length()-second.Length(), second.Length()-first.Length())
	}
	return p.Costs[length-1] <= first.Cost+second.Cost
}
