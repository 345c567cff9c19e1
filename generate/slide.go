package generate

import (
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A Slide draws the boards of one job.
type Slide struct {
	rules  *slide.Rules
	walk   *Walk
	random *randstream.Stream
	goals  []slide.Board
	open   []int // the cells that are not walls
	cache  slideLayoutCache
	push   bool

	board slide.Board
	back  []slide.Move
}

// NewSlide returns a generator that walks back from a goal, ignoring any locks, or that deals if walk is nil.
func NewSlide(seed, job string, rules *slide.Rules, walk *Walk) (*Slide, error) {
	if err := walk.check(); err != nil {
		return nil, err
	}
	if walk != nil && !slidestate.Knows(rules.Spec()) {
		// A walk takes every move to be reversible, and the legal moves to depend on the blanks alone.
		return nil, inputerr.Keyf("method", `these rules cannot be walked back from the goal; set method = "deal"`)
	}
	g := &Slide{rules: rules, random: randstream.New(seed, job), goals: rules.Goals(), board: make(slide.Board, rules.Cells())}
	if walk != nil {
		g.walk, g.cache, g.push = new(*walk), newSlideLayoutCache(rules), rules.Spec().Move == "push"
	}
	for cell, tile := range g.goals[0] {
		if tile != slide.Wall {
			g.open = append(g.open, cell)
		}
	}
	return g, nil
}

// Draw returns one draw of the row seq, and the moves that undo its walk: one for each step, and none for a deal.
// They solve the board unless a lock forbids one. Both results last until the next Draw.
func (g *Slide) Draw(seq int64, draw int) (board slide.Board, back []slide.Move) {
	g.random.Start(seq, draw)
	if g.walk == nil {
		g.deal()
		return g.board, nil
	}
	g.scramble()
	return g.board, g.back
}

// deal shuffles the tiles and blanks over all open cells, pockets included, by Fisher-Yates.
func (g *Slide) deal() {
	copy(g.board, g.goals[0])
	for i := len(g.open) - 1; i > 0; i-- {
		a, b := g.open[i], g.open[g.random.Below(i+1)]
		g.board[a], g.board[b] = g.board[b], g.board[a]
	}
}

// scramble walks. Every move can be undone and different moves give different boards, so an even choice among the
// legal moves is an even choice among the distinct boards one move back.
func (g *Slide) scramble() {
	steps, goal := g.walk.drawSteps(g.random), 0
	if len(g.goals) > 1 {
		goal = g.random.Below(len(g.goals))
	}
	board, exits := g.board, g.cache.start(goal, g.goals[goal])
	copy(board, g.goals[goal])
	if len(exits) == 0 {
		steps = 0 // only a goal can be stuck: any other board has the way back
	}
	g.back = slices.Grow(g.back[:0], steps)[:steps]
	barred := -1 // the exit that undoes the last step, when it may not be taken
	for left := steps - 1; left >= 0; left-- {
		var choice int
		if barred < 0 || len(exits) == 1 {
			choice = g.random.Below(len(exits))
		} else if choice = g.random.Below(len(exits) - 1); choice >= barred {
			choice++
		}
		exit := &exits[choice]
		if g.push {
			g.rules.Apply(board, exit.move)
		} else {
			board[exit.move.To], board[exit.move.From] = board[exit.move.From], slide.Blank
		}
		g.back[left] = slide.Move{From: exit.move.To, To: exit.move.From}
		if exit.to == nil {
			g.cache.link(exit, board)
		}
		exits = exit.to
		if !g.walk.Backtrack {
			barred = exit.undo
		}
	}
}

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
