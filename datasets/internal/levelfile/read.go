// Package levelfile reads levels from the files that people already have.
//
// Reading has two steps. A shape (plain text, a table, JSON or YAML) cuts the file into records: a board as it was
// written, and the fields that go with it. A dialect, one for each puzzle, then turns a record into notation and rules.
//
// A record is refused, with the flag that settles it, if it can be read in two ways or has an unknown field that could
// change the answer. All else that is assumed or left out goes into the reader's summary.
package levelfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// A Dialect knows the ways in which people write one puzzle's levels. It serves one Reader.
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
	// checkUnused returns why a field that was not used could change the level last read, or nil.
	checkUnused(v *value, level reading) error
}

// A reading is what a dialect makes of a record. Its order holds even if the level is invalid.
type reading struct {
	board   string
	rules   row.JSON
	variant string // the name of a column that may hold the par under these rules
	order   order
	colors  row.JSON // the names of A, B and so on

	assumed []string // in words that follow "assumed"
	leftOut []string // the names of members of the board that were not used
}

// A Source is one file of levels.
type Source struct {
	Name  string // for messages
	Label string // in a pack of files, the name of a level that has none; else ""
	Open  func() (io.ReadCloser, error)
}

// A Reader reads one file, or a pack of files, once.
type Reader struct {
	Dialect
	Options records.Options
	Select  string // a jq expression, or ""
	Notes   records.Notes

	// CheckArrays, if set, checks a pack's level against the JSON object of the plain arrays beside its board.
	CheckArrays func(level row.Level, arrays []byte) error

	Count    int      // of the valid levels so far
	ParNames []string // of the fields that their pars came from, quoted

	selector *selector
	out      orderGate
	unused   map[string]nameWords // by the names of fields that were left out
}

// errStopped unwinds a shape's reader when the caller wants no more levels.
var errStopped = errors.New("stopped")

// Read returns the levels of the files in order. A level that cannot be read is invalid, with a reason, and so is a
// whole file of a pack. An error ends the sequence.
func (r *Reader) Read(ctx context.Context, sources []Source) iter.Seq2[row.Level, error] {
	return func(yield func(row.Level, error) bool) {
		r.unused = map[string]nameWords{}
		r.out.yield = func(level row.Level) bool {
			if level.Status != row.Invalid {
				r.Count++
			}
			return yield(level, nil)
		}
		err := r.Options.Check()
		if err == nil && r.Select != "" {
			r.selector, err = newSelector(ctx, r.Select)
			r.Notes.Assume("what --select gives")
		}
		for i := 0; i < len(sources) && err == nil; i++ {
			err = (&file{Reader: r, Source: sources[i]}).readAll()
		}
		if !errors.Is(err, errStopped) && r.out.flush() && err != nil {
			yield(row.Level{}, err)
		}
	}
}

// A file is the state of the reading of one Source.
type file struct {
	*Reader
	Source
	in      *records.File
	records int        // given to emit
	levels  int        // of this puzzle, valid or not
	other   string     // a puzzle whose records were passed over
	first   *heldLevel // in a pack, a first level without a name, until it is known whether it is the only one
}

func (f *file) readAll() error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	if f.in, err = records.Open(content, f.Name, f.Options, &f.Notes); err == nil {
		err = f.readShape()
	}
	if err == nil && f.levels == 0 {
		err = f.noLevels()
	}
	if errors.Is(err, errStopped) || !f.releaseFirst(f.Label) {
		return errStopped
	}
	if !inputerr.IsInput(err) {
		return err
	}
	if f.Label == "" || errors.Is(err, errSelectLimit) {
		return inputerr.At(f.Name, 0, err)
	}
	level := row.Level{Name: row.Some(f.Label), Puzzle: f.puzzle()}
	return f.pass(heldLevel{Level: invalid(level, "", inputerr.At(f.Name, 0, err).Error()+" (--ignore leaves a file out)")})
}

