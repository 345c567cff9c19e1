package generate

import (
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// A slideLayoutCache makes a step of a walk cost one pointer. Which moves are legal depends only on where the blanks are,
// and most boards have few such layouts (a 4x4 with two blanks has 120), so each layout's moves are listed once, when
// a walk first gets there, and linked to the layouts that they lead to.
type slideLayoutCache struct {
	rules   *slide.Rules
	layouts map[[3]uint64]slideLayout // by the set of blank cells
	starts  []slideLayout             // by goal
	exits   int
	moves   []slide.Move
}

// maxCachedExits is the size at which the cache is dropped and begun again: two megabytes or so.
const maxCachedExits = 1 << 16

// A slideLayout lists the moves from one set of blank cells. It is never nil.
type slideLayout []slideExit

type slideExit struct {
	move slide.Move
	to   slideLayout // nil until the move is first played
	undo int         // the exit of to that leads back
}

func newSlideLayoutCache(rules *slide.Rules) slideLayoutCache {
	return slideLayoutCache{rules: rules, layouts: map[[3]uint64]slideLayout{}, starts: make([]slideLayout, len(rules.Goals()))}
}

func (c *slideLayoutCache) start(goal int, board slide.Board) slideLayout {
	if c.starts[goal] == nil {
		c.starts[goal] = c.layoutOf(board)
	}
	return c.starts[goal]
}

// link points an exit to the layout of the board that it has just made.
func (c *slideLayoutCache) link(exit *slideExit, board slide.Board) {
	exit.to = c.layoutOf(board)
	exit.undo = slices.IndexFunc(exit.to, func(back slideExit) bool {
		return back.move == slide.Move{From: exit.move.To, To: exit.move.From}
	})
}

func (c *slideLayoutCache) layoutOf(board slide.Board) slideLayout {
	var blanks [3]uint64
	for cell, tile := range board {
		if tile == slide.Blank {
			blanks[cell/64] |= 1 << (cell % 64)
		}
	}
	if layout, ok := c.layouts[blanks]; ok {
		return layout
	}
	if c.exits > maxCachedExits {
		clear(c.layouts)
		clear(c.starts)
		c.exits = 0
	}
	c.moves = c.rules.Moves(c.moves[:0], board, math.MaxInt)
	layout := make(slideLayout, len(c.moves))
	for i, move := range c.moves {
		layout[i].move = move
	}
	c.layouts[blanks] = layout
	c.exits += len(c.moves)
	return layout
}
