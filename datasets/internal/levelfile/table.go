package levelfile

import (
	"cmp"
	"regexp"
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
			series = f.boardSeries(row.Names)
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
