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

// shareOut offers each of some claimants an equal share of what is left of a supply, the least needy first, so that
// what one does not take goes to the others.
func shareOut[T any](supply int, claimants []T, need func(T) int, take func(claimant T, share int) (taken int)) {
	claimants = slices.SortedStableFunc(slices.Values(claimants), func(a, b T) int { return cmp.Compare(need(a), need(b)) })
	for i, claimant := range claimants {
		supply -= take(claimant, supply/(len(claimants)-i))
	}
}

// sampleSizes returns how many levels to read of each job that has a section.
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

// picks returns up to so many levels of each kind, by its name in the samples table. No level is of two kinds.
func (j *job) picks(most int) map[string][]*row.Level {
	picks := map[string][]*row.Level{}
	var pool []*row.Level
	for i, stored := range j.tables.Samples {
		level := &j.tables.Samples[i].Level
		picks[stored.Pick], pool = first(most, append(picks[stored.Pick], level)), append(pool, level)
	}
	// The stored ones hold the job's true ends, and the even sample tells its middle and settles their ties.
	for i := range j.Levels.sample {
		pool = append(pool, &j.Levels.sample[i])
	}
	pool = slices.DeleteFunc(pool, func(l *row.Level) bool { return l.UpperBound.V == 0 })
	if slices.ContainsFunc(pool, func(l *row.Level) bool { return l.Difficulty.OK }) {
		pool = slices.DeleteFunc(pool, func(l *row.Level) bool { return !l.Difficulty.OK })
	}
	slices.SortFunc(pool, func(a, b *row.Level) int {
		return cmp.Or(cmp.Compare(a.Difficulty.V, b.Difficulty.V), cmp.Compare(a.UpperBound.V, b.UpperBound.V), cmp.Compare(a.Seq, b.Seq))
	})
	pool = slices.CompactFunc(pool, func(a, b *row.Level) bool { return a.Seq == b.Seq })
	var ranked []*row.Level
	seen, middle := map[string]bool{}, 0
	for i, level := range pool {
		ranked = append(ranked, when(!seen[level.ID.V], level)...)
		seen[level.ID.V] = true
		if i == len(pool)/2 {
			middle = len(ranked) - 1
		}
	}
	n := len(ranked)
	ends := min(most, (n+1)/3)
	typical := min(most, n-2*ends)
	from := min(max(middle-typical/2, ends), n-ends-typical)
	picks[row.Easiest], picks[row.Typical], picks[row.Hardest] = ranked[:ends], ranked[from:from+typical], ranked[n-ends:]
	slices.Reverse(picks[row.Hardest])
	return picks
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
			s.Thumbnail = p.Levels[0].Again()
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

// addSample adds as much of the even sample as takes no more than so many bytes.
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

// spreadOrder returns the numbers below n in an order whose every start is evenly spread among them: that of the
// fractional parts of their multiples of the golden ratio.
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
