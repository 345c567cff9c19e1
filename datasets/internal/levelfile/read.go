// Package levelfile reads levels from the files that people already have.
//
// Reading has two steps. A shape (plain text, a table or JSON) cuts the file into records: a board as it was written,
// and the fields that go with it. A dialect, one for each puzzle, then turns a record into notation and rules.
//
// Where a file can be read in two ways that both make a level, the record is refused with the flag that settles it.
package levelfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A Dialect knows the ways in which people write one puzzle's levels. It serves one file.
type Dialect interface {
	// puzzle returns the puzzle's name.
	puzzle() string
	// keys returns the meanings of field names.
	keys() vocabulary
	// startsRow reports whether a line that starts with # is part of a level, and no comment.
	startsRow(line string) bool
	// isPart reports whether an item of a list could be a row or a tube.
	isPart(item *value) bool
	// several reports whether lines, or the items of a list, are each a level rather than the parts of one.
	several(parts []value, r *record) bool
	// read returns the level that a record holds.
	read(r *record) (reading, error)
}

// A reading is what a dialect makes of a record. Its order holds even if the level is invalid.
type reading struct {
	board   string
	rules   row.JSON
	variant string // the name of a column that may hold the par under these rules
	order   order
}

// headSize is how much of a file decides its shape.
const headSize = 64 << 10

// errStopped unwinds a shape's reader when the caller wants no more levels.
var errStopped = errors.New("stopped")

// Read returns a file's levels in order. One that cannot be read is invalid, with a reason; an error ends the sequence.
func Read(r io.Reader, name string, dialect Dialect) iter.Seq2[row.Level, error] {
	return func(yield func(row.Level, error) bool) {
		f := &file{Dialect: dialect, name: name, out: orderGate{yield: yield}}
		err := f.readShape(r)
		if errors.Is(err, errStopped) || !f.out.flush() {
			return
		}
		if err == nil && f.levels == 0 {
			err = f.noLevels()
		}
		if inputerr.IsInput(err) {
			err = inputerr.At(name, 0, err)
		}
		if err != nil {
			yield(row.Level{}, err)
		}
	}
}

// A file is the state of one Read.
type file struct {
	Dialect
	name    string
	out     orderGate
	records int    // given to emit
	levels  int    // of this puzzle, valid or not
	other   string // a puzzle whose records were passed over
}

func (f *file) readShape(r io.Reader) error {
	in := bufio.NewReaderSize(textfile.NewReader(r), headSize)
	head, err := f.peekHead(in)
	if err != nil {
		return err
	}
	if f.isJSON(head) {
		return f.readJSON(in, head)
	}
	lines := textfile.NewScanner(in, f.name)
	header, err := f.findHeader(head)
	switch {
	case err != nil:
		return err
	case header != nil:
		return f.readTable(lines, header)
	}
	return f.readPlain(lines)
}

// peekHead returns the lines that decide the shape. A first line that is a level does so alone, so that a program can
// send levels down a pipe one at a time.
func (f *file) peekHead(in *bufio.Reader) (head []string, err error) {
	for from := 0; len(head) < maxPreamble && from < headSize; {
		peeked, err := (&records.File{Text: in}).PeekLine(from, headSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		head, from = append(head, strings.TrimSuffix(string(peeked[from:]), "\n")), len(peeked)
		if lines := significant(head); errors.Is(err, io.EOF) || len(lines) == 1 && f.standsAlone(lines[0]) {
			break
		}
	}
	return head, nil
}

// standsAlone reports whether a line is a whole level in the notation, or a whole document of JSON.
func (f *file) standsAlone(line string) bool {
	if v, err := parseJSON(line); err == nil && v.kind != scalar {
		return !v.flat() || len(v.items) >= 9 && f.several([]value{*v}, &record{})
	}
	r := record{}.with(boardField, &value{text: line})
	_, err := f.read(&r)
	return err == nil && strings.Contains(line, "/")
}

func (f *file) noLevels() error {
	if f.other != "" {
		return inputerr.Inputf("the file holds no %s levels, only rows for %s; name the right puzzle, or another file", f.puzzle(), f.other)
	}
	return inputerr.Inputf("the file holds no levels; write one a line, or give JSON, or CSV with a board column")
}

// emit passes on a record's level.
func (f *file) emit(r record) error {
	f.records++
	if puzzle := r.puzzle(); puzzle != "" && puzzle != f.puzzle() {
		f.other = puzzle
		return nil
	}
	f.levels++
	var got reading
	err := r.fault()
	if err == nil {
		if got, err = f.read(&r); err != nil && r.puzzle() == "" {
			err = f.suspectOther(r, &got, err)
		}
	}
	level := row.Level{Name: r.name(), Line: row.Some(int64(r.line)), Puzzle: f.puzzle(), Board: got.board, Rules: got.rules}
	par, parErr := r.par(got.variant)
	level.Par = par
	if err == nil {
		err = parErr
	}
	if err != nil {
		level = invalid(level, r.written(), err.Error())
	}
	if !f.out.add(level, got.order) {
		return errStopped
	}
	return nil
}

// suspectOther adds to a level's error that it is a good level of another puzzle, if it is.
func (f *file) suspectOther(r record, got *reading, err error) error {
	for _, other := range []Dialect{Slide(slide.Spec{}), Water(water.Spec{}, false)} {
		bare := record{}.with(boardField, r.fields[boardField])
		if other.puzzle() == f.puzzle() {
			continue
		}
		if _, otherErr := other.read(&bare); otherErr == nil {
			got.order = unpadded
			return fmt.Errorf("this looks like a %s level, so name that puzzle; as %s, %w", other.puzzle(), f.puzzle(), err)
		}
	}
	return err
}

func invalid(level row.Level, board, reason string) row.Level {
	level.Board, level.Rules, level.Status, level.Reason = board, "", row.Invalid, row.Some(reason)
	return level
}
