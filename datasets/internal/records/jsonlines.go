package records

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// maxNames bounds the memory that JSON Lines take if each has names of its own.
const maxNames = 10_000

// JSONLines returns the objects of a file that has one a line. An error ends the sequence.
func (f *File) JSONLines() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		f.Notes.Shape("JSON Lines")
		lines := jsonLines{File: f, columns: map[string]int{}}
		for {
			text, err := f.ReadLine()
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(nil, err)
				return
			case len(lines.columns) > maxNames:
				yield(nil, f.Errorf(f.Line, "the lines have more than %d field names; use the same names on each", maxNames))
				return
			case strings.TrimSpace(text) == "":
				continue
			}
			lines.row.Line, lines.row.Text, lines.row.Err = f.Line, text, nil
			if err := lines.split(text); err != nil {
				lines.row.Err = inputerr.Inputf("this line is not one JSON object (%s); mend or remove it", strings.TrimPrefix(err.Error(), "jsontext: "))
			}
			if !yield(&lines.row, nil) {
				return
			}
		}
	}
}

// jsonLines uses jsontext, which unlike encoding/json reads an object without building a map.
type jsonLines struct {
	*File
	row     Row
	columns map[string]int // by a name as it is written; -1 if it is ignored
	line    bytes.Buffer
	decoder jsontext.Decoder
}

// split sets the row's cells to the members of an object.
func (l *jsonLines) split(text string) error {
	clear(l.row.Cells)
	l.line.Reset()
	l.line.WriteString(strings.TrimRight(text, ", \t"))
	d := &l.decoder
	d.Reset(&l.line)
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.New("it does not start with {")
	}
	for d.PeekKind() != '}' {
		name, err := d.ReadValue()
		if err != nil {
			return err
		}
		column := l.column(name)
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		if column >= 0 {
			l.row.Cells[column] = cellText(value)
		}
	}
	_, _ = d.ReadToken() // the } just peeked
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after the }")
	}
	return nil
}

func (l *jsonLines) column(written jsontext.Value) int {
	column, known := l.columns[string(written)]
	if known {
		return column
	}
	name := cellText(written)
	if column = slices.Index(l.row.Names, name); l.Ignores(name) {
		l.Notes.LeaveOut(name)
	} else if column < 0 {
		column = len(l.row.Names)
		l.row.Names, l.row.Cells = append(l.row.Names, name), append(l.row.Cells, "")
	}
	l.columns[string(written)] = column
	return column
}

func cellText(value jsontext.Value) string {
	switch value.Kind() {
	case 'n':
		return ""
	case '"':
		var buffer [64]byte
		text, _ := jsontext.AppendUnquote(buffer[:0], value) // the decoder has checked it
		return string(bytes.TrimSpace(text))
	}
	return string(value)
}
