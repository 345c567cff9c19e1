// Package levelfile reads levels from the files that people already have.
//
// Reading has two steps. A shape (plain text, a table, JSON or YAML) cuts the file into records: a board as it was
// written, and the fields that go with it. A dialect, one for each puzzle, then turns a record into notation and rules.
//
// A guess may suggest, and never decides an answer. Where a file could be read in two ways, the readings are tried,
// and one is taken only if no other gives a valid level. Otherwise the record is refused, with the flag that settles
// it. So is one with an unknown field that could change the answer. All else that is assumed or left out goes into
// the reader's summary.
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
	// resembles reports whether a value has the pieces of a whole level, though it may still need a flag to be read.
	resembles(v *value, r *record) bool
	// several reports whether lines, or the items of a list, are each a level rather than the parts of one.
	several(parts []value, r *record) bool
	// read returns the level that a record holds.
	read(r *record) (reading, error)
	// checkUnused returns why a field that was not used could change the level last read, or nil.
	checkUnused(v *value, level reading) error
	// alternatives returns the dialect under other values of the rules that the flags leave open, the likeliest first.
	alternatives() []alternative
}

// A reading is what a dialect makes of a record. Its order holds even if the level is invalid.
type reading struct {
	board  string
	rules  row.JSON
	pour   string // which also names a column that may hold the par under these rules
	order  order
	colors row.JSON // the names of A, B and so on

	assumed []string // in words that follow "assumed"
	leftOut []string // the names of members of the board that were not used
}

// reads reports whether a value is a valid level, given the fields of a record.
func reads(d Dialect, board *value, r *record) bool {
	_, err := d.read(new(r.with(boardField, board)))
	return err == nil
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
	// Solve, if set, returns a level with its status and length, so that the reading can be checked against the pars.
	Solve func(level row.Level) row.Level

	Count    int      // of the valid levels so far
	ParNames []string // of the fields that their pars came from, quoted

	selector *selector
	out      orderGate
	withPar  []readRecord // the first levels that have a par
}

// A readRecord is a record with the level that it gave.
type readRecord struct {
	record
	level row.Level
	file  string
}

// errStopped unwinds a shape's reader when the caller wants no more levels.
var errStopped = errors.New("stopped")

