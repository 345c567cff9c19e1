package pipeline

import (
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A Puzzle is the one registration of a puzzle. Recipes, flags, commands and the pipeline all find it here.
type Puzzle struct {
	*recipe.Puzzle // its name and its keys

	// Notation says how to type a level, and Examples are commands that solve some. Both are for --help.
	Notation, Examples string

	// Levels has the puzzle's rules, and whatever it has of a tuned generator, solver and meter. A puzzle without
	// levels has NewJobRunner instead.
	Levels       levels.Puzzle
	NewJobRunner func(r *Runner, job *plan.Job) (JobRunner, error)

	// Dealt, if set, reports whether some levels are about as hard as dealt ones.
	Dealt func(levels []row.Level) bool

	// Reader tells the reader of level files about a job's keys. ReaderFlags, if set, adds the flags that say how such a
	// file is written.
	Reader      func(job *plan.Job, options *datasets.LevelOptions)
	ReaderFlags func(flags *pflag.FlagSet, options *datasets.LevelOptions)

	// Arguments, if set, checks levels that were typed as arguments, and reports whether to read them as a file's lines.
	Arguments func(job *plan.Job, args []string) (asLines bool, err error)

	// Unsolvable, if set, returns a sentence for such a level's verdict, and a question if a rule was only assumed.
	Unsolvable func(job *plan.Job, level *row.Level) (remark, question string)

	// View, if set, lets the report's page play the levels. Any others are replayed from pictures.
	View *reports.View
}

// Preview records in a job how many levels it is about to solve, and whether they look dealt. From those facts the
// solver decides whether large tables are worth building.
func (p *Puzzle) Preview(job *plan.Job, levels []row.Level) {
	job.Count = int64(len(levels))
	if p.Dealt != nil && p.Dealt(levels) {
		job.Method = "deal"
	}
}

// Explain returns what Unsolvable has to say and to ask about a level, or nothing if the level is not unsolvable.
func (p *Puzzle) Explain(job *plan.Job, level *row.Level) (remark, question string) {
	if level.Status != row.Unsolvable || p.Unsolvable == nil {
		return "", ""
	}
	return p.Unsolvable(job, level)
}

// A Registry holds the puzzles of one program.
type Registry []*Puzzle

// Add registers a puzzle of the program's own.
func (r *Registry) Add(p *Puzzle) error {
	if _, err := r.Find(p.Name); err == nil {
		return inputerr.Inputf("two puzzles are named %s; give each its own name", p.Name)
	}
	*r = append(*r, p)
	return nil
}

// WithLevels returns the puzzles that have levels to solve.
func (r Registry) WithLevels() []*Puzzle {
	return slices.DeleteFunc(slices.Clone(r), func(p *Puzzle) bool { return p.Levels == nil })
}

// ReadRecipe returns the plan of a recipe. The file's name is for errors.
func (r Registry) ReadRecipe(text io.Reader, file string) (*plan.Plan, error) {
	var puzzles []*recipe.Puzzle
	for _, p := range r {
		puzzles = append(puzzles, p.Puzzle)
	}
	return recipe.Read(text, file, puzzles)
}

// Find returns the puzzle that a stored run or pack names.
func (r Registry) Find(name string) (*Puzzle, error) {
	for _, p := range r {
		if p.Name == name {
			return p, nil
		}
	}
	return nil, inputerr.Inputf("this program has no puzzle called %.40q; use the program that made it, or a newer puzzlemill", name)
}

// LevelsOf is Find for a puzzle that must have levels.
func (r Registry) LevelsOf(name string) (levels.Puzzle, error) {
	p, err := r.Find(name)
	if err != nil {
		return nil, err
	}
	if p.Levels == nil {
		return nil, inputerr.Inputf("a %s job has no levels", name)
	}
	return p.Levels, nil
}

// ReportOptions lets a report show any of the puzzles.
func (r Registry) ReportOptions() reports.Options {
	views := map[string]*reports.View{}
	for _, p := range r {
		views[p.Name] = p.View
	}
	return reports.Options{
		Views: views,
		Frames: func(level *row.Level) ([]reports.Frame, error) {
			p, err := r.LevelsOf(level.Puzzle)
			if err != nil {
				return []reports.Frame{{Picture: level.Board}}, nil //nolint:nilerr // another program's level is shown as its text
			}
			return p.NewLevelSolver(&plan.Job{Puzzle: level.Puzzle}, solve.Options{}).Frames(level)
		},
		Describe: func(job *plan.Job) string {
			if p, err := r.LevelsOf(job.Puzzle); err == nil {
				return p.Describe(job)
			}
			return ""
		},
	}
}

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
