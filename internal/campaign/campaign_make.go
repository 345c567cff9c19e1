package campaign

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// An order gets up to orderSearches searches while they end on levels with a finished tube, and is given up once orderFailures have
// found nothing. One empty slot costs the whole pack, so that is more than a run's row gets.
const orderSearches, orderFailures = 4, 2

var searchedColumns = []string{"length", "difficulty", "careful_difficulty", PassRate}

// CanMake reports whether a campaign can search for the levels of a stage that goes by a column.
func CanMake(column string) bool { return slices.Contains(searchedColumns, column) }

// A campaignMaker searches for the levels that a campaign lacks, and adds them to its pool. Searches run at once, but
// each depends only on its slot and on earlier passes, and they are judged in order, so any workers give the same levels.
type campaignMaker struct {
	*builder
	finders  map[string]levels.Finder // by job
	searches map[int]int64            // how many each slot has had
	made     map[[16]byte]bool
}

func newCampaignMaker(b *builder) *campaignMaker {
	return &campaignMaker{b, map[string]levels.Finder{}, map[int]int64{}, map[[16]byte]bool{}}
}

// Make is the Make of an analyze.Supply.
func (m *campaignMaker) Make(ctx context.Context, orders []analyze.Order, taken func(id [16]byte) bool) (err error) {
	open := make([]*analyze.Order, len(orders))
	for i := range orders {
		open[i] = &orders[i]
	}
	// Those nearest to what the job has come first, so that failures can save the searches that are further out.
	slices.SortStableFunc(open, func(a, b *analyze.Order) int { return cmp.Compare(math.Abs(beyond(a)), math.Abs(beyond(b))) })
	failures := newFailureLog()
	for len(open) > 0 && err == nil {
		made := maps.Clone(m.made)
		reject := func(id [16]byte) bool { return made[id] || taken(id) || m.excluded(id) }
		open, err = m.pass(ctx, open, reject, failures, int64(len(orders)))
	}
	return err
}

// pass searches for each order, and returns those whose level an earlier order of the pass found too.
func (m *campaignMaker) pass(ctx context.Context, orders []*analyze.Order, reject func([16]byte) bool, failures *failureLog, total int64) (again []*analyze.Order, err error) {
	err = pipeline.RunTasks(ctx, m.Workers, func(add func(pipeline.Task) bool) error {
		for _, order := range orders {
			find, err := m.finder(order.Job)
			if err != nil {
				return err
			}
			// A slot's random numbers are its own, so a change to one stage leaves the others' levels alone.
			seq := m.searches[order.Slot]<<32 | int64(order.Slot)
			m.searches[order.Slot] += orderSearches
			work := func(ctx context.Context) (func() error, error) {
				var level *row.Level
				var obstacle string
				var err error
				if failures.excuse(order) == "" {
					level, obstacle, err = m.search(ctx, find, order, seq, reject)
				}
				return func() error {
					if m.accept(order, level, obstacle, failures) {
						m.Progress.Add("making levels", 1, total)
					} else {
						again = append(again, order)
					}
					return nil
				}, err
			}
			if !add(pipeline.Task{Work: work}) {
				break
			}
		}
		return nil
	})
	return again, err
}

// accept adds an order's level to the pool or sets its Obstacle. It reports false if the level is a duplicate.
func (m *campaignMaker) accept(order *analyze.Order, level *row.Level, obstacle string, failures *failureLog) bool {
	// An excuse holds even if the search ran before it was known, since with one worker it would not have.
	order.Obstacle = failures.excuse(order)
	if order.Obstacle != "" {
		return true
	}
	order.Obstacle = obstacle
	failures.Record(order)
	if level == nil {
		return true
	}
	id, _ := row.ParseID(level.ID.V)
	if m.made[id] {
		return false
	}
	m.made[id], m.pool[order.Job].made = true, append(m.pool[order.Job].made, *level)
	return true
}

