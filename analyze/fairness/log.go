package fairness

import (
	"cmp"
	"fmt"
	"math"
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

	stretches window // of the usual deals, if the duplicates test cannot cover them all
	usual     int64  // deals that had the groups of the rules
	spans     []span // by face; nil unless a deal is only a part of the deck
}

// A span is the first and the last of the usual deals to hold a face, counted from 1.
type span struct{ first, last int64 }

// The rows that follow the tests if too many lines were dropped.
const (
	skipBad     = "skip_bad"
	loggedTwice = "logged_twice"
)

type split struct {
	test, by string // the name of its row among the tests, and what its values are of
	values   []string
	streams  map[string]*Stream
}

// NewLog returns a log of no deals.
func (b *Battery) NewLog() *Log {
	l := &Log{whole: b.NewStream(), stretches: window{full: true}}
	if b.chosen[duplicates] && b.DigestLimit() < maxDigests {
		// No one deal is likelier than the root of the chance that two are the same.
		l.stretches = newWindow(1 / math.Sqrt(b.collision(nil).outcomes))
	}
	if dealt := b.dealtFrom; len(dealt) > 0 && len(dealt) < b.size && slices.Max(dealt) < b.setup.Shown {
		l.spans = make([]span, b.faces)
	}
	return l
}

// MaxSubsets returns the most values that a split may have.
func (b *Battery) MaxSubsets() int { return int(min(maxSubsets, max(2, subsetBytes/b.TallyBytes()))) }

// Split adds a split, before any deals. Test names it among the tests, and by says what its values are, such as "table".
func (l *Log) Split(test, by string) {
	l.splits = append(l.splits, &split{test: test, by: by, streams: map[string]*Stream{}})
}

// Add takes the next deal, as [Stream.Add] does, with its value in each split.
func (l *Log) Add(deck cards.Order, groups []cards.Group, values []string) error {
	b := l.whole.tally.battery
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
		if t := l.whole.tally; t.decks >= maxDigests || t.draws != nil && t.draws.window.full {
			stream.stopKeeping() // so that all subsets together keep no more than the whole
		}
		stream.Add(deck, groups)
	}
	l.whole.Add(deck, groups)
	if !l.stretches.full && groups == nil {
		l.stretches.add(uint64(extend(0, deck)))
	}
	if l.spans != nil && groups == nil {
		l.usual++
		for _, position := range b.dealtFrom {
			span := &l.spans[b.face[deck[position]]]
			span.first, span.last = cmp.Or(span.first, l.usual), l.usual
		}
	}
	return nil
}

// changedDrum returns a sentence, after a space, that names the balls which are missing from the start or the end of the
// log for longer than chance allows, or "". Lotteries add and remove balls, and list their draws in either direction.
func (l *Log) changedDrum() string {
	const surprise = 1e-6
	b := l.whole.tally.battery
	missed := 1 - float64(len(b.dealtFrom))/float64(b.size) // the chance that one deal lacks a given ball
	var late, gone []string
	for face, span := range l.spans {
		switch name := b.name(b.firstCopy(face)); {
		case span.first == 0:
		case math.Pow(missed, float64(span.first-1)) < surprise/float64(b.faces):
			late = append(late, name)
		case math.Pow(missed, float64(l.usual-span.last)) < surprise/float64(b.faces):
			gone = append(gone, name)
		}
	}
	const advice = "so the drum or deck may have changed; test the deals before and after the change apart."
	switch {
	case late != nil:
		return fmt.Sprintf(" Some first appear late in the log (%s), %s", phrase.Some(late), advice)
	case gone != nil:
		return fmt.Sprintf(" Some appear only early in the log (%s), %s", phrase.Some(gone), advice)
	}
	return ""
}

// AppendTo adds the log's rows to the single tables. Each split has a row after those of the tests. So have the lines
// that were dropped, if they are too many for a pass: they may be just the deals that were rigged or replayed.
func (l *Log) AppendTo(tables *row.Tables, job string, dropped row.Dropped) {
	alpha := l.whole.tally.battery.alpha
	if len(l.splits) > 0 {
		alpha /= 2
	}
	l.whole.judge(alpha).appendTo(tables, job)
	if at := leading(tables.Fairness); at >= 0 {
		tables.Fairness[at].Reason.V += l.changedDrum()
	} else if o := l.stretches.replays("deals"); o.fail != "" { // its chance is too small to need a share of alpha
		tables.Fairness = append(tables.Fairness, row.Test{
			Job: job, Test: names[replays], Count: o.count, Verdict: row.Fail, Reason: row.Some(o.fail),
			Statistic: row.Some(o.statistic), PValue: row.Some(o.p),
		})
	}
	for _, s := range l.splits {
		subsets := s.judge(job, alpha/float64(len(l.splits)))
		tables.Subsets = append(tables.Subsets, subsets...)
		tables.Fairness = append(tables.Fairness, s.summary(job, subsets))
	}
	lines := l.whole.tally.decks + dropped.Unreadable + dropped.LoggedTwice
	doubt := func(test string, count int64, format string) {
		if 100*count > lines {
			reason := fmt.Sprintf(format, amount(float64(count), 0), amount(float64(lines), 0))
			tables.Fairness = append(tables.Fairness, row.Test{Job: job, Test: test, Count: count, Verdict: row.Inconclusive, Reason: row.Some(reason)})
		}
	}
	doubt(loggedTwice, dropped.LoggedTwice, "A pass allows 1%% of the rows to be logged twice, and %s of %s were. "+
		"A generator that starts again from one seed leaves just such a log, so find out why they repeat.")
	doubt(skipBad, dropped.Unreadable, "A verdict allows 1%% of the lines to be unreadable, and %s of %s were, which may bias the rest. "+
		"If a line holds balls from two drums, test one drum at a time with --columns.")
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
	r := row.Test{Job: job, Test: s.test, Verdict: row.Inconclusive}
	judged := slices.DeleteFunc(slices.Clone(subsets), func(s row.Subset) bool { return !s.PValue.OK })
	if len(judged) == 0 {
		r.Reason = row.Some(fmt.Sprintf("No subset by %s has enough deals for a verdict, so any of them could be rigged.", s.by))
		return r
	}
	slices.SortStableFunc(judged, func(a, b row.Subset) int {
		return cmp.Or(strings.Compare(a.Verdict, b.Verdict), cmp.Compare(a.PValue.V, b.PValue.V)) // "fail" is before "pass"
	})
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
		cause := judged[0].Reason[:strings.LastIndex(judged[0].Reason, failedTests)]
		r.Verdict, reason = row.Fail, fmt.Sprintf("%s failed: %s. In %s: %s", reason, phrase.List(failed), failed[0], cause)
	} else {
		r.Verdict, reason = row.Pass, reason+" failed."
	}
	if few := len(subsets) - len(judged); few > 0 {
		reason += fmt.Sprintf(" %s had too few deals to be judged.", phrase.Count(few, "subset"))
	}
	r.Reason = row.Some(reason)
	return r
}
