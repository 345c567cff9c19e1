package records

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// maxRowLines is how many lines a row may take that has line ends in its quotes.
const maxRowLines = 200

// A Row is one row of a table, or one object of JSON Lines. Its slices last until the next row.
type Row struct {
	Line  int
	Text  string   // its first line
	Names []string // of the columns that are not ignored. JSON Lines add a name when they first have it
	Cells []string // one for each name; "" for null. A list or an object is JSON text
	Err   error    // why this row cannot be read, without its place; the next may still be good
}

// A Header is the line of a table that names its columns.
type Header struct {
	Index     int // in the file's head
	Delimiter byte
	Names     []string
}

// Headers returns the lines of a head that could be a header: those with two names or more.
func Headers(head []string) (headers []Header) {
	var declared byte
	for i, line := range head {
		if delimiter := DeclaredDelimiter(line); delimiter != 0 {
			declared = delimiter
			continue
		}
		h := Header{Index: i, Delimiter: cmp.Or(declared, Delimiter(line))}
		if h.Delimiter != 0 {
			h.Names, _ = Fields(nil, line, h.Delimiter)
		}
		if len(slices.DeleteFunc(slices.Clone(h.Names), func(name string) bool { return name == "" })) >= 2 {
			headers = append(headers, h)
		}
	}
	return headers
}

// Rows returns the rows of JSON Lines, or else of the table under the first header that is wanted. If there is no such
// header, the error says that the file needs these columns. An error ends the sequence.
func (f *File) Rows(wanted func(names []string) bool, columns string) iter.Seq2[*Row, error] {
	head, err := f.Head(nil)
	if strings.HasPrefix(strings.TrimSpace(strings.Join(head, "")), "{") {
		return f.JSONLines()
	}
	for _, h := range Headers(head) {
		if wanted(slices.DeleteFunc(slices.Clone(h.Names), f.Ignores)) {
			for i, line := range head[:h.Index] {
				if !holdsNoCells(line) && DeclaredDelimiter(line) == 0 {
					f.Notes.LeaveOutLine(f.Line + i + 1)
				}
			}
			return f.Table(h)
		}
	}
	return func(yield func(*Row, error) bool) {
		yield(nil, cmp.Or(err, f.Errorf(0, "no line names the columns %s; give CSV or TSV with such a header, or JSON Lines%s", columns, f.OtherSheets())))
	}
}

// Table returns the rows under a header of the file's head. It passes over the lines above the header, empty rows,
// ruled lines, and the header where it comes again, as it does in files joined end to end. An error ends the sequence.
func (f *File) Table(h Header) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		f.Notes.Shape(cmp.Or(map[byte]string{',': "CSV", ';': "CSV", '\t': "TSV"}[h.Delimiter], "a table"))
		t, headerLine := table{File: f, Header: h}, f.Line+1+h.Index
		var r Row
		var kept []int
		for i, name := range h.Names {
			if i == 0 && len(name) > 1 { // a header may be written as a comment
				name = strings.TrimLeft(name, "#/ ")
			}
			if f.Ignores(name) {
				f.Notes.LeaveOut(name)
			} else {
				kept, r.Names = append(kept, i), append(r.Names, name)
			}
		}
		r.Cells = make([]string, len(kept))
		for t.nextLine(&r) {
			if r.Line <= headerLine || holdsNoCells(r.Text) {
				continue
			}
			if r.Err = t.split(r.Text); r.Err == nil && slices.Equal(t.cells, h.Names) {
				continue
			}
			clear(r.Cells)
			for i, column := range kept {
				if r.Err == nil && column < len(t.cells) {
					r.Cells[i] = textfile.FromCell(t.cells[column])
				}
			}
			if !yield(&r, nil) {
				return
			}
		}
		if !errors.Is(t.end, io.EOF) {
			yield(nil, t.end)
		}
	}
}

func holdsNoCells(line string) bool {
	return strings.HasPrefix(line, "```") || strings.TrimLeft(line, "-=+|:,;\"\t \u00a0") == ""
}

// A table reads rows, and can take back the lines that it read in search of a closing quote.
type table struct {
	*File
	Header
	pending []Row
	cells   []string
	end     error // what stopped the lines
}

// nextLine sets a row's Line and Text, and reports whether there was a line.
func (t *table) nextLine(r *Row) bool {
	if len(t.pending) > 0 {
		r.Line, r.Text, t.pending = t.pending[0].Line, t.pending[0].Text, t.pending[1:]
		return true
	}
	if t.end == nil {
		r.Text, t.end = t.ReadLine()
		r.Line = t.Line
	}
	return t.end == nil
}

// split sets the cells to those of the row that starts with a line.
func (t *table) split(text string) error {
	var closed bool
	var taken []Row
	t.cells, closed = Fields(t.cells[:0], text, t.Delimiter)
	for next := (Row{}); !closed && len(taken) < maxRowLines && len(text) < MaxLine && t.nextLine(&next); {
		taken, text = append(taken, next), text+"\n"+next.Text
		if strings.Contains(next.Text, `"`) {
			t.cells, closed = Fields(t.cells[:0], text, t.Delimiter)
		}
	}
	surplus := len(t.cells) > len(t.Names) && strings.Join(t.cells[len(t.Names):], "") != ""
	switch {
	case !closed || len(taken) > 0 && (surplus || strings.Count(text, `"`)%2 != 0): // the quote found opens another row's cell
		t.pending = append(taken, t.pending...)
		return inputerr.Inputf(`a closing " is missing`)
	case surplus:
		return inputerr.Inputf("the row has %d cells but the header has %d; put quotes round a cell that holds %q",
			len(t.cells), len(t.Names), string(rune(t.Delimiter)))
	}
	return nil
}
