package analyze

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// An Auditor finds what is wrong with a pack of levels. It says only what the rows prove, but for spikes and dips,
// which are advice.
type Auditor struct {
	// ParName names the field or column that the levels' par came from, for the findings to cite. It may be empty.
	ParName string

	job                   string
	first                 map[[16]byte]firstPlace // by a hash of the id
	difficulties, lengths auditCurve
	playable              int
	findings              []row.Finding
	aims                  map[string]Aim // by id
}

// A firstPlace is an auditPlace in less room, since one is kept for every different level.
type firstPlace struct {
	seq, line int64 // line is 0 if there is none
	name      string
}

// An auditPlace is where a level stands in its file.
type auditPlace struct {
	seq  int64
	name row.Opt[string]
	line row.Opt[int64]
	id   row.Opt[string]
}

func (p auditPlace) String() string {
	text := fmt.Sprintf("level %d", p.seq+1)
	if p.name.OK {
		text = phrase.Name(p.name.V)
	}
	if p.line.OK {
		text += fmt.Sprintf(" on line %d", p.line.V)
	}
	return text
}

// NewAuditor returns an Auditor whose findings belong to the named job.
func NewAuditor(job string) *Auditor {
	return &Auditor{
		job: job, first: map[[16]byte]firstPlace{}, aims: map[string]Aim{},
		difficulties: auditCurve{margin: spikeBits, format: "its difficulty is %.1f, where the levels around it have about %.1f"},
		lengths:      auditCurve{margin: spikeMoves, format: "its shortest length is %.0f, where the levels around it have about %.0f"},
	}
}

func placeOf(level *row.Level) auditPlace {
	place := auditPlace{level.Seq, level.Name, level.Line, level.ID}
	place.name.V, place.id.V = strings.Clone(place.name.V), strings.Clone(place.id.V)
	return place
}

// Add takes the next level in playing order. It keeps no part of the row.
func (a *Auditor) Add(level *row.Level) {
	a.findings = a.appendFindings(a.findings, level)
	a.addToCurves(level)
}

// Stream is Add and Findings for a pack of any length: it keeps only where each different level first stood, and the
// spikes and dips. It ranges over the levels twice, the first time for those.
func (a *Auditor) Stream(levels iter.Seq2[*row.Level, error]) iter.Seq2[row.Finding, error] {
	return func(yield func(row.Finding, error) bool) {
		for level, err := range levels {
			if err != nil {
				yield(row.Finding{}, err)
				return
			}
			a.addToCurves(level)
		}
		curve := a.curve()
		outliers := curve.outliers()
		var findings []row.Finding
		for level, err := range levels {
			if err != nil {
				yield(row.Finding{}, err)
				return
			}
			findings = a.appendFindings(findings[:0], level)
			if len(outliers) > 0 && outliers[0].seq == level.Seq {
				findings, outliers = append(findings, a.outlierFinding(curve, outliers[0])), outliers[1:]
			}
			for _, f := range findings {
				if !yield(f, nil) {
					return
				}
			}
		}
	}
}

// appendFindings adds a level's findings, other than a spike or a dip.
func (a *Auditor) appendFindings(findings []row.Finding, level *row.Level) []row.Finding {
	find := func(finding, detail string) { findings = append(findings, a.finding(placeOf(level), finding, detail)) }
	switch {
	case level.Status == row.Invalid:
		find(row.Invalid, strings.Clone(level.Reason.V))
		return findings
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
	sum := sha256.Sum256([]byte(level.ID.V))
	if first, seen := a.first[[16]byte(sum[:])]; seen {
		place := auditPlace{seq: first.seq, name: row.Opt[string]{V: first.name, OK: first.name != ""}, line: row.Opt[int64]{V: first.line, OK: first.line > 0}}
		find(row.Duplicate, "it is the same puzzle as "+place.String())
	} else {
		a.first[[16]byte(sum[:])] = firstPlace{level.Seq, level.Line.V, strings.Clone(level.Name.V)}
	}
	if detail := parFault(level); detail != "" {
		if a.ParName != "" {
			detail += "; par was read from " + a.ParName
		}
		find(row.WrongPar, detail)
	}
	if level.UpperBound.V > 0 && level.DeadShare == row.Some(0.0) {
		find(row.CannotBeLost, "it can still be finished after any moves at all")
	}
	return findings
}

func (a *Auditor) finding(place auditPlace, finding, detail string) row.Finding {
	return row.Finding{Job: a.job, Seq: place.seq, Finding: finding, Detail: detail, Name: place.name, Line: place.line, ID: place.id}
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

// Findings returns the findings so far, in the order of their levels.
func (a *Auditor) Findings() []row.Finding {
	findings, curve := slices.Clone(a.findings), a.curve()
	for _, o := range curve.outliers() {
		findings = append(findings, a.outlierFinding(curve, o))
	}
	slices.SortStableFunc(findings, func(x, y row.Finding) int { return cmp.Compare(x.Seq, y.Seq) })
	return findings
}
