package campaign

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	// An order is given up once so many searches in a row have found nothing. One empty slot costs the whole pack, so
	// that is more than a run's row gets.
	orderFailures = 2

	// An order turns down so many levels that are flawed or near copies, and then takes whatever it finds.
	orderRefusals = 5

	// After so many orders in a row have failed, a job's other orders on that side of its values, or among them, are
	// not tried.
	failuresBeyond = 2
	failuresWithin = 8
)

var searchedColumns = []string{"length", "difficulty", "careful_difficulty", PassRate}

// CanMake reports whether a campaign can search for the levels of a stage that goes by a column.
func CanMake(column string) bool { return slices.Contains(searchedColumns, column) }

// A maker searches for the levels that a campaign lacks, and adds them to its pool. Searches run at once, but each
// depends only on its slot and on earlier passes, and they are judged in order, so any workers give the same levels.
type maker struct {
	*builder
	finders  map[string]levels.Finder // by job
	searches map[int]int64            // how many each slot has had
	made     map[[16]byte]bool
	likeMade analyze.NearCopies[struct{}]
}

func newMaker(b *builder) *maker {
	return &maker{builder: b, finders: map[string]levels.Finder{}, searches: map[int]int64{}, made: map[[16]byte]bool{}}
}

// A request is an order with the state of the search for it.
type request struct {
	*analyze.Order
	find     levels.Finder
	refusals int
	refused  *row.Level // the last level that it turned down, which is better than none

	// The random numbers of the present pass, and what it found or else why it found nothing.
	seq     int64
	found   *row.Level
	failure string
}

// make is the Make of an analyze.Supply.
func (m *maker) make(ctx context.Context, orders []analyze.Order, taken func(id [16]byte) bool) error {
	var open []*request
	for i := range orders {
		find, err := m.finder(orders[i].Job)
		if err != nil {
			return err
		}
		open = append(open, &request{Order: &orders[i], find: find})
	}
	// Those nearest to what the job has come first, so that failures can save the searches that are further out.
	slices.SortStableFunc(open, func(a, b *request) int { return cmp.Compare(math.Abs(beyond(a.Order)), math.Abs(beyond(b.Order))) })
	failures := &failureLog{inARow: map[orderKind]int{}, excuses: map[orderKind]string{}}
	for len(open) > 0 {
		for _, r := range open {
			// A slot's random numbers are its own, so a change to one stage leaves the others' levels alone.
			r.seq, r.found = m.searches[r.Slot]<<32|int64(r.Slot), nil
			m.searches[r.Slot] += orderFailures
		}
		earlier := maps.Clone(m.made)
		reject := func(id [16]byte) bool { return earlier[id] || taken(id) || m.excluded(id) }
		var again []*request
		err := m.runEach(ctx, len(open), func(ctx context.Context, i int) (err error) {
			if r := open[i]; r.refused != nil || failures.excuse(r.Order) == "" {
				r.found, r.failure, err = m.search(ctx, r, reject)
			}
			return err
		}, func(i int) {
			if m.judge(open[i], failures, taken) {
				m.Progress.Add("making levels", 1, int64(len(orders)))
			} else {
				again = append(again, open[i])
			}
		})
		if err != nil {
			return err
		}
		open = again
	}
	return nil
}

// judge adds a level to the pool for a request or sets its Obstacle, and reports false if it needs another pass.
func (m *maker) judge(r *request, failures *failureLog, taken func(id [16]byte) bool) (done bool) {
	if r.refused != nil && m.made[idOf(r.refused.ID.V)] { // another order has settled for it
		r.refused = nil
	}
	if r.refused == nil {
		// An excuse holds even if the search ran before it was known, since with one worker it would not have.
		if r.Obstacle = failures.excuse(r.Order); r.Obstacle != "" {
			return true
		}
		r.Obstacle = r.failure
		failures.record(r.Order)
	}
	level := cmp.Or(r.found, r.refused)
	if level == nil {
		return true
	}
	id := idOf(level.ID.V)
	if m.made[id] { // an earlier order of this pass found it too
		return false
	}
	likeness, _ := m.likeness(level) // a level that was just made can be read
	flawed, nearCopies := m.examine(level, likeness)
	_, _, copiesMade := m.likeMade.Find(likeness)
	if (flawed || copiesMade || slices.ContainsFunc(nearCopies, taken)) && r.found != nil && r.refusals < orderRefusals {
		r.refused, r.refusals = level, r.refusals+1
		return false
	}
	m.made[id] = true
	m.likeMade.Add(likeness, struct{}{})
	m.pool[r.Job].made = append(m.pool[r.Job].made, level)
	return true
}

func (m *maker) finder(name string) (levels.Finder, error) {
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

// search returns a level for a request, or else why it has none.
func (m *maker) search(ctx context.Context, r *request, reject func([16]byte) bool) (level *row.Level, obstacle string, err error) {
	source, _ := m.pool[r.Job].generated()
	wanted, obstacle := m.bandsOf(r.Order, source.job)
	if obstacle != "" {
		return nil, obstacle, nil
	}
	wanted.Reject = reject
	for try := range int64(orderFailures) {
		wanted.Seq = r.seq + try<<32
		if level, obstacle, err = r.find(ctx, wanted); level != nil || err != nil {
			return level, "", err
		}
	}
	if strings.Contains(obstacle, row.Excluded) {
		obstacle += " A level that the pack has already counts as excluded."
	}
	for _, column := range []string{"length", "difficulty", "careful_difficulty"} {
		if band := source.job.Keys()[column]; band != "" && column != r.By {
			obstacle += fmt.Sprintf(" The job's own %s = %s holds too.", column, band)
		}
	}
	return nil, obstacle, nil
}

// bandsOf returns an order's band with the job's own bands of the other columns, or why no search could meet it.
func (m *maker) bandsOf(order *analyze.Order, job *plan.Job) (wanted levels.Order, obstacle string) {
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

// A failureLog saves a campaign that asks for the impossible from searching for it in every slot. An excuse, once
// given, is given ever after. It is safe for concurrent use.
type failureLog struct {
	mu      sync.Mutex
	inARow  map[orderKind]int
	excuses map[orderKind]string
}

// An orderKind is the orders of one job and column that lie on one side of the job's values, or that have one band.
type orderKind struct {
	job, by string
	side    int // -1 below the values, 0 among them and +1 above
	band    row.Opt[plan.Band]
}

func kindsOf(order *analyze.Order) (side, band orderKind) {
	side = orderKind{job: order.Job, by: order.By, side: cmp.Compare(beyond(order), 0)}
	band = orderKind{job: order.Job, by: order.By, band: row.Some(plan.Band{Min: order.Min, Max: order.Max})}
	return side, band
}

// excuse says why an order is not worth a search, or returns "".
func (f *failureLog) excuse(order *analyze.Order) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	side, band := kindsOf(order)
	return cmp.Or(f.excuses[band], f.excuses[side])
}

// record notes how an order's search went.
func (f *failureLog) record(order *analyze.Order) {
	f.mu.Lock()
	defer f.mu.Unlock()
	side, band := kindsOf(order)
	if order.Obstacle == "" {
		f.inARow[side] = 0
		return
	}
	f.excuses[band] = order.Obstacle
	f.inARow[side]++
	if f.inARow[side] == failuresWithin || f.inARow[side] == failuresBeyond && side.side != 0 {
		f.excuses[side] = fmt.Sprintf("It was not tried, after failing for slot %d and others like it. %s", order.Slot+1, order.Obstacle)
	}
}
