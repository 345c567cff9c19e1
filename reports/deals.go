package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// deals sums up a cards job.
type deals struct {
	Verdict, reason string
	Shuffler        string // its name, or that of the user's file
	Tests           []row.Test
	Rates           []shownRate  // of draws with replacement
	Failing         []row.Subset // the worst first
	MoreFailing     int
	size            int // of the deck
	groups          []cards.Group
	stored          []storedDeal
}

// A shownRate is a row of the table of rates.
type shownRate struct {
	Outcome, Stated, Seen, Interval string
	Count                           int64
}

// A storedDeal is what web/cards.js lays on the table.
type storedDeal struct {
	Hands []string `json:"hands"`
	Kitty string   `json:"kitty"`
	Stock int      `json:"stock"`
}

// The card table holds no more deals than this, nor more cards in all than that, unless one deal does.
const mostDeals, mostDealtCards = 25, 4000

// mostFailing is the failing subsets that a page lists.
const mostFailing = 200

func (j *job) readDeals(run *datasets.Run) error {
	d := &deals{Shuffler: j.Shuffle, Tests: j.tables.Fairness, size: j.Deck * max(j.Decks, 1)}
	d.Verdict, d.reason = analyze.Verdict(d.Tests)
	d.reason = oneLine(d.reason)
	j.Deals = d
	rules, err := cards.NewRules(j.Table())
	if err != nil {
		return err
	}
	d.groups = rules.Groups()
	if j.Source != nil {
		d.Shuffler = clip(j.Source.File)
		j.Title = fmt.Sprintf("%s from %s", phrase.Count(d.size, "card"), d.Shuffler)
	} else {
		j.Title, j.Rules = fmt.Sprintf("%s, %s", phrase.Count(d.size, "card"), clip(j.Shuffle)), rules.Describe()
	}
	if j.WithReplacement {
		j.Title, j.Rules = "Draws from "+phrase.Count(rules.Faces(), "outcome"), rules.Describe()
		for _, r := range fairness.Rates(j.tables.Positions) {
			interval := fairness.Percent(r.Low) + " to " + fairness.Percent(r.High)
			d.Rates = append(d.Rates, shownRate{clip(r.Outcome), fairness.Percent(r.Stated), fairness.Percent(r.Seen), interval, r.Count})
		}
		j.tables.Positions = nil // the rates say it better than a heat map
	}
	j.judge()
	j.judgeSubsets()
	if j.WithReplacement {
		return nil
	}

	for deal, err := range run.Deals(j.Name) {
		if err != nil {
			return err
		}
		stored := storedDeal{Hands: deal.Hands, Kitty: deal.Kitty.V}
		if len(deal.Hands) == 0 {
			stored = storedDeal{Hands: []string{deal.Deck}}
		}
		stored.Stock = max(0, d.size-len(strings.Fields(strings.Join(stored.Hands, " ")+" "+stored.Kitty)))
		d.stored = append(d.stored, stored)
		if n := len(d.stored); n == mostDeals || (n+1)*d.size > mostDealtCards {
			break
		}
	}
	return nil
}

