package campaign

import (
	"iter"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A levelPool holds the jobs that a campaign draws on, by name.
type levelPool map[string]*poolJob

// A poolJob is all the runs' jobs of one name, and then the levels that were made for the campaign.
type poolJob struct {
	name     string
	sources  []poolSource
	made     []*row.Level
	progress *progress.Display
}

type poolSource struct {
	run *datasets.Run
	job *plan.Job
}

// effortKeys say how many levels a job has, and how they were found. Jobs that differ only in these make one kind.
var effortKeys = []string{
	"name", "count", "part_rows", "source", "method", "steps", "backtrack", "length", "difficulty", "careful_difficulty", "sweep",
	"allow_unsolvable", "max_draws", "solver", "tables", "max_depth", "max_states", "max_nodes", "timeout", "metrics", "difficulty_model",
}

// newLevelPool gathers the jobs that the stages name. It warns of any that are alike only in name.
func newLevelPool(runs []*datasets.Run, stages []recipe.Stage, display *progress.Display) levelPool {
	pool := levelPool{}
	for _, stage := range stages {
		for _, name := range stage.Jobs() {
			if pool[name] != nil {
				continue
			}
			p := &poolJob{name: name, progress: display}
			for _, run := range runs {
				if job := run.Plan.Job(name); job != nil && !job.Dealt() {
					p.add(poolSource{run, job})
				}
			}
			pool[name] = p
		}
	}
	return pool
}

func (p *poolJob) add(source poolSource) {
	p.sources = append(p.sources, source)
	keys := slices.DeleteFunc(p.first().job.Differences(source.job), func(key string) bool { return slices.Contains(effortKeys, key) })
	if len(keys) > 0 {
		p.progress.Warnf("Job %s differs in %s between %s and %s. The two are one pool, and each level keeps its own rules.",
			p.first().job.Name, phrase.List(keys), p.first().run.Dir, source.run.Dir)
	}
}

// first returns the source whose keys hold for pinned boards.
func (p *poolJob) first() poolSource { return p.sources[0] }

// generated returns the first source whose levels came from its seed, if there is one, and otherwise the first.
func (p *poolJob) generated() (source poolSource, ok bool) {
	at := slices.IndexFunc(p.sources, func(s poolSource) bool { return s.job.Source == nil })
	return p.sources[max(at, 0)], at >= 0
}

// A poolRow is a level with the job that it came from.
type poolRow struct {
	*row.Level
	job        *plan.Job
	name       string // of the job, as the pool spells it
	unmeasured bool   // its run was made without metrics
	made       bool   // it is in no run
}

func (p *poolJob) rows() iter.Seq2[poolRow, error] {
	return func(yield func(poolRow, error) bool) {
		for _, source := range p.sources {
			for level, err := range source.run.Levels(source.job.Name) {
				if !yield(poolRow{Level: level, job: source.job, name: p.name, unmeasured: !source.job.Metrics}, err) {
					return
				}
			}
		}
		for _, level := range p.made {
			if !yield(poolRow{Level: level, job: p.first().job, name: p.name, made: true}, nil) {
				return
			}
		}
	}
}

// hidesUnits reports whether the job hides units. For levels that came from a file, only their boards can say.
func (p *poolJob) hidesUnits(puzzles pipeline.Registry) (bool, error) {
	for _, source := range p.sources {
		if source.job.Hidden > 0 {
			return true, nil
		}
		if puzzle, err := puzzles.Find(source.job.Puzzle); err != nil || source.job.Source == nil || !puzzle.Has("careful_difficulty") {
			continue
		}
		for level, err := range source.run.Levels(source.job.Name) {
			if err != nil || level.Solution.OK && strings.Contains(level.Board, "?") {
				return true, err
			}
		}
	}
	return false, nil
}

// levels is the Levels of an analyze.Supply.
func (pool levelPool) levels(name string) iter.Seq2[*row.Level, error] {
	const rowsPerReport = 4096
	p := pool[name]
	total := int64(len(p.made))
	for _, source := range p.sources {
		total += source.job.Count
	}
	return func(yield func(*row.Level, error) bool) {
		var read, reported int64
		defer func() { p.progress.Add("reading "+name, total-reported, total) }()
		for r, err := range p.rows() {
			if !yield(r.Level, err) {
				return
			}
			read++
			if read == reported+rowsPerReport && read < total {
				p.progress.Add("reading "+name, rowsPerReport, total)
				reported = read
			}
		}
	}
}
