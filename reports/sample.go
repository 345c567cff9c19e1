package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// maxSampled is the number of levels that a report reads of all its jobs together, which is about what a page holds.
const maxSampled = 6000

// shareOut divides a supply among claimants. Each is offered an equal share of what is left, and those that need least
// go first, so that what they leave goes to the others.
func shareOut[T any](supply int, claimants []T, need func(T) int, take func(claimant T, share int) (taken int)) {
	claimants = slices.SortedStableFunc(slices.Values(claimants), func(a, b T) int { return cmp.Compare(need(a), need(b)) })
	for i, claimant := range claimants {
		supply -= take(claimant, supply/(len(claimants)-i))
	}
}

// sampleSizes returns how many levels to read of each job that has a section. Rows are drawn independently, so evenly
// spaced ones are a fair sample, and the cost of a report does not grow with a job's count.
func sampleSizes(jobs []plan.Job) map[string]int {
	sizes := map[string]int{}
	need := func(j plan.Job) int {
		if j.Dealt() {
			return 0
		}
		return int(min(j.Count, maxSampled))
	}
	shareOut(maxSampled, first(maxJobs, jobs), need, func(j plan.Job, share int) int {
		sizes[j.Name] = min(need(j), share)
		return sizes[j.Name]
	})
	return sizes
}

// A pick is the sample levels of one kind, such as the easiest.
type pick struct {
	Name   string
	Levels []*playable
}

// picks returns up to n levels of each kind, by the kind's name in the samples table. No level is of two kinds.
func (j *job) picks(n int) map[string][]*row.Level {
	// The samples table holds the very easiest and hardest levels of the job. The even sample shows what is typical.
	picks := map[string][]*row.Level{}
	var pool []*row.Level
	for i, stored := range j.tables.Samples {
		level := &j.tables.Samples[i].Level
		picks[stored.Pick], pool = first(n, append(picks[stored.Pick], level)), append(pool, level)
	}
	for i := range j.Levels.sample {
		pool = append(pool, &j.Levels.sample[i])
	}
	ranked, median := rankLevels(pool)
	ends := min(n, (len(ranked)+1)/3)
	typical := min(n, len(ranked)-2*ends)
	from := min(max(median-typical/2, ends), len(ranked)-ends-typical)
	picks[row.Easiest], picks[row.Typical], picks[row.Hardest] = ranked[:ends], ranked[from:from+typical], ranked[len(ranked)-ends:]
	slices.Reverse(picks[row.Hardest])
	return picks
}

// rankLevels returns the distinct levels that take a move or more to solve, by difficulty and then by length. The
// median is an index among them, and counts the duplicates too.
func rankLevels(pool []*row.Level) (ranked []*row.Level, median int) {
	pool = slices.DeleteFunc(pool, func(l *row.Level) bool { return l.UpperBound.V == 0 })
	if slices.ContainsFunc(pool, func(l *row.Level) bool { return l.Difficulty.OK }) {
		pool = slices.DeleteFunc(pool, func(l *row.Level) bool { return !l.Difficulty.OK })
	}
	slices.SortFunc(pool, func(a, b *row.Level) int {
		return cmp.Or(cmp.Compare(a.Difficulty.V, b.Difficulty.V), cmp.Compare(a.UpperBound.V, b.UpperBound.V), cmp.Compare(a.Seq, b.Seq))
	})
	pool = slices.CompactFunc(pool, func(a, b *row.Level) bool { return a.Seq == b.Seq })
	seen := map[string]bool{}
	for i, level := range pool {
		ranked = append(ranked, when(!seen[level.ID.V], level)...)
		seen[level.ID.V] = true
		if i == len(pool)/2 {
			median = len(ranked) - 1
		}
	}
	return ranked, median
}

func (s *section) addPicks() error {
	picks := s.picks(s.most(3, 1))
	for _, name := range []string{row.Easiest, row.Typical, row.Hardest, row.Unsolvable, row.Unknown} {
		p := pick{Name: name}
		for _, level := range picks[name] {
			added, err := s.add(level)
			if err != nil {
				return err
			}
			p.Levels = append(p.Levels, added)
		}
		if len(p.Levels) > 0 && (s.Thumbnail == "" || name == row.Typical) {
			s.Thumbnail = p.Levels[0].again()
		}
		s.Picks = append(s.Picks, when(len(p.Levels) > 0, p)...)
	}
	return nil
}

// add puts one of the job's levels in the section's set, unless it is there already.
func (s *section) add(level *row.Level) (*playable, error) {
	if p := s.added[level.Seq]; p != nil {
		return p, nil
	}
	label := fmt.Sprint("Row ", level.Seq)
	if s.Source != nil {
		label = levelName(level.Name, level.Seq)
	}
	p, err := s.LevelSet.add(level, label)
	s.added[level.Seq] = p
	return p, err
}

// addSample adds levels of the even sample until they take room bytes.
func (s *section) addSample(room int) error {
	sample, limit := s.Levels.sample, s.LevelSet.size()+room
	for _, i := range spreadOrder(len(sample)) {
		count := len(s.LevelSet.levels)
		if _, err := s.add(&sample[i]); err != nil {
			return err
		}
		if s.LevelSet.size() > limit {
			s.LevelSet.truncate(count)
			break
		}
	}
	return nil
}

// spreadOrder returns the numbers below n, ordered so that the first few, however many, are spread evenly among them.
// It sorts each number by the fractional part of its product with the golden ratio.
func spreadOrder(n int) []int {
	const golden = 0x9e3779b9 // of 2^32
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(uint32(a)*golden, uint32(b)*golden) })
	return order
}

// Browsing says which of the job's levels the section's browser has, or returns "" if it has no browser.
func (s *section) Browsing() string {
	if s.LevelSet == nil || len(s.LevelSet.levels) == 0 {
		return ""
	}
	held, all := int64(len(s.LevelSet.levels)), s.Levels.Lengths.Count-s.Levels.Lengths.Invalid
	if held >= all {
		return "All the job's levels are here."
	}
	return fmt.Sprintf("Here are %s of the job's %s: those shown above, and an even sample of the rest.", humanize.Comma(held), phrase.Count(all, "level"))
}
