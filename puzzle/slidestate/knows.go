package slidestate

import (
	"reflect"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// Knows reports whether a Puzzle plays by all of the rules. It names those that the tuned code knows, so any rule that
// is added to slide.Spec goes to the general path until it is named here.
func Knows(spec slide.Spec) bool {
	known := slide.Spec{
		Size: spec.Size, Blanks: spec.Blanks, Goal: spec.Goal, Wrap: spec.Wrap, Edges: spec.Edges,
		Pockets: spec.Pockets, Costs: spec.Costs, Locks: spec.Locks,
	}
	if slices.Contains([]string{"step", "push", "glide"}, spec.Move) {
		known.Move = spec.Move
	}
	return reflect.DeepEqual(spec, known)
}
