package water

import (
	"cmp"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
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

// The values of Spec.Reveal. Under both, a unit once shown stays so.
const (
	RevealRun = "run" // a tube's whole top run is shown, so hiding changes no move
	RevealOne = "one" // only its top unit is, and a pour stops at the first hidden unit
)

// A Spec states the rules of water sort in the words of a recipe. The zero value of a field is its default.
type Spec struct {
	Capacity int    `json:"capacity,omitempty"` // of each tube that does not state its own; 4 by default
	Pour     string `json:"pour,omitempty"`     // PourFit by default
	Finish   string `json:"finish,omitempty"`   // FinishFull by default
	Reveal   string `json:"reveal,omitempty"`   // RevealRun by default
	Seal     bool   `json:"seal,omitempty"`     // whether a complete tube is never a source
}

// NewRules checks a Spec and fills in its defaults.
func NewRules(spec Spec) (*Rules, error) {
	spec.Capacity, spec.Pour, spec.Finish = cmp.Or(spec.Capacity, 4), cmp.Or(spec.Pour, PourFit), cmp.Or(spec.Finish, FinishFull)
	if spec.Reveal == RevealRun {
		spec.Reveal = ""
	}
	switch {
	case spec.Capacity < 1 || spec.Capacity > MaxCapacity:
		return nil, inputerr.Keyf("capacity", "capacity must be from 1 to the limit of %d, not %d", MaxCapacity, spec.Capacity)
	case spec.Pour != PourFit && spec.Pour != PourWhole && spec.Pour != PourOne:
		return nil, inputerr.Keyf("pour", "pour must be fit, whole or one, not %q", spec.Pour)
	case spec.Finish != FinishFull && spec.Finish != FinishUniform:
		return nil, inputerr.Keyf("finish", "finish must be full or uniform, not %q", spec.Finish)
	case spec.Reveal != "" && spec.Reveal != RevealOne:
		return nil, inputerr.Keyf("reveal", "reveal must be run or one, not %q", spec.Reveal)
	}
	return &Rules{spec}, nil
}

// Spec returns the rules with Capacity, Pour and Finish spelled out. RevealRun is given as "", so that rules which hide
// nothing are stored alike by every version.
func (r *Rules) Spec() Spec { return r.spec }

// Basic reports whether a level has only the rules and marks that all the tuned code was written for. Never add a new
// one here. Code that has been taught it clears that field before it asks.
func Basic(spec Spec, b Board) bool {
	for _, t := range b {
		marks := Marks{LockCount: t.LockCount, LockColors: t.LockColors, Only: t.Only, In: t.In, Spare: t.Spare}
		if t != (Tube{Capacity: t.Capacity, Units: t.Units, Hidden: t.Hidden, Marks: marks}) {
			return false
		}
	}
	return spec == Spec{Capacity: spec.Capacity, Pour: spec.Pour, Finish: spec.Finish, Reveal: spec.Reveal, Seal: spec.Seal} &&
		slices.Contains([]string{PourFit, PourWhole, PourOne}, spec.Pour) &&
		slices.Contains([]string{FinishFull, FinishUniform}, spec.Finish) &&
		slices.Contains([]string{"", RevealOne}, spec.Reveal)
}
