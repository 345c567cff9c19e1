package dealfile

// Dou Dizhu programs write a hand as its ranks with nothing between them, as in 3334567TTJQKA22XD, and backgammon players
// write a throw as 6-3 or 63. A short run is also a number or a label, so it is the whole column that shows which.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// runColumns are the columns whose cells hold runs of cards.
type runColumns struct {
	columns    []int
	card, cell *regexp.Regexp // match one card, and a whole cell of runs
}

var (
	rankOfRun = regexp.MustCompile(`10|[2-9TJQKAXDBR]`)
	rankRuns  = regexp.MustCompile(`^(10|[2-9TJQKAXDBR |\x1f"\[\],])+$`)
	longRun   = regexp.MustCompile(`(10|[2-9TJQKAXDBR]){5}`)
)

// findRuns returns the columns of the sample that hold runs of ranks or of dice.
func findRuns(s syntax, sample []record, given cards.Spec) runColumns {
	var columns [][]string
	for _, r := range sample[:min(len(sample), 200)] {
		cells, _ := s.split(nil, r.text)
		for column, cell := range cells {
			if column == len(columns) {
				columns = append(columns, nil)
			}
			if !isEmpty(cell) {
				columns[column] = append(columns[column], cell)
			}
		}
	}
	if given.WithReplacement && given.Cards == "" && given.Deck <= 9 {
		return diceRuns(columns, given.Deck)
	}
	r, anyLong := runColumns{card: rankOfRun, cell: rankRuns}, false
	for column, cells := range columns {
		if share(cells, func(cell string) bool { return strings.ContainsAny(cell, "JQKA") }) > 0.2 && share(cells, rankRuns.MatchString) > 0.9 {
			r.columns, anyLong = append(r.columns, column), anyLong || share(cells, longRun.MatchString) > 0.5
		}
	}
	if !anyLong {
		return runColumns{}
	}
	return r
}

// diceRuns takes a column for throws of several dice if it has too many different cells for each to be one outcome.
func diceRuns(columns [][]string, faces int) runColumns {
	die := fmt.Sprintf("[1-%d]", faces)
	r := runColumns{card: regexp.MustCompile(die), cell: regexp.MustCompile("^" + die + "([-+/:]?" + die + ")+$")}
	for column, cells := range columns {
		if share(cells, r.cell.MatchString) > 0.9 && len(countsOf(those(cells, r.cell.MatchString))) > faces {
			r.columns = append(r.columns, column)
		}
	}
	return r
}

// spaced puts spaces between the cards of a cell. Each of several runs becomes a group.
func (r runColumns) spaced(cell string) string {
	if !r.cell.MatchString(cell) {
		return cell
	}
	runs := words(nil, strings.ReplaceAll(cell, partEnd, " "))
	if !slices.ContainsFunc(runs, func(run string) bool { return len(run) > 1 && run != "10" }) {
		return cell
	}
	for i, run := range runs {
		runs[i] = strings.Join(r.card.FindAllString(run, -1), " ")
	}
	if len(runs) == 1 {
		return runs[0]
	}
	return strings.Join(runs, partEnd) + partEnd
}
