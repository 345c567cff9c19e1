package levels

import (
	"context"
	"encoding/hex"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A Batch is the levels of one task, with what their tally needs beyond the rows.
type Batch struct {
	Rows   []row.Level
	ids    []byte
	pieces []int
	ends   []int // of each level's pieces
	Draws  tally.Draws
	text   []byte // scratch
}

var batches = sync.Pool{New: func() any { return new(Batch) }}

// NewBatch returns an empty batch, in the memory of a recycled one if there is any.
func NewBatch() *Batch { return batches.Get().(*Batch) }

// CountInto adds the batch to a part's tally.
func (b *Batch) CountInto(t *tally.Levels) {
	for i := range b.Rows {
		t.Add(&b.Rows[i])
	}
	start := 0
	for _, end := range b.ends {
		t.Positions.Add(b.pieces[start:end])
		start = end
	}
	t.IDs = append(t.IDs, b.ids...)
	t.Draws.Merge(b.Draws)
}

// Recycle gives the batch's memory to a later one. Neither it nor its rows may be used afterwards.
func (b *Batch) Recycle() {
	*b = Batch{Rows: b.Rows[:0], ids: b.ids[:0], pieces: b.pieces[:0], ends: b.ends[:0], text: b.text}
	batches.Put(b)
}

// A ruleSet is an engine at work on one job, with the solver that all workers share.
type ruleSet[S any] struct {
	*Engine[S]
	heatMap *HeatMap[S] // may be nil
	job     *plan.Job
	solver  BoardSolver[S]
	meter   func() (BoardMeter[S], error) // made when first needed
}

func (game *Game[S]) newRuleSet(job *plan.Job, engine *Engine[S], options solve.Options) (*ruleSet[S], error) {
	g := &ruleSet[S]{Engine: engine, heatMap: game.HeatMap, job: job}
	g.meter = sync.OnceValues(func() (BoardMeter[S], error) {
		untimed := options
		untimed.Timeout = 0             // a meter could not say that it had fired
		untimed.MaxDepth = job.MaxDepth // a band of length bounds the solver alone
		return engine.NewMeter(untimed)
	})
	var err error
	g.solver, err = engine.NewSolver(options)
	return g, err
}

// keep completes the last row of a batch from a board and its result.
func (g *ruleSet[S]) keep(board S, result *solve.Result[puzzle.Move], out *Batch) {
	level, id := &out.Rows[len(out.Rows)-1], g.ID(board)
	out.ids = append(out.ids, id[:]...)
	if g.heatMap != nil {
		out.pieces = g.heatMap.Pieces(out.pieces, board)
	}
	out.ends = append(out.ends, len(out.pieces))

	// The three texts share one allocation.
	const idEnd = 2 * len(id)
	out.text = g.Append(hex.AppendEncode(out.text[:0], id[:]), board)
	boardEnd := len(out.text)
	out.text = movetext.Append(out.text, result.Moves)
	text := string(out.text)

	level.Job, level.Puzzle, level.Rules = g.job.Name, g.job.Puzzle, g.Spec
	level.ID, level.Board = row.Some(text[:idEnd]), text[idEnd:boardEnd]
	level.Status, level.Solver, level.Nodes = string(result.Status), row.Some(result.Solver), row.Some(result.Nodes)
	if result.Status != solve.Unsolvable {
		level.LowerBound = row.Some(int64(result.Lower))
	}
	if result.Status == solve.Optimal || result.Status == solve.Solvable {
		level.UpperBound, level.Solution = row.Some(int64(result.Upper)), row.Some(text[boardEnd:])
	}
	if result.Status == solve.Optimal {
		level.Length = level.UpperBound
	} else {
		level.Reason = row.Some(string(result.Reason))
	}
}

func (g *ruleSet[S]) measureIfAsked(ctx context.Context, board S, result *solve.Result[puzzle.Move], level *row.Level) error {
	if !g.job.Metrics {
		return nil
	}
	return g.measure(ctx, board, result, level)
}

func (g *ruleSet[S]) measure(ctx context.Context, board S, result *solve.Result[puzzle.Move], level *row.Level) error {
	meter, err := g.meter()
	if err == nil {
		level.Metrics, err = meter.Measure(ctx, board, *result)
		level.Round()
	}
	return err
}

func (g *ruleSet[S]) solve(ctx context.Context, board S, out *Batch) (solve.Result[puzzle.Move], error) {
	result, err := g.solver.Solve(ctx, board)
	out.Draws.TimedOut = out.Draws.TimedOut || result.Reason == solve.Timeout
	return result, err
}
