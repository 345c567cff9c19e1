package tally

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// NoPiece stands for a place that holds nothing to count: a wall, or the air in a tube.
const NoPiece = -1

// Positions counts each piece by place. A piece is a tile's number or a colour's letter.
type Positions struct {
	Places int
	Counts [][]int64 // by piece and place; empty for a piece that has not been seen
}

// Add counts a level, given as the piece in each of its places.
func (p *Positions) Add(pieces []int) {
	p.Places = max(p.Places, len(pieces))
	for place, piece := range pieces {
		if uint(piece) < uint(len(p.Counts)) && place < len(p.Counts[piece]) {
			p.Counts[piece][place]++
		} else if piece != NoPiece {
			p.counts(piece)[place]++
		}
	}
}

// counts returns a piece's count in every place so far; the levels in a user's file need not be of one size.
func (p *Positions) counts(piece int) []int64 {
	p.Counts = append(p.Counts, make([][]int64, max(0, piece+1-len(p.Counts)))...)
	p.Counts[piece] = append(p.Counts[piece], make([]int64, p.Places-len(p.Counts[piece]))...)
	return p.Counts[piece]
}

// pieces returns those that have been seen, in order.
func (p *Positions) pieces() (pieces []int) {
	for piece, counts := range p.Counts {
		if len(counts) > 0 {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func (p *Positions) merge(other *Positions) {
	p.Places = max(p.Places, other.Places)
	for _, piece := range other.pieces() {
		sum := p.counts(piece)
		for place, count := range other.counts(piece) {
			sum[place] += count
		}
	}
}

// AppendTo adds a row for every piece in every place that ever held one. If even is set, each piece is expected
// equally often in all those places.
func (p *Positions) AppendTo(rows []row.Position, job string, name func(piece int) string, even bool) []row.Position {
	var places []int
	pieces := p.pieces()
	for place := range p.Places {
		if slices.ContainsFunc(pieces, func(piece int) bool { return p.counts(piece)[place] > 0 }) {
			places = append(places, place)
		}
	}
	for _, piece := range pieces {
		counts, total := p.counts(piece), int64(0)
		for _, count := range counts {
			total += count
		}
		var expected row.Opt[float64]
		if even {
			expected = row.Some(float64(total) / float64(len(places)))
		}
		for _, place := range places {
			rows = append(rows, row.Position{Job: job, Piece: name(piece), Position: int64(place + 1), Count: counts[place], Expected: expected})
		}
	}
	return rows
}
