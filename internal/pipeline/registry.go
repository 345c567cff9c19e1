package pipeline

import (
	"io"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A Puzzle is the one registration of a puzzle. Recipes, flags, commands and the pipeline all find it here.
type Puzzle struct {
	*recipe.Puzzle        // its name and its keys
	Examples       string // of solve, for --help

	levels levelPuzzle // nil for cards

	// dealt, if set, reports whether some levels are about as hard as dealt ones.
	dealt func(levels []row.Level) bool
}

// Preview notes in a job what the levels that it is about to solve say of the tables that will pay.
func (p *Puzzle) Preview(job *plan.Job, levels []row.Level) {
	job.Count = int64(len(levels))
	if p.dealt != nil && p.dealt(levels) {
		job.Method = "deal"
	}
}

var builtin = []*Puzzle{slidePuzzle, waterPuzzle, {Puzzle: recipe.Cards}}

// A Registry holds the puzzles of one program. The zero Registry has the built-in ones.
type Registry struct{ custom []*Puzzle }

// Add registers a puzzle of the program's own.
func (r *Registry) Add(p *Puzzle) error {
	if _, err := r.find(p.Name); err == nil {
		return inputerr.Inputf("two puzzles are named %s; give each its own name", p.Name)
	}
	r.custom = append(r.custom, p)
	return nil
}

func (r Registry) all() []*Puzzle { return slices.Concat(builtin, r.custom) }

// WithLevels returns the puzzles that have levels to solve.
func (r Registry) WithLevels() []*Puzzle {
	return slices.DeleteFunc(r.all(), func(p *Puzzle) bool { return p.levels == nil })
}

// ReadRecipe returns the plan of a recipe. The file's name is for errors.
func (r Registry) ReadRecipe(text io.Reader, file string) (*plan.Plan, error) {
	var puzzles []*recipe.Puzzle
	for _, p := range r.all() {
		puzzles = append(puzzles, p.Puzzle)
	}
	return recipe.Read(text, file, puzzles)
}

func (r Registry) find(name string) (*Puzzle, error) {
	for _, p := range r.all() {
		if p.Name == name {
			return p, nil
		}
	}
	return nil, inputerr.Inputf("this program has no puzzle called %.40q; use the program that made it, or a newer puzzlemill", name)
}

// levels returns the adapter of a puzzle that a stored run or pack names.
func (r Registry) levels(name string) (levelPuzzle, error) {
	p, err := r.find(name)
	if err != nil {
		return nil, err
	}
	if p.levels == nil {
		return nil, inputerr.Inputf("a %s job has no levels", name)
	}
	return p.levels, nil
}

// solverFor returns a levelSolver that works under a job's keys.
func (r *Resources) solverFor(job *plan.Job) (levelSolver, error) {
	p, err := r.Puzzles.levels(job.Puzzle)
	if err != nil {
		return nil, err
	}
	return p.newLevelSolver(job, SearchOptions(job, r.Progress.Tables)), nil
}

// ReportOptions lets a report show any of the puzzles.
func (r Registry) ReportOptions() reports.Options {
	return reports.Options{
		Frames: func(level *row.Level) ([]reports.Frame, error) {
			p, err := r.levels(level.Puzzle)
			if err != nil {
				return []reports.Frame{{Picture: level.Board}}, nil //nolint:nilerr // another program's level is shown as its text
			}
			return p.newLevelSolver(&plan.Job{Puzzle: level.Puzzle}, solve.Options{}).frames(level)
		},
		Describe: func(job *plan.Job) string {
			if p, err := r.levels(job.Puzzle); err == nil {
				return p.describe(job)
			}
			return ""
		},
	}
}
