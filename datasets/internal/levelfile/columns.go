package levelfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A columnSeries is three columns or more whose names differ only in their digits, which hold one list. Any other
// column is a series of one.
type columnSeries struct {
	name    string
	columns []int // in the order of their numbers
}

var digits = regexp.MustCompile(`\d+`)

// stem returns what the names of a series share, or "" for a name that cannot be in one.
func stem(name string) string {
	if !digits.MatchString(name) || !nameWord.MatchString(name) && !isDigits(name) || strings.ContainsAny(name, separators) {
		return ""
	}
	return strings.ToLower(digits.ReplaceAllString(name, "0"))
}

func seriesOf(names []string) (series []columnSeries) {
	byStem := map[string][]int{}
	for column, name := range names {
		byStem[stem(name)] = append(byStem[stem(name)], column)
	}
	for column, name := range names {
		switch columns := byStem[stem(name)]; {
		case len(columns) < 3 || stem(name) == "":
			series = append(series, columnSeries{cmp.Or(name, "unnamed"), []int{column}})
		case column == columns[0]:
			columns = slices.SortedFunc(slices.Values(columns), func(a, b int) int { return records.Naturally(names[a], names[b]) })
			series = append(series, columnSeries{strings.Trim(digits.ReplaceAllString(name, ""), " _-.[]"), columns})
		}
	}
	return series
}

// boardSeries returns a table's series, of which a long one is the board, unless a column has that name: the first
// that is named for a part of a level, else the first.
func (f *file) boardSeries(names []string) []columnSeries {
	series := seriesOf(names)
	long := func(s columnSeries) bool { return len(s.columns) > 1 && !f.keys().of(s.name).field.inherited() }
	at := slices.IndexFunc(series, func(s columnSeries) bool { return long(s) && wordsOf(s.name) == partWord })
	if at < 0 {
		at = slices.IndexFunc(series, long)
	}
	if at >= 0 && !slices.ContainsFunc(names, func(name string) bool {
		m := f.keys().of(name)
		return m.boardRank > 0 && (!m.vagueBoard || m.field == unknownField)
	}) {
		columns := series[at].columns
		f.Notes.Assume("the board in " + phrase.Quote(names[columns[0]]) + " to " + phrase.Quote(names[columns[len(columns)-1]]))
		series[at].name = "board"
	}
	return series
}

// value returns a series' cells in a row. Names with two numbers, as in r1c1 r1c2 r2c1 r2c2, give a list for each
// first number, or one blank cell if all those are blank.
func (s columnSeries) value(row *records.Row) value {
	v := value{line: row.Line, key: s.name}
	if !slices.ContainsFunc(s.columns, func(column int) bool { return row.Cells[column] != "" }) || len(s.columns) == 1 {
		v.text, v.bare = row.Cells[s.columns[0]], true
		return v
	}
	v.kind = list
	nested := len(digits.FindAllString(row.Names[s.columns[0]], 2)) == 2
	for i, column := range s.columns {
		holder := &v
		if nested && (i == 0 || digits.FindString(row.Names[column]) != digits.FindString(row.Names[s.columns[i-1]])) {
			v.items = append(v.items, value{kind: list, line: row.Line})
		}
		if nested {
			holder = &v.items[len(v.items)-1]
		}
		cell := row.Cells[column]
		if whole, ok := strings.CutSuffix(cell, ".0"); ok && isDigits(whole) { // as pandas saves a column that has blanks
			cell = whole
		}
		holder.items = append(holder.items, value{line: row.Line, text: cell})
	}
	for i, item := range v.items {
		if every(item.items, func(cell value) bool { return cell.empty() }) {
			v.items[i] = value{line: row.Line, text: item.text}
		}
	}
	return v
}

// namesCells reports whether a line has a series of names that count from 0 or 1. A tube such as c1,c2,c3,c4 is none,
// since more such colours come in the other lines. Bare numbers are names only beside a known one, as in id,0,1,2,3.
func namesCells(h records.Header, head []string, known bool) bool {
	return len(significant(head[h.Index:])) > 1 && slices.ContainsFunc(seriesOf(h.Names), func(s columnSeries) bool {
		first := h.Names[s.columns[0]]
		if number, _ := integer(digits.FindString(first)); len(s.columns) == 1 || number > 1 || first == h.Names[s.columns[1]] || hexColor.MatchString(first) {
			return false
		}
		if isDigits(first) {
			return known && countsUp(h.Names[slices.Min(s.columns):slices.Max(s.columns)+1])
		}
		return !slices.ContainsFunc(head, func(line string) bool {
			cells, _ := records.Fields(nil, line, h.Delimiter)
			return !slices.Equal(cells, h.Names) && slices.ContainsFunc(cells, func(cell string) bool { return stem(cell) == stem(first) })
		})
	})
}
