package levelfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// findHeader returns the first line that names a board column and another, or nil if the file is no table.
func (f *file) findHeader(head []string) (*records.Header, error) {
	var weak, vague, boardless *records.Header
	for _, h := range records.Headers(head) {
		if line := head[h.Index]; strings.Contains(line, ": [") || strings.Contains(line, "= [") { // tubes: [[1, 2], [2, 1]]
			continue
		}
		var known, boards, vagueBoards int
		for _, name := range h.Names {
			switch m := f.keys().of(strings.TrimLeft(name, "#/")); {
			case m.vagueBoard:
				vagueBoards++
			case m.boardRank > 0:
				boards++
			case m.field == nameField || m.field == parField:
				known++
			}
		}
		first := len(significant(head[:h.Index])) == 0
		switch {
		case boards > 0 && known+vagueBoards > 0:
			return &h, nil
		case isComment(head[h.Index]):
		case namesCells(h, head, known > 0):
			return &h, nil
		case boards > 0, first && f.selector != nil: // perhaps a note above the header, such as Tubes,4
			weak = cmp.Or(weak, &h)
		case vagueBoards > 0 && known+vagueBoards > 1 && vague == nil:
			vague = &h
		case boardless == nil && (known+vagueBoards > 1 || known+vagueBoards == 1 && first):
			boardless = &h
		}
	}
	if weak == nil && vague == nil && boardless != nil && !strings.ContainsAny(strings.Join(boardless.Names, ""), "/[") {
		return nil, f.in.Errorf(f.in.Line+boardless.Index+1, `no column of %s is named "board"; give that name to the one that holds the levels, or pass --select '.board = .COLUMN'%s`,
			phrase.Quote(strings.Join(boardless.Names, ",")), f.in.OtherSheets())
	}
	return cmp.Or(weak, vague), nil
}

// readTable reads CSV or TSV.
func (f *file) readTable(head []string, h *records.Header) error {
	above := record{sheet: true}
	for i, line := range head[:h.Index] {
		above = f.withRuleLine(above, value{line: f.in.Line + i + 1, text: line})
	}
	var series []columnSeries
	for row, err := range f.in.Table(*h) {
		if err != nil {
			return err
		}
		if series == nil {
			series = f.boardSeries(row)
		}
		source := value{kind: object, line: row.Line, items: make([]value, len(series))}
		for i, s := range series {
			source.items[i] = s.value(row)
		}
		f.dropIgnored(&source)
		r := f.gather(&source, above)
		if row.Err != nil {
			r = record{err: row.Err}.with(boardField, &value{line: row.Line, text: row.Text})
		}
		board := r.fields[boardField]
		switch {
		case (row.Err != nil || board == nil || !looksLikeBoard.MatchString(board.String())) && isRemark(row.Text):
			f.Notes.LeaveOutLine(row.Line)
		case f.selector != nil && row.Err == nil:
			err = f.walkDocument(&source, above)
		default:
			err = f.emit(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ruleLine matches "Capacity,5" and "pour = one", with a spreadsheet's empty cells after them.
var ruleLine = regexp.MustCompile(`^"?(\pL[\pL _-]*)[:=,;\t"]+ *(.*?)[,;\t" ]*$`)

// withRuleLine adds the rule that a line above the header sets, if any. A size there may as well be the file's.
func (f *file) withRuleLine(r record, line value) record {
	if match := ruleLine.FindStringSubmatch(tidy(line.text)); match != nil && !f.Options.Ignores(match[1]) {
		rule := value{line: line.line, key: match[1], text: match[2]}
		if m := f.keys().of(rule.key); m.field >= goalField || m.field >= capacityField && m.field <= sealField {
			return f.gather(&value{kind: object, items: []value{rule}}, r).inner()
		}
		if namesMechanic(&rule, wordsOf(rule.key)) {
			f.leaveOut(&r, &rule)
		}
	}
	if strings.Trim(line.text, "\t ,;\"") != "" && !isComment(line.text) && records.DeclaredDelimiter(line.text) == 0 {
		f.Notes.LeaveOutLine(line.line)
	}
	return r
}

// isRemark reports whether a row without a board is a comment or a sum, and so no bad level. #7 is a name.
func isRemark(line string) bool {
	line = strings.ToLower(strings.TrimLeft(line, "\" \t,;"))
	return isComment(line) && !isDigits(line[1:min(2, len(line))]) || strings.HasPrefix(line, "total")
}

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
func (f *file) boardSeries(first *records.Row) []columnSeries {
	names := first.Names
	series := seriesOf(names)
	long := func(s columnSeries) bool { return len(s.columns) > 1 && !f.keys().of(s.name).field.inherited() }
	at := slices.IndexFunc(series, func(s columnSeries) bool { return long(s) && wordsOf(s.name) == partWord })
	if at < 0 {
		at = slices.IndexFunc(series, long)
	}
	if at >= 0 && !slices.ContainsFunc(first.Names, func(name string) bool {
		m, cell := f.keys().of(name), first.Cells[slices.Index(first.Names, name)]
		isCount := isDigits(cell) && len(cell) <= 2 // as in a column "tubes" beside tube1 to tube5
		return m.boardRank > 0 && !isCount && (!m.vagueBoard || m.field == unknownField)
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
