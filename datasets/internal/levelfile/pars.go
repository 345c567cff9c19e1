package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// ErrMisread ends the reading when a file shows that the levels given so far were not read as it means them.
var ErrMisread = errors.New("the levels may be misread")

// An alternative is a reading under other values of the rules that files seldom state.
type alternative struct {
	Dialect
	flags string // that choose it
	usual string // the flags that insist on what it replaces
}

// parSample is how many levels are solved to check the reading.
const parSample = 20

// notePar notes where a valid level's par came from, and checks the pars once there are enough.
func (f *file) notePar(r *record, level row.Level) error {
	if !level.Par.OK {
		return nil
	}
	if name := phrase.Quote(r.fields[parField].key); !slices.Contains(f.ParNames, name) && len(f.ParNames) < 4 {
		f.ParNames = append(f.ParNames, name)
		f.Notes.Assume("par in " + name)
	}
	if len(f.withPar) == parSample || r.exported() { // which states all its rules
		return nil
	}
	if f.withPar = append(f.withPar, readRecord{*r, level, f.Name}); len(f.withPar) < parSample {
		return nil
	}
	return f.checkPars()
}

// checkPars returns an error if the file's pars fit an alternative better than they fit this reading.
func (r *Reader) checkPars() error {
	alternatives := r.alternatives()
	if r.Solve == nil || len(alternatives) == 0 || len(r.withPar) < 2 {
		return nil
	}
	for i := range r.withPar {
		r.withPar[i].level = r.Solve(r.withPar[i].level)
	}
	if countFunc(r.withPar, func(s readRecord) bool { return missesPar(s.level) }) < 2 {
		return nil
	}
	var best parEvidence
	for _, other := range alternatives {
		if e := r.weigh(other); e.convinces(len(r.withPar)) && cmp.Or(e.mended-best.mended, e.exact-best.exact) > 0 {
			best = e
		}
	}
	if best.mended == 0 {
		return nil
	}
	ours := best.ours.level
	return inputerr.At(best.ours.file, int(ours.Line.V), inputerr.Inputf(
		"%w: par is %d and %s, but with %s, %s. So it is with %d of the first %d pars; pass %[4]s, or %[8]s if the pars are wrong",
		ErrMisread, ours.Par.V, describeLength(ours), best.flags, describeLength(best.theirs), best.mended, len(r.withPar), best.usual))
}

// parEvidence is what the sample says of an alternative.
type parEvidence struct {
	alternative
	mended int        // the pars that this reading misses and the alternative fits
	exact  int        // those of them that are proved to be its shortest lengths
	missed int        // the pars that the alternative misses, and the levels that it cannot read
	ours   readRecord // the first level that it mends
	theirs row.Level  // and that level as it reads it
}

// convinces asks that most of the pars be mended. Turning the tubes over leaves about half of all lengths as they
// were, so a few are enough where no par speaks against the alternative.
func (e parEvidence) convinces(sample int) bool {
	return 2*e.mended > sample || e.mended >= 3 && e.missed == 0
}

func (r *Reader) weigh(other alternative) parEvidence {
	e := parEvidence{alternative: other}
	for _, s := range r.withPar {
		got, err := other.read(&s.record)
		if err != nil { // the file states the rule, or its padding shows the order
			e.missed++
			continue
		}
		level := r.Solve(row.Level{Puzzle: s.level.Puzzle, Board: got.board, Rules: got.rules, Par: s.level.Par})
		switch {
		case missesPar(level):
			e.missed++
		case missesPar(s.level) && (level.Length.OK || s.level.Status == row.Unsolvable): // a large board may be left unsolved
			if e.mended++; e.mended == 1 {
				e.ours, e.theirs = s, level
			}
			if level.Length.OK {
				e.exact++
			}
		}
	}
	return e
}

// missesPar reports whether a level's par is proved not to be its shortest length.
func missesPar(level row.Level) bool {
	return level.Status == row.Unsolvable || level.LowerBound.V > level.Par.V || level.UpperBound.OK && level.UpperBound.V < level.Par.V
}

func describeLength(level row.Level) string {
	switch {
	case level.Status == row.Unsolvable:
		return level.Board + " cannot be solved"
	case level.Length.OK:
		return fmt.Sprintf("%s takes %d", level.Board, level.Length.V)
	}
	return fmt.Sprintf("%s takes at least %d", level.Board, level.LowerBound.V)
}
