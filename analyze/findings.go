package analyze

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// MaxNearCopyLevels is how many of a pack's first levels an audit compares in its search for near copies. The index takes
// a kilobyte or two for each.
const MaxNearCopyLevels = 20_000

// An Auditor finds what is wrong with a pack of levels. It says only what the rows prove, but for spikes and dips,
// which are advice.
type Auditor struct {
	Job      string                                   // that the findings belong to
	ParName  string                                   // the field that par came from, for the findings to cite; may be empty
	Aims     map[string]Aim                           // by id; a spike or a dip that a campaign asked for is no finding
	Likeness func(level *row.Level) (Likeness, error) // for finding near copies
}

// An audit is what an Auditor remembers of the levels that it has seen.
type audit struct {
	*Auditor
	first                 map[[16]byte]auditPlace // by a hash of the id
	copies                NearCopies[auditPlace]
	difficulties, lengths auditCurve
	playable              int
}

// An auditPlace is where a level stands in its file. It is small, since one is kept for every different level.
type auditPlace struct {
	seq, line int64  // line is 0 if there is none
	name      string // may be empty
}

func (p auditPlace) String() string {
	text := fmt.Sprintf("level %d", p.seq+1)
	if p.name != "" {
		text = phrase.Name(p.name)
	}
	if p.line > 0 {
		text += fmt.Sprintf(" on line %d", p.line)
	}
	return text
}

// Findings yields the findings on levels that come in playing order. It ranges over the levels twice, the first time for
// the spikes and dips, so that a pack of any length can be streamed.
func (auditor *Auditor) Findings(levels iter.Seq2[*row.Level, error]) iter.Seq2[row.Finding, error] {
	return func(yield func(row.Finding, error) bool) {
		a := &audit{
			Auditor: auditor, first: map[[16]byte]auditPlace{},
			difficulties: auditCurve{margin: spikeBits, format: "its difficulty is %.1f, where the levels around it have about %.1f"},
			lengths:      auditCurve{margin: spikeMoves, format: "its shortest length is %.0f, where the levels around it have about %.0f"},
		}
		for level, err := range levels {
			if err != nil {
				yield(row.Finding{}, err)
				return
			}
			a.addToCurves(level)
		}
		outliers := a.curve().outliers()
		for level, err := range levels {
			var findings []row.Finding
			if err == nil {
				findings, err = a.check(level)
			}
			if err != nil {
				yield(row.Finding{}, err)
				return
			}
			if len(outliers) > 0 && outliers[0].seq == level.Seq {
				findings, outliers = append(findings, a.finding(level, outliers[0].finding, outliers[0].detail)), outliers[1:]
			}
			for _, f := range findings {
				if !yield(f, nil) {
					return
				}
			}
		}
	}
}

// check returns a level's findings, other than a spike or a dip.
func (a *audit) check(level *row.Level) (findings []row.Finding, err error) {
	find := func(finding, detail string) { findings = append(findings, a.finding(level, finding, detail)) }
	switch {
	case level.Status == row.Invalid:
		find(row.Invalid, strings.Clone(level.Reason.V))
		return findings, nil
	case level.Status == row.Unsolvable && level.Reason.V == "invariant":
		find(row.Unsolvable, "it differs from the goal in a way that no move can change"+goalNote(level))
	case level.Status == row.Unsolvable:
		find(row.Unsolvable, "every position that can be reached was tried, and none is solved"+goalNote(level))
	case level.Status == row.Unknown:
		find(row.Unproved, fmt.Sprintf("the search hit %s before it found a solution or ruled one out; raise it", level.Reason.V))
	case level.Status == row.Solvable:
		find(row.Unproved, fmt.Sprintf("it can be solved, but the search hit %s knowing only that the shortest length is from %d to %d; raise it",
			level.Reason.V, level.LowerBound.V, level.UpperBound.V))
	case level.Length.V == 0:
		find(row.AlreadySolved, "it is solved before the first move")
	}
	finding, detail, err := a.findCopy(level)
	if finding != "" {
		find(finding, detail)
	}
	if detail := parFault(level); detail != "" {
		if a.ParName != "" {
			detail += "; par was read from " + a.ParName
		}
		find(row.WrongPar, detail)
	}
	if detail := LimitFault(level); detail != "" {
		find(row.WrongLimit, detail)
	}
	if level.UpperBound.V > 0 && level.DeadShare == row.Some(0.0) {
		find(row.CannotBeLost, "it can still be finished after any moves at all")
	}
	if level.NeedsLuck() {
		detail := "no way of playing is sure to win without seeing the hidden units"
		if level.WinBlind.OK {
			detail += fmt.Sprintf("; win_blind is %.6g, so the best play loses %.3g%% of first tries", level.WinBlind.V, 100*(1-level.WinBlind.V))
		}
		find(row.NeedsLuck, detail)
	}
	return findings, err
}