// judge holds the verdict against the one that the recipe expects.
func (j *job) judge() {
	d, control := j.Deals, j.Expect == row.Fail
	count, biased, passed := phrase.Count(j.total.Count, "deal"), "The shuffle is biased.", "The shuffle passed"
	if j.WithReplacement {
		count, biased, passed = phrase.Count(j.total.Count, "line")+" of draws", "The draws are biased.", "The draws passed"
	}
	after := "after " + count
	var outcome string
	switch {
	case d.Verdict == row.Inconclusive:
		outcome, j.headline = "too little data", "There is too little data for a verdict."
		remedy := "Raise `count`."
		if dropped := fairness.TooManyDropped(d.Tests); dropped != "" {
			outcome, j.headline, remedy = dropped, sentence(dropped+" for a verdict"), ""
		} else if j.Source != nil {
			remedy = "Record more deals."
		}
		j.note(failure, fmt.Sprintf("The verdict is inconclusive %s. %s", after, d.reason), remedy)
	case d.Verdict == row.Fail && control:
		outcome, j.headline = "biased, as expected", "The control was caught, as it should be."
	case d.Verdict == row.Fail:
		outcome, j.headline = "biased", biased
		remedy := "Use `shuffle = \"fisher-yates\"`, or `expect = \"fail\"` if this job is a control."
		if j.Source != nil || j.Shuffle == "fisher-yates" {
			remedy = ""
		}
		j.note(failure, biased+" "+oneLine(fairness.Cause(d.Tests)), remedy)
	case control:
		outcome, j.headline = "control not caught", "The control was not caught."
		j.note(failure, fmt.Sprintf("This control is expected to fail, but no test caught it %s.", after), "Raise `count`, or remove `expect`.")
	default:
		outcome, j.headline = "no bias found", passed+" every test that could be run."
	}
	j.Gist = count + ", " + outcome
	verdict := fmt.Sprintf("Verdict %s: %s", after, d.Verdict)
	if control && d.Verdict == row.Fail {
		verdict += ", as expected of a control"
	}
	j.Facts = []string{verdict + ".", d.reason}
	if seen, fair := meanSets(j.tables.Sets); fair > 0 {
		j.Facts = append(j.Facts, fmt.Sprintf("Bombs: %.4g a deal, where the exact law of a fair deal gives %.4g.", seen, fair))
	}
}

// judgeSubsets lists the subsets that fail, and warns of those that were too small to be judged.
func (j *job) judgeSubsets() {
	d := j.Deals
	if d.Verdict == row.Inconclusive {
		return
	}
	var small []string
	for _, s := range j.tables.Subsets {
		s.By, s.Value = clip(s.By), clip(s.Value)
		switch s.Verdict {
		case row.Fail:
			d.Failing = append(d.Failing, s)
		case row.Inconclusive:
			small = append(small, s.Value)
		}
	}
	slices.SortStableFunc(d.Failing, func(a, b row.Subset) int { return cmp.Compare(a.PValue.V, b.PValue.V) })
	d.Failing, d.MoreFailing = first(mostFailing, d.Failing), max(0, len(d.Failing)-mostFailing)
	if small != nil {
		j.note(advice, fmt.Sprintf("%s had too few deals to be judged: %s.", phrase.Count(len(small), "subset"), phrase.Some(small)), "Record more deals.")
	}
}

// meanSets returns the bombs in an average deal, as seen and by the exact law.
func meanSets(counts []row.SetCount) (seen, fair float64) {
	deals := 0.0
	for _, c := range counts {
		deals, seen, fair = deals+float64(c.Count), seen+float64(c.Sets*c.Count), fair+float64(c.Sets)*c.Expected
	}
	return seen / max(deals, 1), fair / max(deals, 1)
}

func (s *section) drawDeals() {
	s.drawHeatMap(heatMapWords{piece: "Card", place: "position", placeAxis: "Position from the top"})
	s.drawOrders()
	s.drawSets()
	stored := first(s.most(mostDeals, 1), s.Deals.stored)
	if len(stored) == 0 {
		return
	}
	s.Table = &cardTable{Seats: s.seats(stored), Deals: stored}
}

// seats names the rows of the card table: as many hands as any deal has, and then the kitty.
func (s *section) seats(stored []storedDeal) (names []string) {
	if s.Source != nil && s.Source.Groups != nil {
		for _, name := range s.Source.Groups {
			names = append(names, capital(name))
		}
		return names
	}
	hands, even, kitty := 0, true, false
	for _, deal := range stored {
		hands, even, kitty = max(hands, len(deal.Hands)), even && len(deal.Hands) == len(stored[0].Hands), kitty || deal.Kitty != ""
	}
	even = even && (kitty || s.Kitty == 0)
	for hand := range hands {
		switch {
		case len(s.Deals.groups) == 0 && hands == 1:
			names = append(names, "From the top")
		case even && hands <= len(s.Deals.groups):
			names = append(names, capital(s.Deals.groups[hand].Name))
		default:
			names = append(names, fmt.Sprint("Group ", hand+1))
		}
	}
	return append(names, when(kitty, "Kitty")...)
}

