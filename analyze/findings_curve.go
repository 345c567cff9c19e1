package analyze

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/levelcolumn"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// An auditPoint is a level on a pack's curve.
type auditPoint struct {
	seq      int64
	value    float64
	aim      Aim
	expected bool // whether it has an aim
}

// An outlier is a spike or a dip.
type outlier struct {
	seq             int64
	finding, detail string
}

// An auditCurve follows one measure through a pack, and keeps only the last few points.
type auditCurve struct {
	margin float64
	format string // of a finding's detail

	count  int
	window []auditPoint // up to spikeNeighbors that are not yet judged, and their neighbours before them
	judged []outlier
}

// A level is a spike if it is far above both the levels before it and those after it, and a dip if it is far below
// both. Asking both sides spares a step up to a new stage, and taking medians spares the neighbours of a spike.
const (
	spikeNeighbors = 3   // on each side
	spikeRatio     = 1.5 // "far above" is more than this many times as much, plus a margin

	// The margins keep small difficulties and short lengths from standing out.
	spikeBits  = 1.0
	spikeMoves = 3.0
)

// addToCurves passes over a level that cannot be played.
func (a *audit) addToCurves(level *row.Level) {
	if level.Status == row.Invalid || level.UpperBound.V <= 0 {
		return
	}
	a.playable++
	aim, expected := a.Aims[level.ID.V]
	if level.Difficulty.OK {
		a.difficulties.add(auditPoint{level.Seq, level.Difficulty.V, aim, expected})
	}
	if level.Length.OK {
		a.lengths.add(auditPoint{level.Seq, float64(level.Length.V), aim, expected})
	}
}

// curve returns that of difficulty if at least half of the levels have one, else that of shortest length.
func (a *audit) curve() *auditCurve {
	if 2*a.difficulties.count < a.playable {
		return &a.lengths
	}
	return &a.difficulties
}

// add takes the next point, and judges the one whose last neighbour that is.
func (c *auditCurve) add(p auditPoint) {
	if len(c.window) > 2*spikeNeighbors {
		c.window = slices.Delete(c.window, 0, 1)
	}
	c.window = append(c.window, p)
	c.count++
	if c.count > spikeNeighbors {
		c.judged = c.judge(c.judged, len(c.window)-1-spikeNeighbors)
	}
}

// outliers returns those of a curve that ends here.
func (c *auditCurve) outliers() []outlier {
	if c.count <= spikeNeighbors {
		return nil
	}
	found := c.judged
	for i := len(c.window) - spikeNeighbors; i < len(c.window); i++ {
		found = c.judge(found, i)
	}
	return found
}

// judge adds the window's point i to found if it is an outlier.
func (c *auditCurve) judge(found []outlier, i int) []outlier {
	values := make([]float64, len(c.window))
	for k, p := range c.window {
		values[k] = p.value
	}
	farAbove := func(high, low float64) bool { return high > spikeRatio*low+c.margin }
	value := values[i]
	before, after := around(values, i)
	// A pack may well open with its easiest level and end with its hardest.
	spike := len(after) > 0 && farAbove(value, medianOf(after)) && (len(before) == 0 || farAbove(value, medianOf(before)))
	dip := len(before) > 0 && farAbove(medianOf(before), value) && (len(after) == 0 || farAbove(medianOf(after), value))
	if !spike && !dip || askedFor(c.window, i, spike) {
		return found
	}
	o := outlier{c.window[i].seq, row.Spike, fmt.Sprintf(c.format, value, medianOf(slices.Concat(before, after)))}
	if dip {
		o.finding = row.Dip
	}
	return append(found, o)
}

// An Aim is what a campaign asked of one level. The zero Aim says only that a campaign put the level where it is.
type Aim struct {
	By     string // the column that Target is in
	Target float64
	Missed bool // the level was pinned outside the tolerance
	Tier   string
}

// hardness is the target, turned round if the column is a chance of winning.
func (a Aim) hardness() float64 {
	if levelcolumn.MoreIsEasier(a.By) {
		return -a.Target
	}
	return a.Target
}

// askedFor reports whether a campaign meant a level to be the spike or the dip that it is. That is so if the level met its
// target, and the target stands out in the same way from the targets on both sides. A spike with a tier is always meant.
func askedFor(points []auditPoint, i int, spike bool) bool {
	aim := points[i].aim
	switch {
	case !points[i].expected:
		return false
	case aim.By == "", spike && aim.Tier != "":
		return true
	case aim.Missed:
		return false
	}
	before, after := around(points, i)
	for _, side := range [][]auditPoint{before, after} {
		var targets []float64
		for _, p := range side {
			if p.aim.By == aim.By {
				targets = append(targets, p.aim.hardness())
			}
		}
		if targets == nil {
			continue
		}
		if lead := aim.hardness() - medianOf(targets); lead == 0 || lead > 0 != spike {
			return false
		}
	}
	return true
}

// around returns the neighbours on each side of an item.
func around[T any](items []T, i int) (before, after []T) {
	return items[max(0, i-spikeNeighbors):i], items[i+1 : min(len(items), i+1+spikeNeighbors)]
}

func medianOf(values []float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
