// Package levels makes, solves and rates the levels of any puzzle, given its registration.
package levels

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A Puzzle is a Game with the type of its states hidden, so that one registry can hold them all.
type Puzzle interface {
	// NewLevelMaker makes a job's rows, and NewLevelFinder single levels to a campaign's order.
	NewLevelMaker(seed string, job *plan.Job, options solve.Options, excluded *Exclusion) (Maker, error)
	NewLevelFinder(seed string, job *plan.Job, progress func(done, total int64)) (Finder, error)

	// NewLevelSolver works on levels that are rows already.
	NewLevelSolver(job *plan.Job, options solve.Options) Solver

	// Read returns the row of a level in the notation, under a job's keys.
	Read(job *plan.Job, text string) (row.Level, error)

	// Positions returns the rows of a job's table of positions.
	Positions(job *plan.Job, t *tally.Levels, rows []row.Position) []row.Position

	// Identify returns the id of a board under the rules that a row has, if it is a level.
	Identify(rules row.JSON, board string) (id string, ok bool)

	// Describe returns a generated job's rules in sentences.
	Describe(job *plan.Job) string

	// Model names the simulated player by which the puzzle's levels are rated.
	Model() string
}

// A RowMaker adds a range of a job's rows to a batch, less any that are given up. It is safe for concurrent use.
type RowMaker func(ctx context.Context, from, to int64, out *Batch) error

// A Solver needs no more of a level than its Rules and Board. It is safe for concurrent use.
type Solver interface {
	// Solve adds the level to the batch with all that can be found out about it.
	Solve(ctx context.Context, level *row.Level, out *Batch) error

	// Measure fills in the metrics of a level that is solved already.
	Measure(ctx context.Context, level *row.Level) error

	// PlayBlind fills in win_blind and no_guess, if a solved level hides something and a short search settles them.
	PlayBlind(ctx context.Context, level *row.Level) error

	// Verify returns an error unless a stored level is what its row says.
	Verify(level *row.Level) error

	// Frames returns the level as a picture, and then the picture and the words of each move of its solution.
	Frames(level *row.Level) ([]reports.Frame, error)

	// Arrays returns the level's board as a pack holds it.
	Arrays(level *row.Level) (datasets.PlainBoard, error)

	// Likeness returns what [analyze.NearCopies] needs to know of the level.
	Likeness(level *row.Level) (analyze.Likeness, error)
}

// A Game is a puzzle whose levels are states of the type S. It gives an Engine for each set of rules.
type Game[S any] struct {
	// Spec returns the keys of a job that are rules.
	Spec func(job *plan.Job) any

	// Open returns the engine for some rules.
	Open func(spec row.JSON) (*Engine[S], error)

	// Parse reads a level under some rules, which the level may complete, as a board gives its own size.
	Parse func(text string, spec row.JSON) (*Engine[S], S, error)

	// ModelName names the simulated player by which the meter rates a level.
	ModelName string

	// HeatMap is nil if the puzzle has no table of positions.
	HeatMap *HeatMap[S]
}

// A HeatMap says how to count which pieces start in which places.
type HeatMap[S any] struct {
	// Pieces adds the piece in each of a level's places to dst, and Name spells one.
	Pieces func(dst []int, level S) []int
	Name   func(piece int) string

	// Even reports whether a job that deals puts every piece in every place equally often, given the draws it made.
	Even func(job *plan.Job, t *tally.Levels) bool
}

// Model implements Puzzle.
func (game *Game[S]) Model() string { return game.ModelName }

// engineFor returns the engine that makes a job's levels.
func (game *Game[S]) engineFor(job *plan.Job) (*Engine[S], error) {
	return game.Open(specJSON(game.Spec(job)))
}

// Read implements Puzzle.
func (game *Game[S]) Read(job *plan.Job, text string) (row.Level, error) {
	engine, board, err := game.Parse(text, specJSON(game.Spec(job)))
	if err != nil {
		return row.Level{}, err
	}
	return row.Level{Rules: engine.Spec, Board: engine.Rules.Format(board)}, nil
}

// Identify implements Puzzle.
func (game *Game[S]) Identify(spec row.JSON, text string) (id string, ok bool) {
	engine, board, err := game.Parse(text, spec)
	if err != nil {
		return "", false
	}
	return fmt.Sprintf("%x", engine.ID(board)), true
}

// Describe implements Puzzle.
func (game *Game[S]) Describe(job *plan.Job) string {
	engine, err := game.engineFor(job)
	if err != nil {
		return ""
	}
	return engine.describe()
}

// Positions implements Puzzle.
func (game *Game[S]) Positions(job *plan.Job, t *tally.Levels, rows []row.Position) []row.Position {
	if game.HeatMap == nil {
		return rows
	}
	return t.Positions.AppendTo(rows, job.Name, game.HeatMap.Name, job.Method == "deal" && game.HeatMap.Even(job, t))
}

// SearchOptions returns a job's keys as a solver takes them. They come from the job alone, so that the same recipe
// chooses the same search on any machine.
func SearchOptions(job *plan.Job, progress func(done, total int64)) solve.Options {
	timeout, _ := time.ParseDuration(job.Timeout) // checked with the recipe, and zero when there is none
	options := solve.Options{
		Bounds:    solve.Bounds{MaxDepth: job.MaxDepth, MaxStates: job.MaxStates, MaxNodes: job.MaxNodes, Timeout: timeout},
		BFS:       job.Solver == "bfs",
		ProofOnly: job.Length != nil || job.Method == "search",
		Tables:    job.Tables,
		Levels:    job.Count,
		Progress:  progress,
	}
	if job.Steps != nil {
		options.Steps = max(1, job.Steps.Max)
	} else if job.Method == "deal" {
		options.Steps = math.MaxInt
	}
	return options
}
