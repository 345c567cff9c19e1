package blind

import (
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A pour is a legal move, with how promising it looks.
type pour struct {
	from, to uint8
	promise  int16
}

// pours appends the legal pours that can matter.
func (g *game) pours(dst []pour, v *view) []pour {
	if g.lifting {
		return g.lifts(dst, v)
	}
	var onTop pool
	var buffer [water.MaxTubes]uint8
	targets := buffer[:0]
	var emptyClasses uint32
	for i := range v.tubes {
		t := &v.tubes[i]
		switch {
		case t.height > 0:
			onTop[t.top()] += int16(t.run)
		case emptyClasses>>t.class&1 == 0:
			emptyClasses |= 1 << t.class
		default:
			continue // one empty tube stands for all that are like it
		}
		if t.room > 0 && !t.shut {
			targets = append(targets, uint8(i))
		}
	}
	for i := range v.tubes {
		from := &v.tubes[i]
		if from.height == 0 || from.shut || g.level[i].In || g.staysPut(from) {
			continue
		}
		for _, j := range targets {
			to, only := &v.tubes[j], g.level[j].Only
			takesColor := (to.height == 0 || to.top() == from.top()) && (only == 0 || only-'A' == from.top())
			fits := from.run <= to.room || g.spec.Pour != water.PourWhole
			swapsTubes := to.height == 0 && to.class == from.class && g.amount(from, to) == from.height
			if from != to && takesColor && fits && !swapsTubes {
				dst = append(dst, pour{uint8(i), j, promise(from, to, &onTop)})
			}
		}
	}
	return dst
}

// staysPut reports whether a tube is sealed, or else holds a whole colour and could be no better off in another.
func (g *game) staysPut(t *tube) bool {
	return t.run == t.height && g.completeIfPure(t) && (g.spec.Seal || g.plain && int16(t.height) == g.units[t.top()])
}

func (g *game) amount(from, to *tube) uint8 {
	if g.spec.Pour == water.PourOne {
		return 1
	}
	return min(from.run, to.room)
}

// promise guesses how good a pour is, given the units of each colour that lie in top runs. It decides only how soon a
// win is found.
func promise(from, to *tube, onTop *pool) int16 {
	if from.run > to.room || from.run == from.height && to.height == 0 {
		return -1000 // no run is cleared away
	}
	score := -3*int16(from.height-from.run) - 2*int16(from.blanks)
	switch {
	case to.height == 0:
		score += 2 * onTop[from.top()]
	case to.run == to.height:
		score += 18
	default:
		score += 10
	}
	switch {
	case from.run == from.height:
		score += 9 - int16(from.run)
	case from.blankUnderRun():
		score -= 7
	}
	return score
}

// play pushes the views that a pour can lead to. Their worlds are those of v, each once, less any that the pour wins.
func (s *search) play(v *view, p pour) {
	if s.lifting {
		s.lift(v, int(p.from))
		return
	}
	first := s.inUse
	next := s.push(v)
	from, to := &next.tubes[p.from], &next.tubes[p.to]
	color, amount := from.top(), s.amount(from, to)
	for range amount {
		to.units[to.height] = color
		to.height++
	}
	to.run, to.room = to.run+amount, to.room-amount
	from.height, from.run, from.room = from.height-amount, from.run-amount, from.room+amount
	filled := to.room == 0

	if from.run == 0 && from.height > 0 {
		s.uncoverAll(first, int(p.from), color)
	}
	if filled && s.spec.Seal {
		s.each(first, func(v *view) bool { return s.seeSeal(v, int(p.to)) })
	}
	if filled && s.locked {
		s.each(first, s.seeLocks)
	}
	s.each(first, s.goesOn)
}

// uncoverAll replaces the view at the top of the stack, in which a run of some colour has just left a tube, with one
// for each thing that the tube can show now.
func (s *search) uncoverAll(top, i int, gone uint8) {
	if t := &s.views[top].tubes[i]; t.blanks == 0 {
		t.measureRun()
		return
	}
	s.each(top, func(v *view) bool { return s.uncover(v, i, gone) })
	s.each(top, s.possible)
}

// uncover is the step of uncoverAll. Some of the views that it gives may have no world.
func (s *search) uncover(v *view, i int, gone uint8) (keep bool) {
	if t := &v.tubes[i]; t.top() != blank {
		t.measureRun()
		s.extendRun(v, i)
		return true
	}
	for color, units := range v.pool {
		if units == 0 || uint8(color) == gone && s.showsRuns() {
			continue
		}
		next := s.push(v)
		t := &next.tubes[i]
		next.show(t, t.height-1, uint8(color))
		if uint8(color) != gone || t.blanks == 0 {
			s.settle(next, i, uint8(color) == gone)
		}
		s.extendRun(next, i)
	}
	return false
}

// extendRun pushes the views in which a tube's new top run goes on into the hidden units under it, if the rules would
// show that. In v it ends where it is.
func (s *search) extendRun(v *view, i int) {
	for t := &v.tubes[i]; s.showsRuns() && t.blankUnderRun() && v.pool[t.top()] > 0; {
		v.worlds = 0
		v = s.push(v)
		t = &v.tubes[i]
		v.show(t, t.height-t.run-1, t.top())
	}
}

func (g *game) showsRuns() bool { return g.spec.Reveal != water.RevealOne }
