package waterplay

import (
	"bytes"
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// General is the [Level] that asks the rules about every pour. It is slow, and right under any rules.
type General struct {
	rules    *water.Rules
	board    water.Board
	explorer stategraph.Explorer[water.Board, water.Move]

	moves         []water.Move
	child         water.Board
	before, after []byte
}

type choice = stategraph.Choice[water.Move]

func pourOf(m water.Move) Pour { return Pour(m.From*water.MaxTubes + m.To) }

func (p Pour) move() water.Move {
	return water.Move{From: int(p) / water.MaxTubes, To: int(p) % water.MaxTubes}
}

// Reset makes it serve a board.
func (g *General) Reset(rules *water.Rules, board water.Board) { g.rules, g.board = rules, board }

// Explore builds the whole graph, or returns nil if it is too large.
func (g *General) Explore(ctx context.Context, limit int) (*stategraph.Graph, error) {
	e := &g.explorer
	e.Rules, e.Limit, e.Choices = g.rules, limit, g.pairs
	e.Reveals = func(before, after water.Board) bool { return hiddenUnits(after) < hiddenUnits(before) }
	if whole, err := e.Explore(ctx, g.board); !whole {
		return nil, err
	}
	return &e.Graph, nil
}

func hiddenUnits(b water.Board) (units int) {
	for i := range b {
		units += bits.OnesCount16(b[i].Hidden)
	}
	return units
}

// Moves returns the moves of a walk through the graph.
func (g *General) Moves(walk stategraph.Walk) []water.Move { return g.explorer.Moves(g.board, walk) }

// Release gives back a large graph's memory.
func (g *General) Release() { g.explorer.Release() }

// Trim has nothing to free.
func (g *General) Trim() {}

// State is the board itself, which no method changes.
func (g *General) State(board water.Board) water.Board { return board }

// Solved asks the rules.
func (g *General) Solved(b *water.Board) bool { return g.rules.Solved(*b) }

// Pack asks the rules.
func (g *General) Pack(dst []byte, b *water.Board) []byte { return g.rules.Pack(dst, *b) }

// pairs appends the legal pours in their order, one for each pair of unlike tubes. It leaves in the idle ones.
func (g *General) pairs(dst []choice, b water.Board) []choice {
	var order [water.MaxTubes]uint64
	for i, t := range b {
		order[i] = Order(g.board, t)
	}
	first := len(dst)
	g.moves = g.rules.Moves(g.moves[:0], b)
	for _, m := range g.moves {
		if b[m.To].Units == "" && slices.Index(b, b[m.To]) != m.To {
			continue
		}
		like := slices.IndexFunc(dst[first:], func(c choice) bool { return b[c.Move.From] == b[m.From] && b[c.Move.To] == b[m.To] })
		if like >= 0 {
			dst[first+like].Ways++
		} else {
			dst = append(dst, choice{Move: m, Ways: 1})
		}
	}
	slices.SortStableFunc(dst[first:], func(c, d choice) int {
		return cmp.Or(cmp.Compare(order[c.Move.From], order[d.Move.From]), cmp.Compare(order[c.Move.To], order[d.Move.To]))
	})
	return dst
}

// idle reports whether a legal pour gives the same state.
func (g *General) idle(b water.Board, m water.Move) bool {
	g.child = g.rules.Play(g.child, b, m)
	if !slices.Contains(b, g.child[m.From]) {
		return false // most pours, and without the cost of packing
	}
	g.before, g.after = g.rules.Pack(g.before[:0], b), g.rules.Pack(g.after[:0], g.child)
	return bytes.Equal(g.before, g.after)
}

// Idle tries every legal pour.
func (g *General) Idle(b *water.Board) bool {
	return slices.ContainsFunc(g.rules.Moves(nil, *b), func(m water.Move) bool { return g.idle(*b, m) })
}

// weighed returns a player's choices in their order, with their weights as Ways.
func (g *General) weighed(b water.Board, player Player) []choice {
	choices := g.pairs(nil, b)
	if player == Casual {
		for i, c := range choices {
			choices[i].Ways *= uint16(CasualWeight(g.rules.Spec(), b[c.Move.From], b[c.Move.To]))
		}
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return c.Ways == 0 || g.idle(b, c.Move) })
}

// Choices appends a player's choices.
func (g *General) Choices(dst []Pour, b *water.Board, player Player) []Pour {
	for _, c := range g.weighed(*b, player) {
		dst = append(dst, pourOf(c.Move))
	}
	return dst
}

// Pick draws one of a player's choices.
func (g *General) Pick(b *water.Board, player Player, random *randstream.Stream) (Pour, bool) {
	choices, total := g.weighed(*b, player), 0
	for _, c := range choices {
		total += int(c.Ways)
	}
	if total == 0 {
		return 0, false
	}
	for ticket := random.Below(total); ticket >= int(choices[0].Ways); choices = choices[1:] {
		ticket -= int(choices[0].Ways)
	}
	return pourOf(choices[0].Move), true
}

// Play replaces a board with a new one, after a turn.
func (g *General) Play(b *water.Board, pour Pour, player Player) (turn Turn) {
	for m := pour.move(); ; {
		from := (*b)[m.From]
		*b = g.rules.Play(nil, *b, m)
		left := (*b)[m.From]
		turn = turn.Then(TurnOf(from, left))
		if player != Casual || !RunLasts(from, left) || g.Solved(b) || !slices.Contains(g.rules.Moves(nil, *b), m) {
			return turn
		}
	}
}

// Peek packs the board after a turn.
func (g *General) Peek(dst []byte, b *water.Board, pour Pour, player Player) ([]byte, Turn) {
	after := *b
	turn := g.Play(&after, pour, player)
	return g.Pack(dst, &after), turn
}
