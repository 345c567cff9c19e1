package pipeline

import (
	"context"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

// NewCatalog returns an empty catalog that knows the boards and the models of difficulty of all the puzzles.
func (r Registry) NewCatalog(features []string) *calibration.Catalog {
	catalog := calibration.NewCatalog(features)
	for _, p := range r.WithLevels() {
		catalog.Models[p.Name] = p.Levels.Model()
	}
	catalog.Identify = func(puzzle string, rules row.JSON, board string) (id string, ok bool) {
		p, err := r.LevelsOf(puzzle)
		if err != nil {
			return "", false
		}
		return p.Identify(rules, board)
	}
	return catalog
}

// SolveSurprises finds a solution, for the page to play, of each level that comes from a slim pack and so has none.
func (r *Resources) SolveSurprises(ctx context.Context, surprises []calibration.Surprise) (err error) {
	var solver levels.Solver // a calibration is of one puzzle
	for i, s := range surprises {
		if s.Solution != "" || !s.Slot.OK || s.Board == "" {
			continue
		}
		if solver == nil {
			if solver, err = r.SolverFor(&plan.Job{Puzzle: s.Puzzle}); err != nil {
				return err
			}
		}
		var out levels.Batch
		if err := solver.Solve(ctx, &row.Level{Rules: s.Rules, Board: s.Board}, &out); err != nil {
			return err
		}
		surprises[i].Solution = out.Rows[0].Solution.V
	}
	return nil
}
