package levels

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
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

var Batches = sync.Pool{New: func() any { return new(Batch) }}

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

func (b *Batch) Recycle() {
	*b = Batch{Rows: b.Rows[:0], ids: b.ids[:0], pieces: b.pieces[:0], ends: b.ends[:0], text: b.text}
	Batches.Put(b)
}

// A ruleSet is a puzzle under one set of rules, with the solver that all workers share.
type ruleSet[R rules[S, B, M], S, B any, M movetext.Move] struct {
	*Adapter[R, S, B, M]
	job        *plan.Job
	rules      R
	rulesJSON  row.JSON
	solver     BoardSolver[B, M]
	meter      func() (BoardMeter[B, M], error) // made when first needed
	outOfReach ReachCheck
}

func (a *Adapter[R, S, B, M]) newRuleSet(job *plan.Job, rules R, options solve.Options) (*ruleSet[R, S, B, M], error) {
	g := &ruleSet[R, S, B, M]{Adapter: a, job: job, rules: rules, rulesJSON: specJSON(rules.Spec()), outOfReach: a.NewReachCheck(rules)}
	g.meter = sync.OnceValues(func() (BoardMeter[B, M], error) {
		untimed := options
		untimed.Timeout = 0             // a meter could not say that it had fired
		untimed.MaxDepth = job.MaxDepth // a band of length bounds the solver alone
		return a.NewMeter(rules, untimed)
	})
	var err error
	g.solver, err = a.NewSolver(rules, options)
	return g, err
}

func specJSON(spec any) row.JSON {
	text, _ := json.Marshal(spec) // a Spec is plain data
	return row.JSON(text)
}

// keep completes the last row of a batch from a board and its result.
func (g *ruleSet[R, S, B, M]) keep(board B, result *solve.Result[M], out *Batch) {
	level, id := &out.Rows[len(out.Rows)-1], g.rules.ID(board)
	out.ids = append(out.ids, id[:]...)
	out.pieces = g.Pieces(out.pieces, board)
	out.ends = append(out.ends, len(out.pieces))

	// The three texts share one allocation.
	const idEnd = 2 * len(id)
	out.text = g.rules.Append(hex.AppendEncode(out.text[:0], id[:]), board)
	boardEnd := len(out.text)
	out.text = movetext.Append(out.text, result.Moves)
	text := string(out.text)

	level.Job, level.Puzzle, level.Rules = g.job.Name, g.job.Puzzle, g.rulesJSON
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

func (g *ruleSet[R, S, B, M]) measureIfAsked(ctx context.Context, board B, result *solve.Result[M], level *row.Level) error {
	if !g.job.Metrics {
		return nil
	}
	return g.Measure(ctx, board, result, level)
}

func (g *ruleSet[R, S, B, M]) Measure(ctx context.Context, board B, result *solve.Result[M], level *row.Level) error {
	meter, err := g.meter()
	if err == nil {
		level.Metrics, err = meter.Measure(ctx, board, *result)
	}
	return err
}

func (g *ruleSet[R, S, B, M]) Solve(ctx context.Context, board B, out *Batch) (solve.Result[M], error) {
	result, err := g.solver.Solve(ctx, board)
	out.Draws.TimedOut = out.Draws.TimedOut || result.Reason == solve.Timeout
	return result, err
}
