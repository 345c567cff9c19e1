package reports

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"slices"
)

// What a page lists of a run with very many jobs.
const (
	maxJobs     = 200
	maxNotes    = 60
	maxUnfolded = 25 // of an audit's findings
)

// A detail is how much of a job its section shows.
type detail int

const (
	wordsOnly detail = iota
	brief            // one level of each pick, one deal, a few findings, and no figures under the pointer
	full
)

// A section is one job's part of the page.
type section struct {
	*job
	ID        string // a prefix for the ids inside it
	Alone     bool   // the first screen has just shown its notes
	Detail    detail
	HTML      template.HTML
	Thumbnail template.HTML // shows a drawing in HTML again

	Charts   []figure
	Curve    *figure
	LevelSet *levelSet
	added    map[int64]*playable // by seq
	Picks    []pick
	Findings []playableFinding
	Table    *cardTable
}

// HTML writes the report as one page that needs no network. It stays under 3 MB: if the jobs' sections would not
// fit, the largest are cut down, and say so. Their browsers take the room that is left.
func (r *Report) HTML(w io.Writer) error {
	compared, err := render("sweeps", sweeps(first(maxJobs, r.jobs)))
	if err != nil {
		return err
	}
	var sections []*section
	size := len(compared)
	for i, j := range first(maxJobs, r.jobs) {
		s := &section{job: j, ID: fmt.Sprint("j", i), Alone: len(r.jobs) == 1}
		if err := s.draw(full); err != nil {
			return err
		}
		sections, size = append(sections, s), size+s.size()
	}
	sideBySide := compareShufflers(sections)
	if sideBySide != nil {
		table, err := render("shufflers", sideBySide)
		if err != nil {
			return err
		}
		size += len(table)
	}
	for size > pageLimit {
		reducible := slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return s.Detail == wordsOnly })
		if len(reducible) == 0 {
			break
		}
		s := slices.MaxFunc(reducible, func(a, b *section) int {
			return cmp.Or(cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.size(), b.size()))
		})
		size -= s.size()
		if err := s.draw(s.Detail - 1); err != nil {
			return err
		}
		size += s.size()
	}
	if err := fillBrowsers(sections, pageLimit-size); err != nil {
		return err
	}
	return templates().ExecuteTemplate(w, "run", map[string]any{
		"Title": r.title(), "Run": r.planHash, "Version": clip(r.plan.Version),
		"Tone": worst(r.notes), "Headline": r.headline(), "Made": r.made(),
		"Notes": first(maxNotes, r.notes), "MoreNotes": max(0, len(r.notes)-maxNotes),
		"Comparison": r.comparison(), "Sweeps": compared, "Sections": sections, "MoreJobs": len(r.jobs) - len(sections), "Shufflers": sideBySide,
		"Measured": slices.ContainsFunc(r.jobs, func(j *job) bool { return len(j.tables.Difficulties) > 0 }),
		"Dealt":    slices.ContainsFunc(r.jobs, func(j *job) bool { return j.Dealt() }),
	})
}

// fillBrowsers gives the bytes that are left of a page to the level browsers of its sections.
func fillBrowsers(sections []*section, room int) (err error) {
	browsers := slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return s.LevelSet == nil })
	shareOut(room, browsers, func(s *section) int { return len(s.Levels.sample) }, func(s *section, share int) int {
		before := s.size()
		err = cmp.Or(err, s.addSample(share))
		return s.size() - before
	})
	return err
}

func (s *section) size() int {
	if s.LevelSet == nil {
		return len(s.HTML)
	}
	return len(s.HTML) + s.LevelSet.size()
}

// FirstFindings and LaterFindings divide the findings into those that show at once and those that are folded away.
func (s *section) FirstFindings() []playableFinding { return first(maxUnfolded, s.Findings) }
func (s *section) LaterFindings() []playableFinding { return s.Findings[len(s.FirstFindings()):] }

// draw makes the section's HTML afresh.
func (s *section) draw(d detail) (err error) {
	*s = section{job: s.job, ID: s.ID, Alone: s.Alone, Detail: d}
	switch {
	case d == wordsOnly:
	case s.Deals != nil:
		s.drawDeals()
	default:
		err = s.drawLevels()
	}
	if err == nil {
		s.HTML, err = render("job", s)
	}
	return err
}

// Cut reports whether the section leaves something out to keep the page small.
func (s *section) Cut() bool { return s.Detail < full }

// most returns the limit that applies at the detail of the section.
func (s *section) most(inFull, inBrief int) int {
	if s.Detail == full {
		return inFull
	}
	return inBrief
}
