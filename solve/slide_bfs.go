package solve

import (
	"context"

	"github.com/puzzlemill/puzzlemill/internal/search/slidestate"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// A slideSpace is a sliding puzzle as a Space, for one search at a time.
type slideSpace struct {
	puzzle *slidestate.Puzzle
	goals  []string // packed, without the count of moves played
	board  slidestate.Board
	moves  []*slidestate.Move
	child  []byte
}

func slideBFS(ctx context.Context, p *slidestate.Puzzle, start slidestate.Board, bounds Bounds) (Result[slide.Move], error) {
	space := &slideSpace{puzzle: p, board: make(slidestate.Board, p.Cells)}
	for _, goal := range p.Goals {
		space.goals = append(space.goals, string(p.PackBoard(nil, goal)))
	}
	return BFS(ctx, space, p.Pack(nil, start, 0), bounds)
}

func (s *slideSpace) Goal(state []byte) bool {
	for _, goal := range s.goals {
		if string(state[:len(goal)]) == goal {
			return true
		}
	}
	return false
}

func (s *slideSpace) Next(state []byte, visit func(child []byte, move slide.Move, cost int)) {
	p := s.puzzle
	played := p.Unpack(s.board, state)
	s.moves = p.Legal(s.moves[:0], s.board, played)
	for _, m := range s.moves {
		p.Apply(s.board, m)
		s.child = p.Pack(s.child[:0], s.board, played+1)
		p.Apply(s.board, m.Reverse)
		visit(s.child, m.Move, m.Cost)
	}
}