func (f *file) noLevels() error {
	switch {
	case f.other != "":
		return inputerr.Inputf("the file holds no %s levels, only rows for %s; name the right puzzle, or another file", f.puzzle(), f.other)
	case f.selector != nil:
		return inputerr.Inputf("--select gives no levels from this file")
	}
	return inputerr.Inputf("the file holds no levels; write one a line, or give JSON, or CSV with a board column")
}

// emit passes on a record's level.
func (f *file) emit(r record) error {
	f.records++
	if puzzle := r.puzzle(); puzzle != "" && puzzle != f.puzzle() {
		f.other = puzzle
		f.Notes.LeaveOutRows("for " + phrase.Shorten(puzzle, 40))
		return nil
	}
	f.levels++
	level := heldLevel{Level: row.Level{Name: r.name(), Line: row.Some(int64(r.line)), Puzzle: f.puzzle()}}
	if f.Label != "" {
		level.file = f.Name
	}
	if err := f.readLevel(&r, &level); err != nil {
		level.refuse(r.written(), err.Error())
	}
	if f.Label != "" && !level.Name.OK && f.levels == 1 {
		f.first = &level
		return nil
	}
	if !f.releaseFirst(f.Label + " #1") {
		return errStopped
	}
	if f.Label != "" && !level.Name.OK {
		level.Name = row.Some(fmt.Sprintf("%s #%d", f.Label, f.levels))
	}
	return f.pass(level)
}

// releaseFirst names the level that waits for a name, if any, and reports whether more levels are wanted.
func (f *file) releaseFirst(name string) bool {
	first := f.first
	if first == nil {
		return true
	}
	first.Name, f.first = row.Some(name), nil
	return f.out.add(*first)
}

func (f *file) pass(level heldLevel) error {
	if !f.out.add(level) {
		return errStopped
	}
	return nil
}

// readLevel fills in a level's board, rules, par and order, and notes what was assumed and left out.
func (f *file) readLevel(r *record, level *heldLevel) error {
	var got reading
	err := r.fault()
	if err == nil {
		got, err = f.read(r)
		if err != nil && r.puzzle() == "" {
			err = f.suspectOther(r, &got, err)
		}
	}
	par, parErr := r.par(got.variant)
	level.Board, level.Rules, level.Par, level.order = got.board, got.rules, par, got.order
	level.Colors = got.colors
	if r.fields[boardField] == nil {
		return err
	}
	f.leaveOutUnused(r, r.source)
	if err = cmp.Or(r.err, err, parErr, r.addLimits(&level.Level)); err != nil {
		return err
	}
	if arrays := r.arrays(); arrays != nil && f.CheckArrays != nil {
		if err := f.CheckArrays(level.Level, arrays); err != nil {
			return err
		}
	}
	for _, v := range r.unused {
		if err := f.checkUnused(v, got); err != nil {
			return err
		}
	}
	for _, what := range got.assumed {
		f.Notes.Assume(what)
	}
	if goal := r.fields[goalField]; goal != nil && !goal.named("goal") {
		f.Notes.Assume("the goal in " + phrase.Quote(goal.key))
	}
	for _, name := range got.leftOut {
		f.leaveOutName(name)
	}
	if par.OK {
		if name := phrase.Quote(r.fields[parField].key); !slices.Contains(f.ParNames, name) && len(f.ParNames) < 4 {
			f.ParNames = append(f.ParNames, name)
			f.Notes.Assume("par in " + name)
		}
	}
	return nil
}

// suspectOther adds to a level's error that it is a good level of another puzzle, if it is.
func (f *file) suspectOther(r *record, got *reading, err error) error {
	for _, other := range []Dialect{Slide(slide.Spec{}), Water(WaterFlags{})} {
		bare := record{}.with(boardField, r.fields[boardField])
		if other.puzzle() == f.puzzle() || f.isCustom() {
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
	level.Board, level.Rules, level.Colors, level.Status, level.Reason = board, "", "", row.Invalid, row.Some(reason)
	return level
}
