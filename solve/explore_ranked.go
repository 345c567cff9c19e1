package solve

import (
	"context"
	"maps"
	"math/big"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A rankedExplorer stores no boards: every arrangement has a bit, and a layer is a bitmap.
//
// A board of distinct tiles is a layout (which cells are blank) and an order (the tiles as they are read). Its bit is
// the order's rank, in its layout's block. Whatever the tiles are, a move takes a layout to the same other layout and
// permutes the order in the same way, so both are worked out once. A move along a row does not change the order at
// all, and is made for 64 boards at a time by or-ing one block into another.
type rankedExplorer struct {
	puzzle  *slidestate.Puzzle
	layouts []rankedLayout
	words   int // in a layout's block

	seen    []uint64
	pending map[int][]uint64 // by cost
	spare   [][]uint64
	cost    int
	layer   []uint64
}

// A tileOrder lists tiles, or places in another order, from 0. Twelve tiles have as many orders as 32 bits can rank.
type tileOrder [12]uint8

type rankedLayout struct {
	board slidestate.Board // with its tiles in ascending order
	exits []rankedExit
}

type rankedExit struct {
	layout, cost int
	takes        tileOrder // by place in the new order: the place in the old one
	reorders     bool
}

// rankingSuits reports whether the bitmaps fit, and would be full enough to be worth sweeping.
func rankingSuits(p *slidestate.Puzzle, e Exploration, bounds Bounds, bytes int64) bool {
	const mostLayouts, leastShare = 1 << 16, 1.0 / 64
	layouts := new(big.Int).Binomial(int64(p.Cells), int64(p.Blanks))
	if p.Repeats || p.Tiles > len(tileOrder{}) || layouts.Cmp(big.NewInt(mostLayouts)) > 0 || e.SolvableShare() < leastShare {
		return false
	}
	if bounds.MaxStates > 0 && bounds.MaxStates < e.Solvable.Int64() {
		return false
	}
	pending := 1
	if slices.Min(p.Costs) != slices.Max(p.Costs) {
		pending = slices.Max(p.Costs)
	}
	return pending <= 64 && int64(2+pending)*layouts.Int64()*int64(8*rankedWords(p.Tiles)) <= bytes
}

func rankedWords(tiles int) int { return int(new(big.Int).MulRange(1, int64(tiles)).Int64()+63) / 64 }

func newRankedExplorer(p *slidestate.Puzzle) *rankedExplorer {
	r := &rankedExplorer{puzzle: p, words: rankedWords(p.Tiles), pending: map[int][]uint64{}}
	numbers := map[string]int{}
	var starts []int
	for _, goal := range p.Goals {
		layout, order := r.split(goal, numbers)
		starts = append(starts, 64*layout*r.words+order.rank(p.Tiles))
	}
	for i := 0; i < len(r.layouts); i++ { //nolint:intrange // split adds layouts as the loop runs
		_, unmoved := r.split(r.layouts[i].board, numbers)
		for _, m := range p.Legal(nil, r.layouts[i].board, 0) {
			board := slices.Clone(r.layouts[i].board)
			p.Apply(board, m)
			layout, takes := r.split(board, numbers)
			r.layouts[i].exits = append(r.layouts[i].exits, rankedExit{layout, m.Cost, takes, takes != unmoved})
		}
	}
	r.seen = make([]uint64, len(r.layouts)*r.words)
	for _, bit := range starts {
		r.bitmap(0)[bit/64] |= 1 << (bit % 64)
	}
	return r
}

func (r *rankedExplorer) room() int64 { return 64 * int64(len(r.seen)) }

// split returns a board's layout, which it adds if it is new, and its order.
func (r *rankedExplorer) split(board slidestate.Board, numbers map[string]int) (layout int, order tileOrder) {
	ascending, placed := make(slidestate.Board, len(board)), uint8(0)
	for cell, tile := range board {
		if tile != 0 {
			order[placed], ascending[cell] = tile-1, placed+1
			placed++
		}
	}
	layout, known := numbers[string(ascending)]
	if !known {
		layout, r.layouts = len(r.layouts), append(r.layouts, rankedLayout{board: ascending})
		numbers[string(ascending)] = layout
	}
	return layout, order
}

// bitmap returns the boards that are pending at a cost.
func (r *rankedExplorer) bitmap(cost int) []uint64 {
	switch last := len(r.spare) - 1; {
	case r.pending[cost] != nil:
	case last >= 0:
		r.pending[cost], r.spare = r.spare[last], r.spare[:last]
		clear(r.pending[cost])
	default:
		r.pending[cost] = make([]uint64, len(r.seen))
	}
	return r.pending[cost]
}

func (r *rankedExplorer) block(bitmap []uint64, layout int) []uint64 {
	return bitmap[layout*r.words:][:r.words]
}

func (r *rankedExplorer) next(ctx context.Context) (exploreLayer, bool) {
	if r.layer != nil {
		r.spare = append(r.spare, r.layer)
	}
	if len(r.pending) == 0 {
		return exploreLayer{}, false
	}
	r.cost = slices.Min(slices.Collect(maps.Keys(r.pending)))
	r.layer = r.pending[r.cost]
	delete(r.pending, r.cost)
	layer := exploreLayer{cost: r.cost}
	for i, layout := range r.layouts {
		if r.cost > 0 && ctx.Err() != nil {
			break
		}
		block, seen, states := r.block(r.layer, i), r.block(r.seen, i), 0
		for w, word := range block {
			if word == 0 {
				continue
			}
			word &^= seen[w]
			block[w], seen[w] = word, seen[w]|word
			states += bits.OnesCount64(word)
			for ; word != 0 && len(layer.samples) < exploreSamples; word &= word - 1 {
				layer.samples = append(layer.samples, r.join(layout, 64*w+bits.TrailingZeros64(word)))
			}
		}
		layer.states += int64(states)
		layer.moves += int64(states) * int64(len(layout.exits))
	}
	return layer, true
}

// join undoes split.
func (r *rankedExplorer) join(layout rankedLayout, rank int) slidestate.Board {
	var order tileOrder
	order.unrank(rank, r.puzzle.Tiles)
	board := slices.Clone(layout.board)
	for cell, place := range board {
		if place != 0 {
			board[cell] = order[place-1] + 1
		}
	}
	return board
}

func (r *rankedExplorer) expand(ctx context.Context) bool {
	const stride = 1 << 10 // words between two looks at ctx
	for i, layout := range r.layouts {
		targets := make([][]uint64, len(layout.exits))
		for x, exit := range layout.exits {
			targets[x] = r.block(r.bitmap(r.cost+exit.cost), exit.layout)
		}
		for w, word := range r.block(r.layer, i) {
			if w%stride == 0 && ctx.Err() != nil {
				return true
			}
			if word != 0 {
				r.expandWord(layout.exits, targets, w, word)
			}
		}
	}
	return true
}

func (r *rankedExplorer) expandWord(exits []rankedExit, targets [][]uint64, w int, word uint64) {
	var orders [64]tileOrder
	n, count := r.puzzle.Tiles, 0
	for rest := word; rest != 0; rest &= rest - 1 {
		orders[count].unrank(64*w+bits.TrailingZeros64(rest), n)
		count++
	}
	for x := range exits {
		exit, target := &exits[x], targets[x]
		if !exit.reorders {
			target[w] |= word
			continue
		}
		for i := range count {
			var moved tileOrder
			for place, old := range exit.takes[:n] {
				moved[place] = orders[i][old]
			}
			rank := uint(moved.rank(n))
			target[rank/64] |= 1 << (rank % 64)
		}
	}
}

// ascendingNibbles holds the numbers from 0 to 15, lowest first.
const ascendingNibbles uint64 = 0xfedcba9876543210

// rank returns the place of an order of n tiles in the dictionary. Its digits count, for each tile, the smaller ones
// that are still to come, and one word keeps that count for all tiles, four bits each.
func (o *tileOrder) rank(n int) (rank int) {
	smaller := ascendingNibbles
	for i, tile := range o[:n-1] {
		shift := 4 * tile % 64
		rank = rank*(n-i) + int(smaller>>shift&15)
		smaller -= 0x1111111111111110 << shift
	}
	return rank
}

// unrank undoes rank. The middle of the rank's interval, as a fraction of n!, gives up one digit each time that it is
// multiplied by a radix, which spares a division for every tile.
func (o *tileOrder) unrank(rank, n int) {
	fraction, unused := uint64(2*rank+1)*halfRankFractions[n], ascendingNibbles
	for i := range o[:n] {
		var digit uint64
		digit, fraction = bits.Mul64(fraction, uint64(n-i))
		shift := 4 * digit % 64
		o[i] = uint8(unused >> shift & 15)
		below := uint64(1)<<shift - 1
		unused = unused&below | unused>>4&^below
	}
}

// halfRankFractions holds, for each n, 1/(2 n!) in units of 2^-64. Rounding down moves a fraction by less than
// 2 n! units, and half an interval is more than 2^34 of them.
var halfRankFractions = func() (fractions [len(tileOrder{}) + 1]uint64) {
	fractions[0] = 1 << 63
	for n := 1; n < len(fractions); n++ {
		fractions[n] = fractions[n-1] / uint64(n)
	}
	return fractions
}()
