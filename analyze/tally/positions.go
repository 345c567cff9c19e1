package tally

import (
	"maps"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// NoPiece stands for a place that holds nothing to count: a wall, or the air in a tube.
const NoPiece = -1

// Positions counts each piece by place. A piece is a tile's number or a colour's letter.
type Positions struct {
	Places int
	Small  [][]int64 // the counts of the pieces below smallPieces, which need no hashing
	Large  map[int][]int64
}

const smallPieces = 256

// Add counts a level, given as the piece in each of its places.
func (p *Positions) Add(pieces []int) {
	p.Places = max(p.Places, len(pieces))
	for place, piece := range pieces {
		if uint(piece) < uint(len(p.Small)) && place < len(p.Small[piece]) {
			p.Small[piece][place]++
		} else if piece != NoPiece {
			p.counts(piece)[place]++
		}
	}
}

// counts returns a piece's count in every place so far; the levels in a user's file need not be of one size.
func (p *Positions) counts(piece int) []int64 {
	widened := func(counts []int64) []int64 { return append(counts, make([]int64, p.Places-len(counts))...) }
	if p.Small == nil {
		p.Small = make([][]int64, smallPieces)
	}
	if p.Large == nil {
		p.Large = map[int][]int64{}
	}
	if piece < smallPieces {
		p.Small[piece] = widened(p.Small[piece])
		return p.Small[piece]
	}
	p.Large[piece] = widened(p.Large[piece])
	return p.Large[piece]
}

func (p *Positions) pieces() []int {
	var pieces []int
	for piece, counts := range p.Small {
		if len(counts) > 0 {
			pieces = append(pieces, piece)
		}
	}
	return append(pieces, slices.Sorted(maps.Keys(p.Large))...)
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
