package fairness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A split may have at most maxSubsets, and fewer if their tallies would take more than subsetBytes.
const (
	maxSubsets  = 1000
	subsetBytes = 256 << 20
)

// A Log judges a user's deals as a whole, and the subsets of any splits of them: each table, or each stretch of time.
// If there are splits, the whole has half of alpha, and they share the other half. A split's subsets share its part.
type Log struct {
	whole  *Stream
	splits []*split
}

type split struct {
	test, by string // the name of its row among the tests, and what its values are of
	values   []string
	streams  map[string]*Stream
}

// NewLog returns a log of no deals.
func (b *Battery) NewLog() *Log { return &Log{whole: b.NewStream()} }

// MaxSubsets returns the most values that a split may have.
func (b *Battery) MaxSubsets() int { return int(min(maxSubsets, max(2, subsetBytes/b.TallyBytes()))) }

// Split adds a split, before any deals. Test names it among the tests, and by says what its values are, such as "table".
func (l *Log) Split(test, by string) {
	l.splits = append(l.splits, &split{test: test, by: by, streams: map[string]*Stream{}})
}

// Add takes the next deal, as [Stream.AddGroups] does, with its value in each split.
func (l *Log) Add(deck cards.Order, groups []cards.Group, values []string) error {
	b := l.whole.Tally.battery
	for i, s := range l.splits {
		stream := s.streams[values[i]]
		if stream == nil {
			if len(s.values) == b.MaxSubsets() {
				return inputerr.Inputf("%s has more than %s, which is the limit of --%s for this deck; judge fewer at a time",
					phrase.Quote(s.by), phrase.Count(len(s.values), "value"), s.test)
			}
			value := strings.Clone(values[i])
			stream = b.NewStream()
			s.streams[value], s.values = stream, append(s.values, value)
		}
		stream.full = stream.full || l.whole.Tally.decks >= maxDigests // so that all subsets together keep no more
		stream.AddGroups(deck, groups)
	}
	l.whole.AddGroups(deck, groups)
	return nil
}

// AppendTo adds the log's rows to the single tables. Each split has a row after those of the tests. So have the lines
// that could not be read, if they are too many for a pass: they may be just the deals that were rigged.
func (l *Log) AppendTo(tables *row.Tables, job string, unread int64) {
	alpha := l.whole.Tally.battery.alpha
	if len(l.splits) > 0 {
		alpha /= 2
	}
	l.whole.judge(alpha).appendTo(tables, job)
	for _, s := range l.splits {
		subsets := s.judge(job, alpha/float64(len(l.splits)))
		tables.Subsets = append(tables.Subsets, subsets...)
		tables.Fairness = append(tables.Fairness, s.summary(job, subsets))
	}
	if lines := unread + l.whole.Tally.decks; 100*unread > lines {
		reason := fmt.Sprintf("A pass allows 1%% of the lines to be unreadable, and %s of %s were.", amount(float64(unread), 0), amount(float64(lines), 0))
		tables.Fairness = append(tables.Fairness, row.Test{Job: job, Test: "skip_bad", Count: unread, Verdict: row.Inconclusive, Reason: row.Some(reason)})
	}
}

func (s *split) judge(job string, alpha float64) (subsets []row.Subset) {
	for _, value := range s.values {
		j := s.streams[value].judge(alpha / float64(len(s.values)))
		subset := row.Subset{Job: job, By: s.by, Value: value, Count: int64(j.decks)}
		subset.Verdict, subset.Reason = Verdict(j.rows(job))
		if subset.Verdict != row.Inconclusive {
			subset.PValue = row.Some(j.overall)
		}
		subsets = append(subsets, subset)
	}
	return subsets
}

// summary returns the split's row among the tests, which names the subsets that fail, the worst first.
func (s *split) summary(job string, subsets []row.Subset) row.Test {
	const mostNamed = 10
	r := row.Test{Job: job, Test: s.test, Verdict: row.Skipped}
	judged := slices.DeleteFunc(slices.Clone(subsets), func(s row.Subset) bool { return !s.PValue.OK })
	if len(judged) == 0 {
		r.Reason = row.Some(fmt.Sprintf("No subset by %s has enough deals for a verdict.", s.by))
		return r
	}
	slices.SortStableFunc(judged, func(a, b row.Subset) int { return cmp.Compare(a.PValue.V, b.PValue.V) })
	var failed []string
	for _, subset := range judged {
		r.Count += subset.Count
		if subset.Verdict == row.Fail {
			failed = append(failed, phrase.Shorten(subset.Value, 60))
		}
	}
	r.Statistic, r.PValue = row.Some(float64(len(failed))), row.Some(min(1, judged[0].PValue.V*float64(len(subsets))))
	reason := fmt.Sprintf("By %s, %s of %s", s.by, amount(float64(len(failed)), 0), phrase.Count(len(subsets), "subset"))
	if len(failed) > mostNamed {
		failed = append(failed[:mostNamed], fmt.Sprint(len(failed)-mostNamed, " more"))
	}
	if len(failed) > 0 {
		r.Verdict, reason = row.Fail, fmt.Sprintf("%s failed: %s. In %s: %s", reason, phrase.List(failed), failed[0], judged[0].Reason)
	} else {
		r.Verdict, reason = row.Pass, reason+" failed."
	}
	if few := len(subsets) - len(judged); few > 0 {
		reason += fmt.Sprintf(" %s had too few deals to be judged.", phrase.Count(few, "subset"))
	}
	r.Reason = row.Some(reason)
	return r
}
