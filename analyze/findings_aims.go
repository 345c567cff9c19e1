package analyze

import "github.com/puzzlemill/puzzlemill/datasets/levelcolumn"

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
