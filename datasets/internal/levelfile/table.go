package levelfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
)

// findHeader returns the first line that names a board column and another, or nil if the file is no table.
func (f *file) findHeader(head []string) (*records.Header, error) {
	var weak, vague, boardless *records.Header
	for _, h := range records.Headers(head) {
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
		case namesCells(h, head[h.Index+1:]), first && f.selector != nil:
			return &h, nil
		case boards > 0: // perhaps a note above the header, such as Tubes,4
			weak = cmp.Or(weak, &h)
		case vagueBoards > 0 && known+vagueBoards > 1 && vague == nil:
			vague = &h
		case boardless == nil && (known+vagueBoards > 1 || known+vagueBoards == 1 && first):
			boardless = &h
		}
	}
	if weak == nil && vague == nil && boardless != nil && !strings.ContainsAny(strings.Join(boardless.Names, ""), "/[") {
		return nil, f.in.Errorf(f.in.Line+boardless.Index+1, `no column of %s is named "board"; give that name to the one that holds the levels`,
			phrase.Quote(head[boardless.Index]))
	}
	return cmp.Or(weak, vague), nil
}

// readTable reads CSV or TSV.
func (f *file) readTable(head []string, h *records.Header) error {
	var above record
	for i, line := range head[:h.Index] {
		above = f.withRuleLine(above, value{line: f.in.Line + i + 1, text: line})
	}
	var series []columnSeries
	for row, err := range f.in.Table(*h) {
		if err != nil {
			return err
		}
		if series == nil {
			series = f.seriesOf(row.Names)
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
			err = f.walkDocument(&source)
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

// A columnSeries is neighbouring columns whose names differ only in their digits, which hold one list. Any other
// column is a series of one.
type columnSeries struct {
	name   string
	groups [][]int // its columns, in the order of their numbers: r1c1 r1c2 r2c1 r2c2 are two groups, c1 c2 c3 c4 one
}

var digits = regexp.MustCompile(`\d+`)

// seriesOf cuts a table's columns into series. The first long one is the board, unless a column has that name.
func (f *file) seriesOf(names []string) (series []columnSeries) {
	hasBoard := slices.ContainsFunc(names, func(name string) bool { m := f.keys().of(name); return m.boardRank > 0 && !m.vagueBoard })
	for at := 0; at < len(names); {
		length := seriesLength(names[at:])
		s := columnSeries{name: cmp.Or(names[at], "unnamed"), groups: groupColumns(names, at, length)}
		if length > 1 {
			s.name = strings.Trim(digits.ReplaceAllString(s.name, ""), " _-.[]")
		}
		if field := f.keys().of(s.name).field; length > 1 && !hasBoard && field != goalField && field != capacityField {
			f.Notes.Assume("the board in " + phrase.Quote(names[at]) + " to " + phrase.Quote(names[at+length-1]))
			s.name, hasBoard = "board", true
		}
		series, at = append(series, s), at+length
	}
	return series
}

// seriesLength returns how many names at the start are a series, which takes three, or else 1.
func seriesLength(names []string) int {
	length := 1
	for length < len(names) && stem(names[length]) == stem(names[0]) && !slices.Contains(names[:length], names[length]) {
		length++
	}
	if length < 3 || !digits.MatchString(names[0]) || !nameWord.MatchString(names[0]) {
		return 1
	}
	return length
}

func stem(name string) string { return strings.ToLower(digits.ReplaceAllString(name, "0")) }

func groupColumns(names []string, from, length int) (groups [][]int) {
	columns := make([]int, length)
	for i := range columns {
		columns[i] = from + i
	}
	slices.SortFunc(columns, func(a, b int) int { return naturally(names[a], names[b]) })
	previous := ""
	for i, column := range columns {
		numbers := digits.FindAllString(names[column], 2)
		if i == 0 || len(numbers) == 2 && numbers[0] != previous {
			groups = append(groups, nil)
		}
		if len(numbers) == 2 {
			previous = numbers[0]
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], column)
	}
	return groups
}

// value returns a series' cells in a row. Empty cells that end it belong to larger levels, if it has a mark for empty.
func (s columnSeries) value(row *records.Row) value {
	v := value{line: row.Line, key: s.name, text: row.Cells[s.groups[0][0]]}
	if len(s.groups) == 1 && len(s.groups[0]) == 1 {
		return v
	}
	v.kind, v.text = list, ""
	for _, group := range s.groups {
		part := value{kind: list}
		for _, column := range group {
			part.items = append(part.items, value{text: row.Cells[column]})
		}
		v.items = append(v.items, part)
	}
	if len(v.items) == 1 {
		v.items = v.items[0].items
	}
	marked := slices.ContainsFunc(v.items, func(cell value) bool { return cell.text != "" && (isBlank(cell.text) || isPadding(cell.text)) })
	for marked && v.items[len(v.items)-1].empty() {
		v.items = v.items[:len(v.items)-1]
	}
	if !hasContent(&v) {
		v.kind, v.items = scalar, nil
	}
	return v
}

// namesCells reports whether a line has a series of names that count from 0 or 1. A tube such as c1,c2,c3,c4 is none,
// since more such colours come in the lines below.
func namesCells(h records.Header, below []string) bool {
	for at := range h.Names {
		series := h.Names[at : at+seriesLength(h.Names[at:])]
		if len(series) == 1 || len(significant(below)) == 0 || strings.ContainsAny(series[0], separators) || strings.Trim(digits.FindString(series[0]), "0") > "1" || isColorName(series[0]) {
			continue
		}
		return !slices.ContainsFunc(below, func(line string) bool {
			cells, _ := records.Fields(nil, line, h.Delimiter)
			return !slices.Equal(cells, h.Names) && slices.ContainsFunc(cells, func(cell string) bool { return stem(cell) == stem(series[0]) })
		})
	}
	return false
}
