package blind

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// In a plain level it does not matter where the poured units lie, since more pours can always pack them as tightly as
// they will go (Ito and others, "Sorting balls and water: equivalence and computational complexity", 2022). So the
// search need not try pours. It tries lifts, each of which takes the top run off one mixed tube.
//
// The units in top runs and in tubes of one colour are loose. A view counts them by colour. It keeps one unit of each
// top run, to say which colour that tube takes, and leaves a tube of one colour empty:
//
//	?x?yAA/?zBA/CC/-    becomes    ?x?yA/?zBA/-/-    with 3 A and 2 C loose
//
// A colour needs one of the empty tubes if its loose units do not fit on the mixed tubes that take it. A lift is legal
// if there are enough empty tubes once the lifted tube takes nothing. The level is won when no tube is mixed.

// canLift reports whether lifts win exactly the worlds that pours do.
func (g *game) canLift() bool {
	return g.plain && g.showsRuns() && g.spec.Pour != water.PourWhole && int(slices.Max(g.units[:])) <= g.largest
}

// loosen counts a tube's top run as loose, and leaves of it only what a lift needs.
func (v *view) loosen(t *tube) {
	if t.height == 0 {
		return
	}
	v.loose[t.top()] += int16(t.run)
	kept := min(t.height-t.run, 1)
	t.height, t.room, t.run = t.height-t.run+kept, t.room+t.run-kept, kept
}

// lifts appends the legal lifts, as pours without a target.
func (g *game) lifts(dst []pour, v *view) []pour {
	excess, free := v.loose, int16(0) // the loose units that find no room on mixed tubes, and the tubes that none needs
	for i := range v.tubes {
		if t := &v.tubes[i]; t.height > 0 {
			excess[t.top()] -= int16(t.room) + 1
		} else if !t.shut {
			free++
		}
	}
	for _, units := range excess {
		if units > 0 {
			free--
		}
	}
	for i := range v.tubes {
		t := &v.tubes[i]
		if t.height == 0 {
			continue
		}
		over := excess[t.top()]
		if takesTube := over <= 0 && over+int16(t.room)+1 > 0; !takesTube || free > 0 {
			dst = append(dst, pour{from: uint8(i), promise: v.liftPromise(t, takesTube)})
		}
	}
	return dst
}

// liftPromise guesses how good a lift is. A proof is smallest if it clears what is shown first and uncovers blanks
// last, when few views are left to differ. The weights were fitted to that on deals of 9 and 12 colours.
func (v *view) liftPromise(t *tube, takesTube bool) int16 {
	score := 5*int16(t.height) - 8*int16(t.blanks)
	if takesTube {
		score += 6*v.loose[t.top()] - 16
	}
	if t.blankUnderRun() {
		score -= 16
	}
	if t.height == 2 {
		score += 5 // the lift frees the tube
	}
	return score
}

// lift is [search.play] for a lift.
func (s *search) lift(v *view, i int) {
	first := s.inUse
	t := &s.push(v).tubes[i]
	color := t.top()
	t.height, t.room, t.run = t.height-1, t.room+1, 0
	s.uncoverAll(first, i, color)
	s.each(first, func(v *view) bool {
		v.loosen(&v.tubes[i])
		return slices.ContainsFunc(v.tubes, func(t tube) bool { return t.height > 0 })
	})
}
