package games

import (
	"context"
	"fmt"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve"
)

// Custom registers a program's own puzzle, which takes the general path everywhere. The fields of K are its keys.
func Custom[K, S any](name string, newRules func(K) (puzzle.Rules[S, puzzle.Move], error)) (*pipeline.Puzzle, error) {
	keys, err := recipe.NewCustomKeys[K]()
	if err != nil {
		return nil, err
	}
	open := func(specs ...row.JSON) (*customRules[S], error) {
		values, err := keys.Decode(specs...)
		if err != nil {
			return nil, err
		}
		rules, err := newRules(values)
		return &customRules[S]{rules, name, keys.Rules(values)}, asInputError(err)
	}
	declared, err := keys.Puzzle(name, func(job *plan.Job) (deals, walks bool, err error) {
		rules, err := open(job.Custom)
		if err != nil {
			return false, false, err
		}
		_, deals = rules.Rules.(puzzle.Dealer[S])
		_, walks = rules.Rules.(puzzle.Walker[S])
		return deals, walks, nil
	})
	examples := fmt.Sprintf("  puzzlemill solve %s -f levels.txt --metrics", name)
	return &pipeline.Puzzle{Puzzle: declared, Examples: examples, Levels: customAdapter(open)}, err
}

func customAdapter[S any](open func(specs ...row.JSON) (*customRules[S], error)) levels.Puzzle {
	parse := func(text string, specs ...row.JSON) (rules *customRules[S], s S, err error) {
		if rules, err = open(specs...); err == nil {
			s, err = rules.Parse(text)
		}
		return rules, s, err
	}
	return &levels.Adapter[*customRules[S], row.JSON, S, puzzle.Move]{
		Spec:     func(job *plan.Job) row.JSON { return job.Custom },
		NewRules: func(spec row.JSON) (*customRules[S], error) { return open(spec) },
		Parse:    func(text string, spec row.JSON) (*customRules[S], S, error) { return parse(text, spec) },
		Play:     func(rules *customRules[S], s S, m puzzle.Move) S { return rules.Play(*new(S), s, m) },
		NewGenerator: func(seed string, job *plan.Job, rules *customRules[S]) (levels.BoardGenerator[S, puzzle.Move], error) {
			return generate.NewGeneral(seed, job.Name, rules.Rules, recipe.Walk(job))
		},
		NewSolver: func(rules *customRules[S], options solve.Options) (levels.BoardSolver[S, puzzle.Move], error) {
			return solve.NewGeneral(rules.Rules, options), nil
		},
		NewMeter: func(rules *customRules[S], options solve.Options) (levels.BoardMeter[S, puzzle.Move], error) {
			return analyze.NewMeter(rules.Rules, options)
		},
		Search:        customSearch[S](),
		NewReachCheck: customReach[S],
		ModelName:     analyze.SlideModel,
		FileOptions: func(job *plan.Job) datasets.LevelOptions {
			return datasets.LevelOptions{Parse: func(text string, spec row.JSON) (row.Level, error) {
				rules, s, err := parse(text, job.Custom, spec)
				if err != nil {
					return row.Level{}, err
				}
				return row.Level{Rules: rules.spec, Board: rules.Format(s)}, nil
			}}
		},
		Pieces: func(dst []int, _ S) []int { return dst },
		Plain:  func(*customRules[S], S) datasets.PlainBoard { return datasets.PlainBoard{} },
		Even:   func(*plan.Job, *tally.Levels) bool { return false },
	}
}

func customReach[S any](rules *customRules[S]) levels.ReachCheck {
	return func(_ context.Context, job *plan.Job) (string, error) {
		if _, priced := rules.Rules.(interface{ Cost(puzzle.Move) int }); priced {
			return "", nil
		}
		return levels.WalkTooShort(job, 1), nil
	}
}
