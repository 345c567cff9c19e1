package pipeline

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

// A levelPuzzle is an adapter with its types hidden.
type levelPuzzle interface {
	newLevelMaker(seed string, job *plan.Job, options solve.Options, excluded *Exclusion) (levelMaker, error)
	newLevelFinder(seed string, job *plan.Job, progress func(done, total int64)) (levelFinder, error)

	// newLevelSolver works on levels that are rows already.
	newLevelSolver(job *plan.Job, options solve.Options) levelSolver

	// read returns the row of a level in the notation, under a job's keys.
	read(job *plan.Job, text string) (row.Level, error)

	// positions returns the rows of a job's table of positions.
	positions(job *plan.Job, t *tally.Levels, rows []row.Position) []row.Position

	// readOptions returns a job's keys as the reader of level files takes them.
	readOptions(job *plan.Job) datasets.LevelOptions

	// identify returns the id of a board under the rules that a row has, if it is a level.
	identify(rules row.JSON, board string) (id string, ok bool)

	// describe returns a generated job's rules in sentences.
	describe(job *plan.Job) string

	model() string
}

// A rowMaker adds a range of a job's rows to a batch, less any that are given up. It is safe for concurrent use.
type rowMaker func(ctx context.Context, from, to int64, out *batch) error

// A levelSolver needs no more of a level than its Rules and Board. It is safe for concurrent use.
type levelSolver interface {
	// solve adds the level to the batch with all that can be found out about it.
	solve(ctx context.Context, level *row.Level, out *batch) error

	// measure fills in the metrics of a level that is solved already.
	measure(ctx context.Context, level *row.Level) error

	// verify returns an error unless a stored level is what its row says.
	verify(level *row.Level) error

	// frames returns the level as a picture, and then the picture and the words of each move of its solution.
	frames(level *row.Level) ([]reports.Frame, error)

	// arrays returns the level's board as a pack holds it.
	arrays(level *row.Level) (datasets.PlainBoard, error)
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

type generator[B, M any] interface {
	Draw(seq int64, draw int) (board B, back []M)
}

type solver[B, M any] interface {
	Solve(ctx context.Context, board B) (solve.Result[M], error)
}

type meter[B, M any] interface {
	Measure(ctx context.Context, board B, result solve.Result[M]) (analyze.Metrics, error)
}

// An adapter joins one puzzle's rules, generator, solver and meter to the pipeline.
type adapter[R rules[S, B, M], S, B any, M movetext.Move] struct {
	spec         func(job *plan.Job) S
	newRules     func(spec S) (R, error)
	parse        func(text string, spec S) (R, B, error)
	play         func(rules R, board B, move M) B // may change the board
	newGenerator func(seed string, job *plan.Job, rules R) (generator[B, M], error)
	newSolver    func(rules R, options solve.Options) (solver[B, M], error)
	newMeter     func(rules R, options solve.Options) (meter[B, M], error)
	modelName    string
	fileOptions  func(job *plan.Job) datasets.LevelOptions

	search searcher[R, B, M]

	newReachCheck func(rules R) reachCheck

	// hasTheory reports whether the solver knows every unsolvable board without a search. It may be nil.
	hasTheory func(rules R) bool

	// pieces adds the piece in each of the board's places to dst, and pieceName spells one.
	pieces    func(dst []int, board B) []int
	pieceName func(piece int) string

	// plain returns the board as a pack holds it.
	plain func(rules R, board B) datasets.PlainBoard

	// even reports whether a job that deals puts every piece in every place equally often, given the draws it made.
	even func(job *plan.Job, t *tally.Levels) bool
}

func (a *adapter[R, S, B, M]) model() string { return a.modelName }

func (a *adapter[R, S, B, M]) readOptions(job *plan.Job) datasets.LevelOptions {
	options := a.fileOptions(job)
	options.Puzzle = job.Puzzle
	return options
}

func (a *adapter[R, S, B, M]) identify(specJSON row.JSON, text string) (id string, ok bool) {
	var spec S
	if json.Unmarshal([]byte(specJSON), &spec) != nil {
		return "", false
	}
	rules, board, err := a.parse(text, spec)
	if err != nil {
		return "", false
	}
	return fmt.Sprintf("%x", rules.ID(board)), true
}

func (a *adapter[R, S, B, M]) describe(job *plan.Job) string {
	rules, err := a.newRules(a.spec(job))
	if err != nil {
		return ""
	}
	return rules.Describe()
}

// playInPlace is an adapter's play for rules that have Apply.
func playInPlace[R interface{ Apply(B, M) }, B, M any](rules R, board B, move M) B {
	rules.Apply(board, move)
	return board
}

func (a *adapter[R, S, B, M]) positions(job *plan.Job, t *tally.Levels, rows []row.Position) []row.Position {
	return t.Positions.AppendTo(rows, job.Name, a.pieceName, job.Method == "deal" && a.even(job, t))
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
