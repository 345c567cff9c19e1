package levels

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

// maxRuleSets bounds the solvers, each with its tables, that are kept for a file whose levels differ in their rules.
const maxRuleSets = 64

// A solverCache keeps one solver for each set of rules in a file.
type solverCache[S any] struct {
	*Game[S]
	job     *plan.Job
	options solve.Options

	mu      sync.Mutex
	byRules map[row.JSON]*ruleSet[S]
}

// NewLevelSolver implements Puzzle.
func (game *Game[S]) NewLevelSolver(job *plan.Job, options solve.Options) Solver {
	return &solverCache[S]{Game: game, job: job, options: options, byRules: map[row.JSON]*ruleSet[S]{}}
}

// open returns a level's board, and the ruleSet that it belongs to.
func (s *solverCache[S]) open(level *row.Level) (g *ruleSet[S], board S, err error) {
	s.mu.Lock()
	g = s.byRules[level.Rules]
	s.mu.Unlock()
	if g != nil {
		board, err = g.parse(level.Board)
		return g, board, err
	}
	engine, board, err := s.Parse(level.Board, level.Rules)
	if err != nil {
		return nil, board, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if g = s.byRules[engine.Spec]; g != nil {
		return g, board, nil
	}
	if len(s.byRules) == maxRuleSets {
		clear(s.byRules)
	}
	if g, err = s.newRuleSet(s.job, engine, s.options); err == nil {
		s.byRules[engine.Spec] = g
	}
	return g, board, err
}

// Name returns the words by which a message names a level: its line or its row, and its board.
func Name(level *row.Level) string {
	if level.Line.OK {
		return fmt.Sprintf("the level on line %d (%.200s)", level.Line.V, level.Board)
	}
	return fmt.Sprintf("row %d (%.200s)", level.Seq, level.Board)
}

func (s *solverCache[S]) Solve(ctx context.Context, level *row.Level, out *Batch) (err error) {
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
	result, err := g.solve(ctx, board, out)
	if err != nil {
		return err
	}
	g.keep(board, &result, out)
	if err := g.playBlindIfAsked(ctx, board, added); err != nil {
		return err
	}
	return g.measureIfAsked(ctx, board, &result, added)
}

func (s *solverCache[S]) Measure(ctx context.Context, level *row.Level) (err error) {
	defer RecoverAsError(&err, func() string { return Name(level) })
	g, board, err := s.open(level)
	if err != nil {
		return err
	}
	moves, err := movetext.Parse[puzzle.Move](level.Solution.V)
	if err != nil {
		return err
	}
	result := solve.Result[puzzle.Move]{
		Status: solve.Status(level.Status), Reason: solve.Reason(level.Reason.V),
		Lower: int(level.LowerBound.V), Upper: int(level.UpperBound.V), Moves: moves,
	}
	return g.measure(ctx, board, &result, level)
}

func (s *solverCache[S]) Verify(level *row.Level) error {
	if level.Status == row.Invalid {
		return nil
	}
	g, board, err := s.open(level)
	if err != nil {
		return err
	}
	if id := g.ID(board); level.ID.V != hex.EncodeToString(id[:]) {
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
	cost, err := puzzle.Replay(g.Rules, board, level.Solution.V)
	if err == nil && int64(cost) != level.UpperBound.V {
		return fmt.Errorf("its solution costs %d, not %d", cost, level.UpperBound.V)
	}
	return err
}

func (s *solverCache[S]) Frames(level *row.Level) ([]reports.Frame, error) {
	g, board, err := s.open(level)
	if err != nil {
		return nil, err
	}
	frames := []reports.Frame{{Picture: g.draw(board)}}
	if !level.Solution.OK {
		return frames, nil
	}
	if _, err := puzzle.Replay(g.Rules, board, level.Solution.V); err != nil {
		return nil, err
	}
	moves, err := movetext.Parse[puzzle.Move](level.Solution.V)
	for _, move := range moves {
		words := g.narrate(board, move)
		board = g.Rules.Play(*new(S), board, move)
		frames = append(frames, reports.Frame{Picture: g.draw(board), Words: words})
	}
	return frames, err
}

func (s *solverCache[S]) Arrays(level *row.Level) (datasets.PlainBoard, error) {
	g, board, err := s.open(level)
	if err != nil {
		return datasets.PlainBoard{}, err
	}
	return g.Arrays(board), nil
}

func (s *solverCache[S]) Likeness(level *row.Level) (likeness analyze.Likeness, err error) {
	defer RecoverAsError(&err, func() string { return Name(level) })
	g, board, err := s.open(level)
	if err != nil {
		return likeness, err
	}
	if g.Likeness != nil {
		return g.Likeness(board), nil
	}
	likeness = analyze.Likeness{ID: g.ID(board), SameWords: "the same puzzle as", MoveWords: "one move away from"}
	for _, move := range g.Rules.Moves(nil, board) {
		// A position that the rules refuse as a level cannot be in any pack.
		if next, err := g.asLevel(g.Rules.Play(*new(S), board, move)); err == nil {
			likeness.Moves = append(likeness.Moves, g.ID(next))
		}
	}
	return likeness, nil
}
