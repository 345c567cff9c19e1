package levels

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/puzzlemill/puzzlemill/reports"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/solve"
)

// maxRuleSets bounds the solvers, each with its tables, that are kept for a file whose levels differ in their rules.
const maxRuleSets = 64

// A solverCache keeps one solver for each set of rules in a file.
type solverCache[R rules[S, B, M], S, B any, M movetext.Move] struct {
	*Adapter[R, S, B, M]
	job     *plan.Job
	options solve.Options

	mu      sync.Mutex
	byRules map[row.JSON]*ruleSet[R, S, B, M]
}

func (a *Adapter[R, S, B, M]) NewLevelSolver(job *plan.Job, options solve.Options) Solver {
	return &solverCache[R, S, B, M]{Adapter: a, job: job, options: options, byRules: map[row.JSON]*ruleSet[R, S, B, M]{}}
}

func (a *Adapter[R, S, B, M]) Read(job *plan.Job, text string) (row.Level, error) {
	rules, board, err := a.Parse(text, a.Spec(job))
	if err != nil {
		return row.Level{}, err
	}
	return row.Level{Rules: specJSON(rules.Spec()), Board: string(rules.Append(nil, board))}, nil
}

// open returns a level's board, and the ruleSet that it belongs to.
func (s *solverCache[R, S, B, M]) open(level *row.Level) (g *ruleSet[R, S, B, M], board B, err error) {
	s.mu.Lock()
	g = s.byRules[level.Rules]
	s.mu.Unlock()
	if g != nil {
		board, err = g.rules.Parse(level.Board)
		return g, board, err
	}
	var spec S
	if json.Unmarshal([]byte(level.Rules), &spec) != nil {
		return nil, board, inputerr.Inputf("its rules are not those of a %s level", s.job.Puzzle)
	}
	rules, board, err := s.Parse(level.Board, spec)
	if err != nil {
		return nil, board, err
	}
	effective := specJSON(rules.Spec())
	s.mu.Lock()
	defer s.mu.Unlock()
	if g = s.byRules[effective]; g != nil {
		return g, board, nil
	}
	if len(s.byRules) == maxRuleSets {
		clear(s.byRules)
	}
	if g, err = s.newRuleSet(s.job, rules, s.options); err == nil {
		s.byRules[effective] = g
	}
	return g, board, err
}

func Name(level *row.Level) string {
	if level.Line.OK {
		return fmt.Sprintf("the level on line %d (%.200s)", level.Line.V, level.Board)
	}
	return fmt.Sprintf("row %d (%.200s)", level.Seq, level.Board)
}

func (s *solverCache[R, S, B, M]) Solve(ctx context.Context, level *row.Level, out *Batch) (err error) {
	defer RecoverAsError(&err, func() string { return Name(level) })
	out.Rows = append(out.Rows, *level)
	added := &out.Rows[len(out.Rows)-1]
	added.Job, added.Puzzle = s.job.Name, s.job.Puzzle
	if level.Status == row.Invalid {
		return nil
	}
	g, board, err := s.open(level)
	if inputerr.IsInput(err) {
		added.Status, added.Reason = row.Invalid, row.Some(err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	result, err := g.Solve(ctx, board, out)
	if err != nil {
		return err
	}
	g.keep(board, &result, out)
	return g.measureIfAsked(ctx, board, &result, added)
}

func (s *solverCache[R, S, B, M]) Measure(ctx context.Context, level *row.Level) (err error) {
	defer RecoverAsError(&err, func() string { return Name(level) })
	g, board, err := s.open(level)
	if err != nil {
		return err
	}
	moves, err := movetext.Parse[M](level.Solution.V)
	if err != nil {
		return err
	}
	result := solve.Result[M]{
		Status: solve.Status(level.Status), Reason: solve.Reason(level.Reason.V),
		Lower: int(level.LowerBound.V), Upper: int(level.UpperBound.V), Moves: moves,
	}
	return g.Measure(ctx, board, &result, level)
}

func (s *solverCache[R, S, B, M]) Verify(level *row.Level) error {
	if level.Status == row.Invalid {
		return nil
	}
	g, board, err := s.open(level)
	if err != nil {
		return err
	}
	if id := g.rules.ID(board); level.ID.V != hex.EncodeToString(id[:]) {
		return errors.New("its id is not that of its board")
	}
	optimal := level.Status == row.Optimal
	solved := optimal || level.Status == row.Solvable
	if level.Solution.OK != solved || level.UpperBound.OK != solved || level.Length.OK != optimal ||
		solved && level.LowerBound.V > level.UpperBound.V ||
		optimal && (level.Length != level.LowerBound || level.Length != level.UpperBound) {
		return fmt.Errorf("its length, bounds and solution do not fit its status, %s", level.Status)
	}
	if !solved {
		return nil
	}
	cost, err := g.rules.Replay(board, level.Solution.V)
	if err == nil && int64(cost) != level.UpperBound.V {
		return fmt.Errorf("its solution costs %d, not %d", cost, level.UpperBound.V)
	}
	return err
}

func (s *solverCache[R, S, B, M]) Frames(level *row.Level) ([]reports.Frame, error) {
	g, board, err := s.open(level)
	if err != nil {
		return nil, err
	}
	frames := []reports.Frame{{Picture: g.rules.Draw(board)}}
	if !level.Solution.OK {
		return frames, nil
	}
	if _, err := g.rules.Replay(board, level.Solution.V); err != nil {
		return nil, err
	}
	moves, err := movetext.Parse[M](level.Solution.V)
	for _, move := range moves {
		words := g.rules.Narrate(board, move)
		board = s.Play(g.rules, board, move)
		frames = append(frames, reports.Frame{Picture: g.rules.Draw(board), Words: words})
	}
	return frames, err
}

func (s *solverCache[R, S, B, M]) Arrays(level *row.Level) (datasets.PlainBoard, error) {
	g, board, err := s.open(level)
	if err != nil {
		return datasets.PlainBoard{}, err
	}
	return s.Plain(g.rules, board), nil
}
