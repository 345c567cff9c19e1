package pipeline

import (
	"context"
	"iter"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Solver solves levels that the user gives, without a run folder.
type Solver struct {
	Resources
	job         *plan.Job
	levelSolver levelSolver
}

// NewSolver returns a Solver under a job's keys. Its Count is how many levels there are, or 0 if that is not known.
func NewSolver(job *plan.Job, resources Resources) *Solver {
	return &Solver{resources, job, puzzles[job.Puzzle].newLevelSolver(job, SearchOptions(job, resources.Progress.Tables))}
}

// Read returns the row of a level in the notation, which is invalid if the level cannot be read under the job's keys.
func (s *Solver) Read(text string) row.Level {
	level, err := puzzles[s.job.Puzzle].read(s.job, text)
	if err != nil {
		return row.Level{Board: text, Status: row.Invalid, Reason: row.Some(err.Error())}
	}
	return level
}

// Solve hands each level to emit with its answer, in order, as soon as it has that. An error in reading the levels is
// returned once those before it are done.
func (s *Solver) Solve(ctx context.Context, levels iter.Seq2[row.Level, error], emit func(*row.Level) error) error {
	ctx = s.share(ctx)
	return runTasks(ctx, s.Workers, func(yield func(task, error) bool) {
		order, seq := new(orderedQueue), int64(0)
		for level, unreadable := range levels {
			if unreadable != nil {
				yield(failure(order, unreadable), nil)
				return
			}
			level.Seq = seq
			seq++
			work := func(ctx context.Context) (func() error, error) {
				out := batches.Get().(*batch)
				err := s.levelSolver.solve(ctx, &level, out)
				if level.Seq < s.job.Count {
					s.Progress.Add("solving", 1, s.job.Count)
				}
				return func() error {
					defer out.recycle()
					return emit(&out.rows[0])
				}, err
			}
			if !yield(task{order, 2, work}, nil) { // a level with a batch to itself takes the room of two
				return
			}
		}
	})
}

// Tell returns a level that Solve has emitted as a picture, and each move of its solution in words.
func (s *Solver) Tell(level *row.Level) (picture string, moves []string, err error) {
	return s.levelSolver.tell(level)
}

// Alone reports whether the Solver is known to have just one level.
func (s *Solver) Alone() bool { return s.job.Count == 1 }
