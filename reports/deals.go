package reports

import (
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// deals sums up a cards job.
type deals struct {
	Verdict, reason string
	Shuffler        string // its name, or that of the user's file
	Tests           []row.Test
	size            int // of the deck
	stored          []storedDeal
}

// A storedDeal is what web/cards.js lays on the table.
type storedDeal struct {
	Hands []string `json:"hands"`
	Kitty string   `json:"kitty"`
	Stock int      `json:"stock"`
}

// The card table holds no more deals than this, nor more cards in all than that, unless one deal does.
const mostDeals, mostDealtCards = 25, 4000

func (j *job) readDeals(run *datasets.Run) error {
	d := &deals{Shuffler: j.Shuffle, Tests: j.tables.Fairness, size: j.Deck * max(j.Decks, 1)}
	d.Verdict, d.reason = analyze.Verdict(d.Tests)
	d.reason = oneLine(d.reason)
	j.Deals = d
	if j.Source != nil {
		d.Shuffler = clip(j.Source.File)
		j.Title = fmt.Sprintf("%s from %s", phrase.Count(d.size, "card"), d.Shuffler)
	} else {
		rules, err := cards.NewRules(j.Table())
		if err != nil {
			return err
		}
		j.Title, j.Rules = fmt.Sprintf("%s, %s", phrase.Count(d.size, "card"), clip(j.Shuffle)), rules.Describe()
	}
	j.judge()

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
	after := "after " + phrase.Count(j.total.Count, "deal")
	var outcome string
	switch {
	case d.Verdict == row.Inconclusive:
		outcome, j.headline = "too little data", "There is too little data for a verdict."
		remedy := "Raise `count`."
		if j.Source != nil {
			remedy = "Record more deals."
		}
		j.note(failure, fmt.Sprintf("The verdict is inconclusive %s. %s", after, d.reason), remedy)
	case d.Verdict == row.Fail && control:
		outcome, j.headline = "biased, as expected", "The control was caught, as it should be."
	case d.Verdict == row.Fail:
		outcome, j.headline = "biased", "The shuffle is biased."
		remedy := "Use `shuffle = \"fisher-yates\"`, or `expect = \"fail\"` if this job is a control."
		if j.Source != nil || j.Shuffle == "fisher-yates" {
			remedy = ""
		}
		plainest, _, _ := strings.Cut(d.reason, ". ")
		j.note(failure, "The shuffle is biased. "+sentence(plainest), remedy)
	case control:
		outcome, j.headline = "control not caught", "The control was not caught."
		j.note(failure, fmt.Sprintf("This control is expected to fail, but no test caught it %s.", after), "Raise `count`, or remove `expect`.")
	default:
		outcome, j.headline = "no bias found", "The shuffle passed every test that could be run."
	}
	j.Gist = phrase.Count(j.total.Count, "deal") + ", " + outcome
	verdict := fmt.Sprintf("Verdict %s: %s", after, d.Verdict)
	if control && d.Verdict == row.Fail {
		verdict += ", as expected of a control"
	}
	j.Facts = []string{verdict + ".", d.reason}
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
}
