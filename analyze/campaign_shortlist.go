package analyze

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sort"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A shortlist holds, of one job's usable levels ordered by one column, the nearest few on each side of each target.
// Stages with the same job and column share one.
type shortlist struct {
	job, by string
	value   func(*row.Level) (float64, bool)
	targets []float64 // ascending
	depth   int       // how many candidates are kept on each side of a target

	candidates []Candidate // in order after trim
	trimAt     int         // how long candidates may grow before the next trim
	trimmed    bool        // whether any candidate was dropped
	levels     []int       // each candidate's number in the matching

	pins             map[[16]byte]pinState
	playable, valued int64 // the rows proved solvable and not already solved, and those of them that have a value
	excluded         int64 // of those
}

// A pinState is what the job holds under a pinned id: a level, or the reason why there is none.
type pinState struct {
	level   Candidate
	problem string
}

// readShortlists reads each job once and returns each stage's shortlist.
func readShortlists(ctx context.Context, stages []Stage, supply Supply, depth int) ([]*shortlist, error) {
	lists := make([]*shortlist, len(stages))
	var jobs []string
	byJob := map[string][]*shortlist{}
	for i, stage := range stages {
		if byJob[stage.Job] == nil {
			jobs = append(jobs, stage.Job)
		}
		at := slices.IndexFunc(byJob[stage.Job], func(l *shortlist) bool { return l.by == stage.By })
		if at < 0 {
			value, err := numericColumn(stage.By)
			if err != nil {
				return nil, &StageError{i, "by", err.Error()}
			}
			at = len(byJob[stage.Job])
			byJob[stage.Job] = append(byJob[stage.Job], &shortlist{job: stage.Job, by: stage.By, value: value, depth: depth, pins: map[[16]byte]pinState{}})
		}
		lists[i] = byJob[stage.Job][at]
		lists[i].targets = append(lists[i].targets, stage.Targets...)
		for _, id := range stage.Pins {
			lists[i].pins[id] = pinState{problem: fmt.Sprintf("is not in job %q; pin an id from that job's levels", stage.Job)}
		}
	}
	for _, job := range jobs {
		if err := readJob(ctx, job, supply, byJob[job]); err != nil {
			return nil, err
		}
	}
	for i, l := range lists {
		if l.playable > 0 && l.valued == 0 {
			return nil, &StageError{i, "by", fmt.Sprintf(
				"no level of job %q has a value for %s; if that is a difficulty column, run the job with metrics = true, or else choose another column, such as length", l.job, l.by)}
		}
	}
	return lists, nil
}

func readJob(ctx context.Context, job string, supply Supply, lists []*shortlist) error {
	for _, l := range lists {
		slices.Sort(l.targets)
	}
	for level, err := range supply.Levels(job) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		id, ok := row.ParseID(level.ID.V)
		if !ok {
			continue // an invalid level has none
		}
		excluded := supply.Excluded != nil && supply.Excluded(id)
		for _, l := range lists {
			l.add(level, id, excluded)
		}
	}
	for _, l := range lists {
		l.trim()
	}
	return nil
}

func (l *shortlist) add(level *row.Level, id [16]byte, excluded bool) {
	value, valued := l.value(level)
	candidate, problem := Candidate{value, id, level.Seq}, ""
	switch {
	case level.Status != row.Optimal && level.Status != row.Solvable:
		problem = "is not proved solvable; pin another"
	case level.UpperBound.V == 0:
		problem = "is already solved; pin another"
	case !valued:
		l.playable++
		problem = "has no value in the stage's column; pin another"
	case excluded:
		l.playable, l.valued, l.excluded = l.playable+1, l.valued+1, l.excluded+1
		problem = "is excluded; remove the pin"
	default:
		l.playable, l.valued = l.playable+1, l.valued+1
		if l.candidates = append(l.candidates, candidate); len(l.candidates) > l.trimAt {
			l.trim()
		}
	}
	if pin, pinned := l.pins[id]; pinned && pin.problem != "" {
		l.pins[id] = pinState{candidate, problem}
	}
}

// trim sorts the candidates and drops the repeats and those far from every target. Equal values are in order of id,
// so what is left does not depend on when it is called.
func (l *shortlist) trim() {
	slices.SortFunc(l.candidates, func(a, b Candidate) int {
		if a.Value != b.Value {
			return cmp.Compare(a.Value, b.Value)
		}
		return cmp.Or(bytes.Compare(a.ID[:], b.ID[:]), cmp.Compare(a.Seq, b.Seq))
	})
	l.candidates = slices.CompactFunc(l.candidates, func(a, b Candidate) bool { return a.Value == b.Value && a.ID == b.ID })
	middles := make([]int, len(l.targets))
	for i, target := range l.targets {
		middles[i] = l.firstFrom(target)
	}
	kept, done := 0, 0
	for _, middle := range middles {
		from, to := max(done, middle-l.depth), min(len(l.candidates), middle+l.depth)
		kept, done = kept+copy(l.candidates[kept:], l.candidates[from:to]), to
	}
	l.trimmed = l.trimmed || kept < len(l.candidates)
	l.candidates, l.trimAt = l.candidates[:kept], 2*kept+l.depth
}

// firstFrom returns the index of the first candidate whose value is at least the target.
func (l *shortlist) firstFrom(target float64) int {
	return sort.Search(len(l.candidates), func(i int) bool { return l.candidates[i].Value >= target })
}

// pinned returns the level that a slot is pinned to.
func (l *shortlist) pinned(id [16]byte, stage, slot int) (Candidate, error) {
	pin := l.pins[id]
	if pin.problem != "" {
		return Candidate{}, pinFault(stage, slot, id, pin.problem)
	}
	return pin.level, nil
}

func pinFault(stage, slot int, id [16]byte, problem string) error {
	return &StageError{stage, "pins", fmt.Sprintf("the level pinned in slot %d, %x, %s", slot+1, id, problem)}
}

// numericColumn returns the function that reads a column of the levels table, and reports whether it has a value.
func numericColumn(name string) (func(*row.Level) (float64, bool), error) {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[row.Level]()) {
		in := func(level *row.Level) any {
			return reflect.ValueOf(level).Elem().FieldByIndex(field.Index).Addr().Interface()
		}
		var read func(*row.Level) (float64, bool)
		switch in(&row.Level{}).(type) {
		case *int64:
			read = func(level *row.Level) (float64, bool) { return float64(*in(level).(*int64)), true }
		case *row.Opt[int64]:
			read = func(level *row.Level) (float64, bool) {
				v := in(level).(*row.Opt[int64])
				return float64(v.V), v.OK
			}
		case *row.Opt[float64]:
			read = func(level *row.Level) (float64, bool) {
				v := in(level).(*row.Opt[float64])
				return v.V, v.OK && !math.IsNaN(v.V) && !math.IsInf(v.V, 0)
			}
		default:
			continue
		}
		if field.Tag.Get("json") == name {
			return read, nil
		}
		names = append(names, field.Tag.Get("json"))
	}
	return nil, fmt.Errorf("by = %q is not a numeric column of the levels table; use one of %s", name, strings.Join(names, ", "))
}
