package pipeline

import (
	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets/row"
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
