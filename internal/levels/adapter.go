// Package levels makes, solves and rates the levels of any puzzle, given its registration.
package levels

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/puzzlemill/puzzlemill/reports"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A Puzzle is an adapter with its types hidden.
type Puzzle interface {
	NewLevelMaker(seed string, job *plan.Job, options solve.Options, excluded *Exclusion) (levelMaker, error)
	NewLevelFinder(seed string, job *plan.Job, progress func(done, total int64)) (Finder, error)

	// NewLevelSolver works on levels that are rows already.
	NewLevelSolver(job *plan.Job, options solve.Options) Solver

	// Read returns the row of a level in the notation, under a job's keys.
	Read(job *plan.Job, text string) (row.Level, error)

	// Positions returns the rows of a job's table of positions.
	Positions(job *plan.Job, t *tally.Levels, rows []row.Position) []row.Position

	// ReadOptions returns a job's keys as the reader of level files takes them.
	ReadOptions(job *plan.Job) datasets.LevelOptions

	// Identify returns the id of a board under the rules that a row has, if it is a level.
	Identify(rules row.JSON, board string) (id string, ok bool)

	// Describe returns a generated job's rules in sentences.
	Describe(job *plan.Job) string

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

	// Verify returns an error unless a stored level is what its row says.
	Verify(level *row.Level) error

	// Frames returns the level as a picture, and then the picture and the words of each move of its solution.
	Frames(level *row.Level) ([]reports.Frame, error)

	// Arrays returns the level's board as a pack holds it.
	Arrays(level *row.Level) (datasets.PlainBoard, error)
}

// rules are what the pipeline needs of a rules package, whose spec, board and move are S, B and M.
type rules[S, B any, M movetext.Move] interface {
	Spec() S
	Parse(text string) (B, error)
	Append(dst []byte, board B) []byte
	ID(board B) [16]byte
	Solved(board B) bool
	Replay(board B, solution string) (cost int, err error)
	Describe() string
	Draw(board B) string
	Narrate(board B, move M) string
}

type BoardGenerator[B, M any] interface {
	Draw(seq int64, draw int) (board B, back []M)
}

type BoardSolver[B, M any] interface {
	Solve(ctx context.Context, board B) (solve.Result[M], error)
}

type BoardMeter[B, M any] interface {
	Measure(ctx context.Context, board B, result solve.Result[M]) (analyze.Metrics, error)
}

// An Adapter joins one puzzle's rules, generator, solver and meter to the pipeline.
type Adapter[R rules[S, B, M], S, B any, M movetext.Move] struct {
	Spec         func(job *plan.Job) S
	NewRules     func(spec S) (R, error)
	Parse        func(text string, spec S) (R, B, error)
	Play         func(rules R, board B, move M) B // may change the board
	NewGenerator func(seed string, job *plan.Job, rules R) (BoardGenerator[B, M], error)
	NewSolver    func(rules R, options solve.Options) (BoardSolver[B, M], error)
	NewMeter     func(rules R, options solve.Options) (BoardMeter[B, M], error)
	ModelName    string
	FileOptions  func(job *plan.Job) datasets.LevelOptions

	Search Searcher[R, B, M]

	NewReachCheck func(rules R) ReachCheck

	// HasTheory reports whether the solver knows every unsolvable board without a search. It may be nil.
	HasTheory func(rules R) bool

	// Pieces adds the piece in each of the board's places to dst, and pieceName spells one.
	Pieces    func(dst []int, board B) []int
	PieceName func(piece int) string

	// Plain returns the board as a pack holds it.
	Plain func(rules R, board B) datasets.PlainBoard

	// Even reports whether a job that deals puts every piece in every place equally often, given the draws it made.
	Even func(job *plan.Job, t *tally.Levels) bool
}

func (a *Adapter[R, S, B, M]) Model() string { return a.ModelName }

func (a *Adapter[R, S, B, M]) ReadOptions(job *plan.Job) datasets.LevelOptions {
	options := a.FileOptions(job)
	options.Puzzle = job.Puzzle
	return options
}

func (a *Adapter[R, S, B, M]) Identify(specJSON row.JSON, text string) (id string, ok bool) {
	var spec S
	if json.Unmarshal([]byte(specJSON), &spec) != nil {
		return "", false
	}
	rules, board, err := a.Parse(text, spec)
	if err != nil {
		return "", false
	}
	return fmt.Sprintf("%x", rules.ID(board)), true
}

func (a *Adapter[R, S, B, M]) Describe(job *plan.Job) string {
	rules, err := a.NewRules(a.Spec(job))
	if err != nil {
		return ""
	}
	return rules.Describe()
}

// PlayInPlace is an adapter's play for rules that have Apply.
func PlayInPlace[R interface{ Apply(B, M) }, B, M any](rules R, board B, move M) B {
	rules.Apply(board, move)
	return board
}

func (a *Adapter[R, S, B, M]) Positions(job *plan.Job, t *tally.Levels, rows []row.Position) []row.Position {
	return t.Positions.AppendTo(rows, job.Name, a.PieceName, job.Method == "deal" && a.Even(job, t))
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
