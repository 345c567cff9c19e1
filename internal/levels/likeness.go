package levels

import (
	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func (s *solverCache[S]) Likeness(level *row.Level) (likeness analyze.Likeness, err error) {
	defer RecoverAsError(&err, func() string { return Name(level) })
	g, board, err := s.open(level)
	if err != nil {
		return likeness, err
	}
	if g.Likeness != nil {
		return g.Likeness(board), nil
	}
	likeness = analyze.Likeness{ID: g.ID(board), SameWords: "the same puzzle as", MoveWords: "one move away from"}
	for _, move := range g.Rules.Moves(nil, board) {
		// A position that the rules refuse as a level cannot be in any pack.
		if next, err := g.asLevel(g.Rules.Play(*new(S), board, move)); err == nil {
			likeness.Moves = append(likeness.Moves, g.ID(next))
		}
	}
	return likeness, nil
}