// Read returns the levels of the files in order. A level that cannot be read is invalid, with a reason, and so is a
// whole file of a pack. An error ends the sequence.
func (r *Reader) Read(ctx context.Context, sources []Source) iter.Seq2[row.Level, error] {
	return func(yield func(row.Level, error) bool) {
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
			err = (&file{Reader: r, Source: sources[i], byRules: map[row.JSON]record{}}).readAll()
		}
		if err == nil && len(r.withPar) < parSample {
			err = r.checkPars()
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
	records int                 // given to emit
	levels  int                 // of this puzzle, valid or not
	other   string              // a puzzle whose records were passed over
	byRules map[row.JSON]record // a valid level for each of the first sets of rules

	// Plain text is doubted until something in it resembles a level. Its errors wait until then, so that a file of prose
	// gets one message and not one for each line. In a pack the first level waits too, since its name depends on whether
	// it is the only one.
	waiting []heldLevel
	doubted bool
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
	if err == nil && (f.levels == 0 || f.doubted && f.levels > 1) {
		err = f.noLevels()
	}
	switch {
	case errors.Is(err, errStopped) || f.release() != nil:
		return errStopped
	case !inputerr.IsInput(err) || errors.Is(err, ErrMisread):
		return err
	case f.Label == "" || errors.Is(err, errSelectLimit):
		return inputerr.At(f.Name, 0, err)
	}
	level := heldLevel{Level: row.Level{Name: row.Some(f.Label), Puzzle: f.puzzle()}}
	level.refuse("", inputerr.At(f.Name, 0, err).Error()+" (--ignore leaves a file out)")
	f.waiting = append(f.waiting, level)
	return f.release()
}

// noLevels returns the one message for a file in which nothing is a level.
func (f *file) noLevels() error {
	switch {
	case f.other != "":
		return inputerr.Inputf("the file holds no %s levels, only rows for %s; name the right puzzle, or another file", f.puzzle(), f.other)
	case f.selector != nil:
		return inputerr.Inputf("--select gives no levels from this file")
	}
	first := ""
	if len(f.waiting) > 0 {
		first = fmt.Sprintf(" (line %d is %s)", f.waiting[0].Line.V, phrase.Quote(f.waiting[0].Board))
	}
	f.waiting = nil
	return inputerr.Inputf("the file holds no levels in a shape that is read%s; write one a line, or give JSON, YAML, or a table with a board column%s", first, f.in.OtherSheets())
}

// maxRuleSets bounds the levels that are kept to try a late rule on.
const maxRuleSets = 100

// emit passes on a record's level.
func (f *file) emit(r record) error {
	f.records++
	r.addScopeRules()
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
	err := f.readLevel(&r, &level)
	if err != nil {
		level.refuse(r.written(), f.afterSelect(err.Error()))
	} else if _, seen := f.byRules[level.Rules]; !seen && len(f.byRules) < maxRuleSets {
		f.byRules[level.Rules] = r
	}
	f.waiting = append(f.waiting, level)
	if board := r.fields[boardField]; f.doubted {
		f.doubted = err != nil && !errors.Is(err, errForeignLine) && !f.resembles(board, &r) && !f.several([]value{*board}, &r)
	}
	if err == nil {
		if err := f.notePar(&r, level.Level); err != nil {
			return err
		}
	}
	switch {
	case f.doubted && f.levels == records.MaxHeadLines:
		return f.noLevels()
	case f.doubted || f.Label != "" && f.levels == 1:
		return nil
	}
	return f.release()
}

// release passes on the levels that wait. In a pack, one without a name is named by its file.
func (f *file) release() error {
	waiting := f.waiting
	f.waiting = f.waiting[:0]
	for i, level := range waiting {
		if f.Label != "" && !level.Name.OK {
			level.Name = row.Some(f.Label)
			if f.levels > 1 {
				level.Name.V += fmt.Sprintf(" #%d", f.levels-len(waiting)+i+1)
			}
		}
		if !f.out.add(level) {
			return errStopped
		}
	}
	return nil
}

// readLevel fills in a level from its record, and notes what was assumed and left out.
func (f *file) readLevel(r *record, level *heldLevel) error {
	var got reading
	err := r.fault()
	if err == nil {
		if got, err = f.read(r); err != nil && r.puzzle() == "" {
			err = f.suspectOther(r, &got, err)
		}
	}
	par, parErr := r.par(got.pour)
	level.Board, level.Rules, level.Colors, level.Par, level.order = got.board, got.rules, got.colors, par, got.order
	if r.fields[boardField] == nil {
		return err
	}
	f.leaveOutUnused(r, r.source)
	if err = cmp.Or(r.err, err, parErr, r.addLimits(&level.Level)); err != nil {
		return cmp.Or(r.err, r.countsEmptyTubes(err), err)
	}
	if arrays := r.arrays(); arrays != nil && f.CheckArrays != nil {
		err = f.CheckArrays(level.Level, arrays)
	}
	for i := 0; i < len(r.unused) && err == nil; i++ {
		err = f.checkUnused(r.unused[i], got)
	}
	if err != nil {
		return err
	}
	for _, what := range got.assumed {
		f.Notes.Assume(what)
	}
	if got.pour != "" && !slices.Contains(got.assumed, assumedPour) {
		f.Notes.Use("the pour rule " + got.pour)
	}
	if goal := r.fields[goalField]; goal != nil && !goal.named("goal") {
		f.Notes.Assume("the goal in " + phrase.Quote(goal.key))
	}
	for _, name := range got.leftOut {
		f.Notes.LeaveOut(name)
	}
	return nil
}

// suspectOther adds to a level's error that it is a good level of another puzzle, if it is.
func (f *file) suspectOther(r *record, got *reading, err error) error {
	for _, other := range []Dialect{Slide(slide.Spec{}), Water(WaterFlags{})} {
		if other.puzzle() != f.puzzle() && !f.isCustom() && reads(other, r.fields[boardField], &record{}) {
			got.order = unpadded
			return fmt.Errorf("this looks like a %s level, so name that puzzle; as %s, %w", other.puzzle(), f.puzzle(), err)
		}
	}
	return err
}

// checkLate refuses fields that stand below some levels, which were read without them, if they would change one.
func (f *file) checkLate(late record, first *value, above ...record) error {
	for _, r := range above {
		var before, after heldLevel
		beforeErr := f.readLevel(new(r), &before)
		r.err = late.err
		for field := puzzleField; field < fieldCount; field++ {
			r.fields[field] = cmp.Or(late.fields[field], r.fields[field])
		}
		if afterErr := f.readLevel(&r, &after); beforeErr != nil || afterErr == nil && after == before {
			continue
		}
		flag := "--ignore " + shellWord(first.key)
		if key := ruleKeys[f.keys().of(first.key).field]; key != "" && first.kind == scalar {
			flag = "--" + key + "=" + shellWord(first.text)
		}
		return f.in.Errorf(first.line, "%w: %s stands below levels that it would change; move it above them, or pass %s", ErrMisread, phrase.Quote(first.key), flag)
	}
	return nil
}
