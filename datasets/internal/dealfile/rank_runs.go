package dealfile

// Dou Dizhu programs write a hand as its ranks with nothing between them, as in 3334567TTJQKA22XD. A short run such as
// 355 is also a number, so it is the whole column that shows which.

import (
	"regexp"
	"slices"
	"strings"
)

var (
	rankOfRun = regexp.MustCompile(`10|[2-9TJQKAXDBR]`)
	rankRuns  = regexp.MustCompile(`^(10|[2-9TJQKAXDBR |\x1f"\[\],])+$`)
	longRun   = regexp.MustCompile(`(10|[2-9TJQKAXDBR]){5}`)
)

// rankColumns returns the columns that hold such runs, if any holds long ones.
func rankColumns(s syntax, sample []record) (ranks []int) {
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
	for column, cells := range columns {
		if share(cells, func(cell string) bool { return strings.ContainsAny(cell, "JQKA") }) > 0.2 && share(cells, rankRuns.MatchString) > 0.9 {
			ranks = append(ranks, column)
		}
	}
	if !slices.ContainsFunc(ranks, func(column int) bool { return share(columns[column], longRun.MatchString) > 0.5 }) {
		return nil
	}
	return ranks
}

// spaceRanks puts spaces between the ranks of a cell. Each of several runs becomes a group.
func spaceRanks(cell string) string {
	if !rankRuns.MatchString(cell) {
		return cell
	}
	runs := words(nil, strings.ReplaceAll(cell, partEnd, " "))
	if !slices.ContainsFunc(runs, func(run string) bool { return len(run) > 1 && run != "10" }) {
		return cell
	}
	for i, run := range runs {
		runs[i] = strings.Join(rankOfRun.FindAllString(run, -1), " ")
	}
	if len(runs) == 1 {
		return runs[0]
	}
	return strings.Join(runs, partEnd) + partEnd
}
