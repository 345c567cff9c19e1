package water

import (
	"cmp"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

// The limits on a level.
const (
	MaxColors   = 26
	MaxTubes    = 32
	MaxCapacity = 16
)

// The values of Spec.Pour.
const (
	PourFit   = "fit"   // as much of the top run as fits
	PourWhole = "whole" // the top run, only if all of it fits
	PourOne   = "one"   // one unit, as in ball sort
)

// The values of Spec.Finish.
const (
	FinishFull    = "full"    // every tube is empty, or full of one colour
	FinishUniform = "uniform" // every tube is empty or of one colour
)

// A Spec states the rules of water sort in the words of a recipe. The zero value of a field is its default.
type Spec struct {
	Capacity int    `json:"capacity,omitempty"` // of each tube that does not state its own; 4 by default
	Pour     string `json:"pour,omitempty"`     // PourFit by default
	Finish   string `json:"finish,omitempty"`   // FinishFull by default
}

// NewRules checks a Spec and fills in its defaults.
func NewRules(spec Spec) (*Rules, error) {
	spec = Spec{cmp.Or(spec.Capacity, 4), cmp.Or(spec.Pour, PourFit), cmp.Or(spec.Finish, FinishFull)}
	switch {
	case spec.Capacity < 1 || spec.Capacity > MaxCapacity:
		return nil, inputerr.Keyf("capacity", "capacity must be from 1 to the limit of %d, not %d", MaxCapacity, spec.Capacity)
	case spec.Pour != PourFit && spec.Pour != PourWhole && spec.Pour != PourOne:
		return nil, inputerr.Keyf("pour", "pour must be fit, whole or one, not %q", spec.Pour)
	case spec.Finish != FinishFull && spec.Finish != FinishUniform:
		return nil, inputerr.Keyf("finish", "finish must be full or uniform, not %q", spec.Finish)
	}
	return &Rules{spec}, nil
}

// Spec returns the rules with every default spelled out.
func (r *Rules) Spec() Spec { return r.spec }