func capital(name string) string {
	name = clip(name)
	_, width := utf8.DecodeRuneInString(name)
	return strings.ToUpper(name[:width]) + name[width:]
}

// drawSets draws the deals by their bombs, up to the most that came or were at all likely to.
func (s *section) drawSets() {
	const precision = 1000 // of the line, which is given in whole numbers and then scaled to the bars
	counts := s.tables.Sets
	for len(counts) > 2 && counts[len(counts)-1].Count == 0 && counts[len(counts)-1].Expected < 0.5 {
		counts = counts[:len(counts)-1]
	}
	if len(counts) == 0 {
		return
	}
	f := figure{Title: "Bombs in a deal", Note: "A bomb is every copy of a rank in one hand. The line is the exact law of a fair deal."}
	var seen, fair []chart.Point
	for _, c := range counts {
		seen = append(seen, chart.Point{X: float64(c.Sets), Y: float64(c.Count)})
		fair = append(fair, chart.Point{X: float64(c.Sets), Y: precision * c.Expected})
		name := fmt.Sprintf("%s (fair: %s)", phrase.Count(c.Sets, "bomb"), humanize.CommafWithDigits(math.Round(10*c.Expected)/10, 1))
		f.Counts = append(f.Counts, when(s.Detail == full, tally{name, c.Count})...)
	}
	f.SVG = chart.Histogram(chart.Axes{X: "Bombs", Y: "Deals"}, seen, fair, nil)
	s.Charts = append(s.Charts, f)
}

// shufflers are cards jobs side by side, with a row of results for each test.
type shufflers struct {
	Jobs []*section
	Rows []shufflerRow
}

type shufflerRow struct {
	Test    string
	Results []row.Test // by job; zero where the job did not ask for the test
}

// compareShufflers returns nil unless the run has cards jobs with different shufflers.
func compareShufflers(sections []*section) *shufflers {
	c := shufflers{Jobs: slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return s.Deals == nil || s.WithReplacement })}
	if !slices.ContainsFunc(c.Jobs, func(s *section) bool { return s.Deals.Shuffler != c.Jobs[0].Deals.Shuffler }) {
		return nil
	}
	slices.SortStableFunc(c.Jobs, func(a, b *section) int { return a.Deals.size - b.Deals.size })
	for column, s := range c.Jobs {
		for _, t := range s.Deals.Tests {
			at := slices.IndexFunc(c.Rows, func(r shufflerRow) bool { return r.Test == t.Test })
			if at < 0 {
				at, c.Rows = len(c.Rows), append(c.Rows, shufflerRow{t.Test, make([]row.Test, len(c.Jobs))})
			}
			c.Rows[at].Results[column] = t
		}
	}
	return &c
}

// testSubjects says what each test of the battery looks at.
var testSubjects = map[string]string{
	"position":     "Which card lands where",
	"seat":         "Which card goes to which seat",
	"permutations": "Whole orders of the deck",
	"adjacency":    "Which card follows which",
	"pair_order":   "Which of each pair comes first",
	"rising":       "Runs left from the fresh deck",
	"fixed_points": "Cards that stay in place",
	"cycles":       "Cycles of the shuffle",
	"parity":       "Even and odd orders",
	"inversions":   "Pairs out of order",
	"duplicates":   "Repeated decks",
	"serial":       "How each deck follows from the last",
	"suit_shape":   "Suit lengths in each hand",
	"sets":         "Bombs: every copy of a rank in one hand",
	"rank_shape":   "Pairs of one rank within a group",
	"rank_match":   "Pairs of one rank between groups",
	"strength":     "Each group's high-card points",
	"together":     "Which two cards share a group",
	"overlap":      "Cards kept from the deal before",
	"clumps":       "Copies of a card that lie side by side",
	"rates":        "How often each outcome comes",
	"doubles":      "Draws of one line that are alike",
	"streaks":      "Each draw against the one before",
	"gaps":         "The waits for rare outcomes",
	"replays":      "Long stretches that come twice",
	"logged_twice": "Rows that equal an earlier one",
	"by":           "The deals of each value of a column",
	"windows":      "Each stretch of the file",
	"skip_bad":     "Lines that could not be read",
}