// findCopy says which earlier level this one repeats or resembles, if any, and remembers it for the later ones.
func (a *audit) findCopy(level *row.Level) (finding, detail string, err error) {
	sum := sha256.Sum256([]byte(level.ID.V))
	if first, seen := a.first[[16]byte(sum[:])]; seen {
		return row.Duplicate, "it is the same puzzle as " + first.String(), nil
	}
	place := auditPlace{level.Seq, level.Line.V, strings.Clone(level.Name.V)}
	a.first[[16]byte(sum[:])] = place
	if level.Seq >= MaxNearCopyLevels {
		return "", "", nil
	}
	likeness, err := a.Likeness(level)
	if err != nil {
		return "", "", err
	}
	if earlier, how, found := a.copies.Find(likeness); found {
		finding, detail = row.NearCopy, fmt.Sprintf("it is %s %s", how, earlier)
	}
	a.copies.Add(likeness, place)
	return finding, detail, nil
}

// finding clones the level's texts, which share their memory with those of thousands of other rows.
func (a *audit) finding(level *row.Level, finding, detail string) row.Finding {
	f := row.Finding{Job: a.Job, Seq: level.Seq, Finding: finding, Detail: detail, Name: level.Name, Line: level.Line, ID: level.ID}
	f.Name.V, f.ID.V = strings.Clone(f.Name.V), strings.Clone(f.ID.V)
	return f
}

// goalNote names a sliding puzzle's goal, which its file may never have given.
func goalNote(level *row.Level) string {
	var spec slide.Spec
	if level.Puzzle != "slide" || json.Unmarshal([]byte(level.Rules), &spec) != nil || len(spec.Goal) == 0 {
		return ""
	}
	return "; the goal is " + phrase.Choice(spec.Goal)
}

// parFault says how a level's par is proved not to be its shortest length, or returns "".
func parFault(level *row.Level) string {
	par := level.Par.V
	switch {
	case !level.Par.OK, level.Status == row.Unsolvable:
	case level.Length.OK && par != level.Length.V:
		return fmt.Sprintf("par is %d, but the shortest length is %d", par, level.Length.V)
	case level.LowerBound.OK && par < level.LowerBound.V:
		return fmt.Sprintf("par is %d, but no solution is shorter than %d", par, level.LowerBound.V)
	case level.UpperBound.OK && par > level.UpperBound.V:
		return fmt.Sprintf("par is %d, but there is a solution of length %d", par, level.UpperBound.V)
	}
	return ""
}

// LimitFault says which of the limits that a level's file states are proved to be out of reach, or returns "".
func LimitFault(level *row.Level) string {
	var tooLow []string
	for _, limit := range []struct {
		name  string
		moves row.Opt[int64]
	}{
		{"the move limit", level.StatedMoveLimit},
		{"the limit for two stars", level.StatedTwoStars},
		{"the limit for three stars", level.StatedThreeStars},
	} {
		if limit.moves.OK && level.LowerBound.OK && limit.moves.V < level.LowerBound.V {
			tooLow = append(tooLow, fmt.Sprintf("%s is %d", limit.name, limit.moves.V))
		}
	}
	if tooLow == nil {
		return ""
	}
	return fmt.Sprintf("%s, but no solution is shorter than %d", phrase.List(tooLow), level.LowerBound.V)
}
