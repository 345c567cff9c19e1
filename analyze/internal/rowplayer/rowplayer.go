// Package rowplayer plays a sliding puzzle as people do, row by row, but makes each stage in the fewest moves.
//
// A row goes home one tile at a time, and then its last two together. Tiles that are home stay there, except that on
// boards of up to 36 cells the tile before the last two may step aside for them. The last two rows go home a column at
// a time until eight cells or fewer are left, and those are the last stage. Each stage has a table of distances over
// the places of its own tiles and the blanks.
package rowplayer

import (
	"context"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A Player is safe for concurrent use.
type Player struct {
	puzzle *slidestate.Puzzle
	stages []*stage
}

// New returns the player of a puzzle. It returns nil if the puzzle is not a plain grid (a full rectangle of distinct
// tiles with one goal and steps that cost 1), or if its blanks are too many or leave no row or column to start on.
func New(ctx context.Context, p *slidestate.Puzzle) (*Player, error) {
	if !p.Grid || p.Cells < p.Rows*p.Columns || p.Push || p.Glide || p.Costs[0] > 1 || p.Opening > 0 || p.Repeats || len(p.Goals) > 1 {
		return nil, nil
	}
	player := &Player{puzzle: p}
	if !player.plan() {
		return nil, nil
	}
	for _, s := range player.stages {
		if err := s.build(ctx, p); err != nil {
			return nil, err
		}
	}
	return player, nil
}

// plan peels lines off the rectangle until the rest fits one stage, and reports whether it got that far. What is left
// is always at least two cells each way, which leaves room to bring any line home.
func (pl *Player) plan() bool {
	p := pl.puzzle
	free := make([]uint8, p.Cells)
	for cell := range free {
		free[cell] = uint8(cell)
	}
	row, column := func(cell uint8) int { return int(cell) / p.Columns }, func(cell uint8) int { return int(cell) % p.Columns }
	for {
		line := pl.outerLine(free, row, column)
		if line == nil && fits(len(free), len(free)) {
			pl.stages = append(pl.stages, &stage{cells: free, homes: slices.DeleteFunc(slices.Clone(free), pl.endsBlank)})
			return true
		}
		if line == nil {
			line = pl.outerLine(free, column, row)
		}
		if line == nil {
			return false
		}
		if !pl.planLine(free, line) {
			return false
		}
		free = without(free, line)
	}
}

// roomyCells is the largest board on which tables of three tiles are quick to build.
const roomyCells = 36

// planLine adds the stages that bring a line home, and reports whether their tables fit.
func (pl *Player) planLine(free, line []uint8) bool {
	blanks, pair := pl.puzzle.Blanks, len(line)-2
	for i := range pair {
		pl.stages = append(pl.stages, &stage{cells: without(free, line[:i]), homes: line[i : i+1]})
	}
	if pair > 0 && pl.puzzle.Cells <= roomyCells && fits(len(free)-pair+1, 3+blanks) {
		pair-- // the tile before the pair takes part
	}
	pl.stages = append(pl.stages, &stage{cells: without(free, line[:pair]), homes: line[pair:]})
	return fits(len(free), 1+blanks) && fits(len(free)-pair, len(line)-pair+blanks)
}

func without(cells, taken []uint8) []uint8 {
	return slices.DeleteFunc(slices.Clone(cells), func(cell uint8) bool { return slices.Contains(taken, cell) })
}

// outerLine returns the first row or column of a rectangle, or else the last, if the goal has no blank there and the
// rectangle can spare it. The first function numbers such lines, and the second the lines that cross them.
func (pl *Player) outerLine(rectangle []uint8, line, across func(cell uint8) int) []uint8 {
	first, last := rectangle[0], rectangle[len(rectangle)-1]
	if line(last)-line(first) < 2 || across(last) == across(first) {
		return nil
	}
	for _, corner := range []uint8{first, last} {
		cells := slices.DeleteFunc(slices.Clone(rectangle), func(cell uint8) bool { return line(cell) != line(corner) })
		if !slices.ContainsFunc(cells, pl.endsBlank) {
			return cells
		}
	}
	return nil
}

func (pl *Player) endsBlank(cell uint8) bool { return pl.puzzle.Goals[0][cell] == 0 }

// Play returns the player's solution of a board, or false if it has none. Of equally short ways through a stage it
// takes the first in a fixed order, with no thought for the next stage.
func (pl *Player) Play(board slidestate.Board) (path []*slidestate.Move, solved bool) {
	board = slices.Clone(board)
	for _, s := range pl.stages {
		if path, solved = s.play(path, pl.puzzle, board); !solved {
			break
		}
	}
	return path, solved
}