func (m *campaignMaker) finder(name string) (levels.Finder, error) {
	if find := m.finders[name]; find != nil {
		return find, nil
	}
	source, generated := m.pool[name].generated()
	if !generated {
		return func(context.Context, levels.Order) (*row.Level, string, error) {
			return nil, "Its levels came from a file, which does not say how to make more.", nil
		}, nil
	}
	puzzle, err := m.Puzzles.LevelsOf(source.job.Puzzle)
	if err != nil {
		return nil, err
	}
	// A search that started where the run, a shipped pack or a retired level did would end on a near copy.
	seed := source.run.Plan.Seed + "/campaign"
	if m.Exclude.Len() > 0 {
		seed += "/" + m.Exclude.Record.SHA256
	}
	if retired := len(m.pack.Retired); retired > 0 {
		seed += fmt.Sprint("/", retired)
	}
	find, err := puzzle.NewLevelFinder(seed, source.job, m.Progress.Tables)
	m.finders[name] = find
	return find, err
}

// search looks for an order's level, starting from the random numbers of seq.
func (m *campaignMaker) search(ctx context.Context, find levels.Finder, order *analyze.Order, seq int64, reject func([16]byte) bool) (level *row.Level, obstacle string, err error) {
	source, _ := m.pool[order.Job].generated()
	wanted, obstacle := m.bandsOf(order, source.job)
	if obstacle != "" {
		return nil, obstacle, nil
	}
	wanted.Reject = reject
	for try, failures := int64(0), 0; try < orderSearches && failures < orderFailures; try++ {
		wanted.Seq = seq + try<<32
		found, why, err := find(ctx, wanted)
		switch {
		case err != nil, found != nil && !m.startsFinished(source.job.Puzzle, found):
			return found, "", err
		case found == nil:
			obstacle, failures = why, failures+1
		}
		level = cmp.Or(level, found)
	}
	if level != nil {
		return level, "", nil
	}
	if strings.Contains(obstacle, row.Excluded) {
		obstacle += " A level that the pack has already counts as excluded."
	}
	for _, column := range []string{"length", "difficulty", "careful_difficulty"} {
		if band := source.job.Keys()[column]; band != "" && column != order.By {
			obstacle += fmt.Sprintf(" The job's own %s = %s holds too.", column, band)
		}
	}
	return nil, obstacle, nil
}

// bandsOf returns an order's band with the job's own bands of the other columns, or why no search could meet it.
func (m *campaignMaker) bandsOf(order *analyze.Order, job *plan.Job) (wanted levels.Order, obstacle string) {
	wanted = levels.Order{Length: job.Length, Difficulty: job.Difficulty, CarefulDifficulty: job.CarefulDifficulty}
	band := &plan.Band{Min: max(order.Min, 0), Max: order.Max}
	switch order.By {
	case "length":
		band = &plan.Band{Min: max(math.Ceil(order.Min), 1), Max: math.Floor(order.Max)}
		wanted.Length = &plan.Range{Min: int(min(band.Min, math.MaxInt32)), Max: int(min(band.Max, math.MaxInt32))}
	case "difficulty":
		wanted.Difficulty = band
	case "careful_difficulty":
		if p, err := m.Puzzles.Find(job.Puzzle); err != nil || !p.Has(order.By) {
			return wanted, fmt.Sprintf("A %s level has no careful_difficulty; go by difficulty.", job.Puzzle)
		}
		wanted.CarefulDifficulty = band
	case PassRate:
		wanted.PassRate = &levels.RateBand{Band: *band, Predict: m.PredictPassRate}
	default:
		return wanted, fmt.Sprintf("A search can aim only at %s.", phrase.List(searchedColumns))
	}
	switch {
	case band.Min > band.Max, order.By == PassRate && (band.Min >= 1 || band.Max <= 0):
		return wanted, fmt.Sprintf("No level can have such a %s.", order.By)
	case order.By != "length" && band.Min == band.Max && band.Min > 0:
		return wanted, fmt.Sprintf("A search cannot hit an exact %s; give the stage a tolerance.", order.By)
	}
	return wanted, ""
}

// beyond returns how far an order's band lies above all its job's values or, if negative, below them.
func beyond(order *analyze.Order) float64 {
	if order.Least > order.Most {
		return 0
	}
	return max(order.Min-order.Most, 0) - max(order.Least-order.Max, 0)
}
