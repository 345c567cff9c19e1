package waterstate

import "github.com/puzzlemill/puzzlemill/puzzle/water"

// Knows reports whether a [Table] plays a level by its rules. It names the fields and values that a Table reads, so a
// level with anything else set is declined, even if that is added to package water later.
func Knows(spec water.Spec, b water.Board) bool {
	for _, t := range b {
		if t != (water.Tube{Capacity: t.Capacity, Units: t.Units}) {
			return false
		}
	}
	return spec == water.Spec{Capacity: spec.Capacity, Pour: spec.Pour, Finish: spec.Finish} &&
		(spec.Pour == water.PourFit || spec.Pour == water.PourWhole || spec.Pour == water.PourOne) &&
		(spec.Finish == water.FinishFull || spec.Finish == water.FinishUniform)
}
