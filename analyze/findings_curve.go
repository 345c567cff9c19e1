package analyze

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// An auditPoint is a level on a pack's curve.
type auditPoint struct {
	auditPlace
	length     row.Opt[int64]
	difficulty row.Opt[float64]
	aim        Aim
	expected   bool // whether it has an aim
}

// A level is a spike if it is far above both the levels before it and those after it, and a dip if it is far below
// both. Asking both sides spares a step up to a new stage, and taking medians spares the neighbours of a spike.
const (
	spikeNeighbors = 3   // on each side
	spikeRatio     = 1.5 // far above is more than this many times as much, plus a margin, which keeps
	spikeBits      = 1.0 // small difficulties and
	spikeMoves     = 3.0 // short lengths from standing out
)

// spikesAndDips judges by difficulty if at least half of the levels have one, else by shortest length.
func (a *Auditor) spikesAndDips() []row.Finding {
	points, values := a.curveOf(func(p auditPoint) (float64, bool) { return p.difficulty.V, p.difficulty.OK })
	margin, format := spikeBits, "its difficulty is %.1f, where the levels around it have about %.1f"
	if 2*len(values) < len(a.curve) {
		points, values = a.curveOf(func(p auditPoint) (float64, bool) { return float64(p.length.V), p.length.OK })
		margin, format = spikeMoves, "its shortest length is %.0f, where the levels around it have about %.0f"
	}
	if len(values) <= spikeNeighbors {
		return nil
	}
	farAbove := func(high, low float64) bool { return high > spikeRatio*low+margin }
	var findings []row.Finding
	for i, value := range values {
		before, after := around(values, i)
		// A pack may well open with its easiest level and end with its hardest.
		spike := len(after) > 0 && farAbove(value, medianOf(after)) && (len(before) == 0 || farAbove(value, medianOf(before)))
		dip := len(before) > 0 && farAbove(medianOf(before), value) && (len(after) == 0 || farAbove(medianOf(after), value))
		if !spike && !dip || askedFor(points, i, spike) {
			continue
		}
		finding := row.Spike
		if dip {
			finding = row.Dip
		}
		findings = append(findings, a.finding(points[i].auditPlace, finding, fmt.Sprintf(format, value, medianOf(slices.Concat(before, after)))))
	}
	return findings
}

// around returns the neighbours on each side of an item.
func around[T any](items []T, i int) (before, after []T) {
	return items[max(0, i-spikeNeighbors):i], items[i+1 : min(len(items), i+1+spikeNeighbors)]
}

// curveOf returns the levels that have a measure, and its values.
func (a *Auditor) curveOf(measure func(auditPoint) (float64, bool)) (points []auditPoint, values []float64) {
	for _, p := range a.curve {
		if value, ok := measure(p); ok {
			points, values = append(points, p), append(values, value)
		}
	}
	return points, values
}

func medianOf(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
