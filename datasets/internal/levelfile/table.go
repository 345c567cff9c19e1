package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/internal/textfile"
)

const (
	maxPreamble  = 50  // lines in which a header is looked for
	maxRowLength = 200 // lines that a row with line ends in its quotes may take
)

// A header is the line of a table that names its columns.
type header struct {
	line      int
	delimiter byte
	names     []string
}

// findHeader returns the first line that names a board column and another, or nil if the file is no table.
func (f *file) findHeader(head []string) (*header, error) {
	var declared byte
	var weak, vague, boardless *header
	for i, line := range head {
		if delimiter := textfile.DeclaredDelimiter(line); delimiter != 0 {
			declared = delimiter
			continue
		}
		h := &header{line: i + 1, delimiter: cmp.Or(declared, textfile.Delimiter(line))}
		h.names, _ = textfile.Fields(line, h.delimiter)
		if h.delimiter == 0 || countFunc(h.names, func(name string) bool { return name != "" }) < 2 {
			continue
		}
		var known, boards, vagueBoards int
		for _, name := range h.names {
			switch m := f.keys().of(strings.TrimLeft(name, "#/")); {
			case m.vagueBoard:
				vagueBoards++
			case m.boardRank > 0:
				boards++
			case m.field == nameField || m.field == parField:
				known++
			}
		}
		switch {
		case boards > 0 && known+vagueBoards > 0:
			return h, nil
		case isComment(line):
		case boards > 0: // perhaps a note above the header, such as Tubes,4
			weak = cmp.Or(weak, h)
		case vagueBoards > 0 && known+vagueBoards > 1 && vague == nil:
			vague = h
		case boardless == nil && (known+vagueBoards > 1 || known+vagueBoards == 1 && len(significant(head[:i])) == 0):
			boardless = h
		}
	}
	if weak != nil {
		return weak, nil
	}
	if vague == nil && boardless != nil && !strings.ContainsAny(strings.Join(boardless.names, ""), "/[") {
		return nil, &inputerr.Input{Line: boardless.line, Text: fmt.Sprintf(`no column of %s is named "board"; give that name to the one that holds the levels`,
			phrase.Quote(head[boardless.line-1]))}
	}
	return vague, nil
}

// A table reads rows, and can take back the lines that it read in search of a closing quote.
type table struct {
	*header
	lines   *textfile.Scanner
	pending []value
}

func (t *table) nextLine() (line value, ok bool) {
	if len(t.pending) > 0 {
		line, t.pending = t.pending[0], t.pending[1:]
		return line, true
	}
	if !t.lines.Scan() {
		return line, false
	}
	return value{line: t.lines.Line(), text: t.lines.Text()}, true
}

// cells returns the cells of the row that starts with a line.
func (t *table) cells(first value) ([]string, error) {
	cells, closed := textfile.Fields(first.text, t.delimiter)
	var taken []value
	for joined := first.text; !closed && len(taken) < maxRowLength && len(joined) < textfile.MaxLine; {
		line, ok := t.nextLine()
		if !ok {
			break
		}
		taken, joined = append(taken, line), joined+"\n"+line.text
		if strings.Contains(line.text, `"`) {
			cells, closed = textfile.Fields(joined, t.delimiter)
		}
	}
	surplus := len(cells) > len(t.names) && strings.Join(cells[len(t.names):], "") != ""
	switch {
	case !closed || len(taken) > 0 && (surplus || strings.HasSuffix(cells[len(cells)-1], `"`) && !strings.HasSuffix(taken[len(taken)-1].text, `"""`)):
		t.pending = append(taken, t.pending...)
		return nil, errors.New(`a closing " is missing`)
	case surplus:
		return nil, fmt.Errorf("the row has %d cells but the header has %d; put quotes round a board or a name that holds %q",
			len(cells), len(t.names), string(rune(t.delimiter)))
	}
	return cells, nil
}

// readTable reads CSV or TSV.
func (f *file) readTable(lines *textfile.Scanner, h *header) error {
	t := &table{header: h, lines: lines}
	names := slices.Clone(h.names)
	if len(names[0]) > 1 {
		names[0] = strings.TrimLeft(names[0], "#/ ")
	}
	var above record
	for line, ok := t.nextLine(); ok; line, ok = t.nextLine() {
		if line.line < h.line {
			above = f.withRuleLine(above, line)
		}
		if line.line <= h.line || isFence(line.text) || strings.Trim(line.text, "-=+|:,;\"\t \u00a0") == "" {
			continue
		}
		cells, err := t.cells(line)
		if slices.Equal(cells, h.names) { // files joined end to end
			continue
		}
		source := value{kind: object, line: line.line, items: make([]value, min(len(cells), len(names)))}
		for i := range source.items {
			source.items[i] = value{line: line.line, key: names[i], text: textfile.FromCell(cells[i])}
		}
		r := f.gather(&source, above)
		if err != nil {
			r = record{err: err}.with(boardField, &line)
		}
		if board := r.fields[boardField]; (err != nil || board == nil || !looksLikeBoard.MatchString(board.text)) && isRemark(line.text) {
			continue
		}
		if err := f.emit(r); err != nil {
			return err
		}
	}
	return lines.Err()
}

// ruleLine matches "Capacity,5" and "pour = one", with a spreadsheet's empty cells after them.
var ruleLine = regexp.MustCompile(`^"?(\pL[\pL _-]*)[:=,;\t"]+ *(.*?)[,;\t" ]*$`)

// withRuleLine adds the rule that a line above the header sets, if any. A size there may as well be the file's.
func (f *file) withRuleLine(r record, line value) record {
	match := ruleLine.FindStringSubmatch(tidy(line.text))
	if match == nil {
		return r
	}
	if m := f.keys().of(match[1]); m.field < goalField && !slices.Contains([]field{capacityField, orderField, pourField, finishField}, m.field) {
		return r
	}
	line.key, line.text = match[1], match[2]
	return f.gather(&value{kind: object, items: []value{line}}, r).inner()
}

// isRemark reports whether a row without a board is a comment or a sum, and so no bad level. #7 is a name.
func isRemark(line string) bool {
	line = strings.ToLower(strings.TrimLeft(line, "\" \t,;"))
	return isComment(line) && !isDigits(line[1:min(2, len(line))]) || strings.HasPrefix(line, "total")
}
