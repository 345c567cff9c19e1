package pipeline

import (
	"context"
	"iter"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

// A Solver solves levels that the user gives, without a run folder.
type Solver struct {
	Resources
	puzzle      levels.Puzzle
	job         *plan.Job
	levelSolver levels.Solver
	unsolvable  func(*plan.Job, *row.Level) (remark, question string)
}

// NewSolver returns a Solver under a job's keys. Its Count is how many levels there are, or 0 if that is not known.
func NewSolver(p *Puzzle, job *plan.Job, resources Resources) *Solver {
	return &Solver{resources, p.Levels, job, p.Levels.NewLevelSolver(job, levels.SearchOptions(job, resources.Progress.Tables)), p.Unsolvable}
}

// Read returns the row of a level in the notation, which is invalid if the level cannot be read under the job's keys.
func (s *Solver) Read(text string) row.Level {
	level, err := s.puzzle.Read(s.job, text)
	if err != nil {
		return row.Level{Board: text, Status: row.Invalid, Reason: row.Some(err.Error())}
	}
	return level
}

// Solve hands each level to emit with its answer, in order, as soon as it has that. An error in reading the levels is
// returned once those before it are done.
func (s *Solver) Solve(ctx context.Context, rows iter.Seq2[row.Level, error], emit func(*row.Level) error) error {
	ctx = s.Share(ctx)
	return RunTasks(ctx, s.Workers, func(yield func(Task, error) bool) {
		order, seq := new(OrderedQueue), int64(0)
		for level, unreadable := range rows {
			if unreadable != nil {
				yield(failure(order, unreadable), nil)
				return
			}
			level.Seq = seq
			seq++
			work := func(ctx context.Context) (func() error, error) {
				out := levels.Batches.Get().(*levels.Batch)
				err := s.levelSolver.Solve(ctx, &level, out)
				if level.Seq < s.job.Count {
					s.Progress.Add("solving", 1, s.job.Count)
				}
				return func() error {
					defer out.Recycle()
					return emit(&out.Rows[0])
				}, err
			}
			if !yield(Task{order, 2, work}, nil) { // a level with a batch to itself takes the room of two
				return
			}
		}
	})
}

// Tell returns a level that Solve has emitted as a picture, and each move of its solution in words.
func (s *Solver) Tell(level *row.Level) (picture string, moves []string, err error) {
	frames, err := s.levelSolver.Frames(level)
	if err != nil {
		return "", nil, err
	}
	for _, frame := range frames[1:] {
		moves = append(moves, frame.Words)
	}
	return frames[0].Picture, moves, nil
}

// Alone reports whether the Solver is known to have just one level.
func (s *Solver) Alone() bool { return s.job.Count == 1 }

// Unsolvable returns what the puzzle has to say and to ask about such a level, if anything.
func (s *Solver) Unsolvable(level *row.Level) (remark, question string) {
	if level.Status != row.Unsolvable || s.unsolvable == nil {
		return "", ""
	}
	return s.unsolvable(s.job, level)
}
