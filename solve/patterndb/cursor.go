package patterndb

import (
	"math"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A Cursor is a board that keeps its lower bound up to date as moves are played on it.
type Cursor struct {
	Board slidestate.Board // only Set and Play may change it

	bound   *Bound
	targets []targetCursor
}

type targetCursor struct {
	*target
	sums  [2]int
	axis  [2]int // each axis's bound, or stale
	index [2][256]int32
}

const stale = -1

// Set puts the cursor on a copy of a board, under a bound. The zero Cursor is ready for it.
func (c *Cursor) Set(bound *Bound, b slidestate.Board) {
	if c.bound != bound {
		c.bound, c.targets = bound, make([]targetCursor, len(bound.targets))
	}
	c.Board = append(c.Board[:0], b...)
	for i := range c.targets {
		t := &c.targets[i]
		t.target, t.sums, t.axis = &bound.targets[i], [2]int{}, [2]int{stale, stale}
		for v, flat := range t.flats {
			t.sums[v] = flat.Index(&t.index[v], b)
		}
	}
}

// Play makes a legal move. Playing its Reverse takes it back.
func (c *Cursor) Play(m *slidestate.Move) {
	if !c.bound.puzzle.Push {
		c.shift(m.From, m.To)
		return
	}
	for i, from := range m.Line[1:] {
		c.shift(from, m.Line[i])
	}
	changed := 0
	if m.Upright {
		changed = 1
	}
	for i := range c.targets {
		c.targets[i].axis[changed] = stale
	}
}

func (c *Cursor) shift(from, to uint8) {
	tile := c.Board[from]
	c.Board[from], c.Board[to] = 0, tile
	for i := range c.targets {
		t := &c.targets[i]
		for v, flat := range t.flats {
			d := flat.Digit[tile]
			before := t.index[v][d.Group]
			after := before + (int32(to)-int32(from))*d.Weight
			t.index[v][d.Group] = after
			t.sums[v] += int(flat.Table[after]) - int(flat.Table[before])
		}
	}
}

// Lower returns a cost that no solution of the board is below, when so many moves have been played. It is 0 at a
// goal, but not only there.
func (c *Cursor) Lower(played int) int {
	b, least := c.bound, math.MaxInt
	for i := range c.targets {
		t := &c.targets[i]
		lower := b.flatUnit.worth(max(t.sums[0], t.sums[1]))
		if t.axes[0] != nil {
			for a, axis := range t.axes {
				if t.axis[a] == stale {
					t.axis[a] = b.axisUnit.worth(axis.lower(c.Board))
				}
			}
			lower = max(lower, b.bothAxes(t.axis[0], t.axis[1]))
		}
		if b.puzzle.Push && t.goal != nil && (t.axes[0] == nil || b.puzzle.Cells > 16) {
			lower = max(lower, b.cheapest*b.linesToPush(c.Board, t.goal))
		}
		if played < b.puzzle.Opening && t.goal != nil {
			lower = max(lower, b.cheapest*b.wait(c.Board, t.goal, played))
		}
		least = min(least, lower)
	}
	return least
}

// Guide returns twice the mean of the partitions' bounds, in their units. It tells more boards apart than Lower does.
func (c *Cursor) Guide() int {
	least := math.MaxInt
	for i := range c.targets {
		t := &c.targets[i]
		least = min(least, t.sums[0]+t.sums[len(t.flats)-1])
	}
	return least
}

// bothAxes adds the bounds of the two axes. Where pushes alternate, those along one axis number at least one less than
// those along the other.
func (b *Bound) bothAxes(across, down int) int {
	if !b.alternate {
		return across + down
	}
	far := max(across, down)
	pushes := far
	if b.dearest > 1 {
		pushes = (far + b.dearest - 1) / b.dearest
	}
	return far + max(min(across, down), (pushes-1)*b.cheapest)
}

// linesToPush bounds the number of pushes. Each cell that is wrong must be changed by a push along its row or its
// column, so wrong cells that share no row or column need a push each. It picks such cells greedily.
func (b *Bound) linesToPush(board, goal slidestate.Board) (count int) {
	var rows, columns [slidestate.MaxCells]bool
	labels := b.puzzle.Label
	for cell, tile := range board {
		if labels[tile] != labels[goal[cell]] {
			if at := b.puzzle.Spots[cell]; !rows[at.Row] && !columns[at.Column] {
				rows[at.Row], columns[at.Column] = true, true
				count++
			}
		}
	}
	return count
}

// wait bounds the number of moves by the locks: a locked cell that is wrong cannot be put right before it opens.
func (b *Bound) wait(board, goal slidestate.Board, played int) (moves int) {
	for _, lock := range b.puzzle.Locks {
		if labels := b.puzzle.Label; labels[board[lock.Cell]] != labels[goal[lock.Cell]] {
			moves = max(moves, lock.Moves+1-played)
		}
	}
	return moves
}
