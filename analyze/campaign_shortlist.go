package analyze

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/levelcolumn"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A shortlist holds, of one job's usable levels ordered by one column, the nearest few on each side of each target.
// Stages with the same job and column share one.
type shortlist struct {
	job, by string
	value   levelcolumn.Reader
	targets []float64 // ascending
	depth   int       // how many candidates are sure to be kept on each side of a target

	candidates []Candidate // in order after trim
	trimAt     int         // how long candidates may grow before the next trim
	trimmed    bool        // whether any candidate was dropped
	levels     []int       // the number of each candidate's id in the campaign
	values     []float64   // of the candidates, apart from them so that a scan reads little memory
	rules      row.JSON    // of the last candidate, which the next one most likely shares

	playable, valued int64   // the rows proved solvable and not already solved, and those of them that have a value
	excluded         int64   // of those
	least, most      float64 // of their values
}

// shortlist returns the campaign's shortlist of a job by a column, which it adds if there is none yet.
func (c *campaign) shortlist(job, by string, value levelcolumn.Reader, depth int) *shortlist {
	for _, l := range c.lists {
		if l.job == job && l.by == by {
			return l
		}
	}
	l := &shortlist{job: job, by: by, value: value, depth: depth, least: math.Inf(1), most: math.Inf(-1)}
	c.lists = append(c.lists, l)
	return l
}

// readJobs fills the shortlists, reading each job once.
func (c *campaign) readJobs(ctx context.Context) error {
	byJob := map[string][]*shortlist{}
	for _, l := range c.lists {
		slices.Sort(l.targets)
		byJob[l.job] = append(byJob[l.job], l)
	}
	for _, job := range slices.Sorted(maps.Keys(byJob)) {
		index := int64(-1)
		for level, err := range c.supply.Levels(job) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			index++
			id, ok := row.ParseID(level.ID.V)
			if !ok || !provedSolvable(level) || level.UpperBound.V == 0 {
				continue
			}
			excluded := c.supply.excludes(id)
			for _, l := range byJob[job] {
				l.add(level, id, index, excluded)
			}
		}
	}
	for _, l := range c.lists {
		l.trim()
		for _, candidate := range l.candidates {
			l.levels, l.values = append(l.levels, c.number(candidate.ID)), append(l.values, candidate.Value)
		}
	}
	return nil
}

func (s Supply) excludes(id [16]byte) bool { return s.Excluded != nil && s.Excluded(id) }

func provedSolvable(level *row.Level) bool {
	return level.Status == row.Optimal || level.Status == row.Solvable
}

// add counts a playable row, and makes it a candidate if it has a value and is not excluded.
func (l *shortlist) add(level *row.Level, id [16]byte, index int64, excluded bool) {
	l.playable++
	value, valued := l.value(level)
	if !valued {
		return
	}
	l.valued, l.least, l.most = l.valued+1, min(l.least, value), max(l.most, value)
	if excluded {
		l.excluded++
		return
	}
	// A row's texts are slices of those of thousands read with it, which the shortlist must not keep in memory.
	if l.rules != level.Rules {
		l.rules = row.JSON(strings.Clone(string(level.Rules)))
	}
	l.candidates = append(l.candidates, Candidate{
		Value: value, ID: id, Seq: level.Seq, Job: l.job, Index: index, Rules: l.rules, Board: strings.Clone(level.Board),
	})
	if len(l.candidates) > l.trimAt {
		l.trim()
	}
}

// trim sorts the candidates and drops the repeats and, if there are many, those far from every target. Equal values are
// in order of id, so what is left near a target does not depend on when it is called.
func (l *shortlist) trim() {
	slices.SortFunc(l.candidates, func(a, b Candidate) int {
		if a.Value != b.Value {
			return cmp.Compare(a.Value, b.Value)
		}
		return cmp.Or(bytes.Compare(a.ID[:], b.ID[:]), cmp.Compare(a.Index, b.Index))
	})
	l.candidates = slices.CompactFunc(l.candidates, func(a, b Candidate) bool { return a.Value == b.Value && a.ID == b.ID })
	if len(l.candidates) > 2*l.depth*len(l.targets) {
		middles := make([]int, len(l.targets))
		for i, target := range l.targets {
			middles[i] = l.firstFrom(target)
		}
		kept, done := 0, 0
		for _, middle := range middles {
			from, to := max(done, middle-l.depth), min(len(l.candidates), middle+l.depth)
			kept, done = kept+copy(l.candidates[kept:], l.candidates[from:to]), to
		}
		l.candidates, l.trimmed = l.candidates[:kept], true
	}
	l.trimAt = 2*len(l.candidates) + l.depth
}

// firstFrom returns the index of the first candidate whose value is at least the target.
func (l *shortlist) firstFrom(target float64) int {
	return sort.Search(len(l.candidates), func(i int) bool { return l.candidates[i].Value >= target })
}

// Column returns the function that reads a column of a row, and reports whether it has a value.
func (s Supply) Column(name string) (func(*row.Level) (value float64, ok bool), error) {
	if derive := s.Derived[name]; derive != nil {
		return derive, nil
	}
	if read := levelcolumn.Find(name); read != nil {
		return read, nil
	}
	names := levelcolumn.Names()
	names = append(names, slices.Sorted(maps.Keys(s.Derived))...)
	return nil, fmt.Errorf("by = %q is not a numeric column of the levels table; use one of %s", name, strings.Join(names, ", "))
}
