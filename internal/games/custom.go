package games

import (
	"fmt"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Custom registers a program's own puzzle, which takes the general path everywhere. The fields of K are its keys.
func Custom[K, S any](name string, newRules func(K) (puzzle.Rules[S, puzzle.Move], error)) (*pipeline.Puzzle, error) {
	keys, err := recipe.NewCustomKeys[K]()
	if err != nil {
		return nil, err
	}
	open := func(specs ...row.JSON) (*levels.Engine[S], error) {
		values, err := keys.Decode(specs...)
		if err != nil {
			return nil, err
		}
		rules, err := newRules(values)
		if err != nil {
			return nil, inputerr.Blame(err)
		}
		return levels.NewEngine(name, keys.Rules(values), rules), nil
	}
	parse := func(text string, specs ...row.JSON) (engine *levels.Engine[S], level S, err error) {
		if engine, err = open(specs...); err == nil {
			level, err = engine.Rules.Parse(text)
		}
		return engine, level, inputerr.Blame(err)
	}
	declared, err := keys.Puzzle(name, func(job *plan.Job) (can recipe.Abilities, err error) {
		engine, err := open(job.Custom)
		if err != nil {
			return can, err
		}
		_, can.Deals = engine.Rules.(puzzle.Dealer[S])
		_, can.Walks = engine.Rules.(puzzle.Walker[S])
		_, can.Varies = engine.Rules.(puzzle.Varier[S])
		return can, nil
	})
	return &pipeline.Puzzle{
		Puzzle:   declared,
		Examples: fmt.Sprintf("  puzzlemill solve %s -f levels.txt --metrics", name),
		Levels: &levels.Game[S]{
			Spec:      func(job *plan.Job) any { return job.Custom },
			Open:      func(spec row.JSON) (*levels.Engine[S], error) { return open(spec) },
			Parse:     func(text string, spec row.JSON) (*levels.Engine[S], S, error) { return parse(text, spec) },
			ModelName: analyze.SlideModel,
		},
		Reader: func(job *plan.Job, options *datasets.LevelOptions) {
			options.Parse = func(text string, spec row.JSON) (row.Level, error) {
				defer levels.TracePanic()
				engine, level, err := parse(text, job.Custom, spec)
				if err != nil {
					return row.Level{}, err
				}
				return row.Level{Rules: engine.Spec, Board: engine.Rules.Format(level)}, nil
			}
		},
	}, err
}
