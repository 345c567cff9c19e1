package generate

import (
	"bytes"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A waterWalk scrambles a goal by pours in reverse. Few pours can be undone by another, so a step back is not a legal
// move: it is a transfer after which the pour the other way is legal and moves exactly those units. No two such
// transfers give the same board. Those that change only the order of the tubes are left out.
type waterWalk struct {
	Walk
	pour  string
	goals waterGoals
	empty []waterTube // the level's tubes, with nothing in them
	tubes []waterTube
	roomy []uint8 // the tubes that are not full
	steps []waterStep
	back  []water.Move
}

// A waterTube holds zeros above its height.
type waterTube struct {
	capacity, height uint8
	units            [water.MaxCapacity]byte
}

// A waterStep takes units off one tube and puts them on another.
type waterStep struct{ off, on, units uint8 }

func (t waterTube) plus(color byte, units uint8) waterTube {
	for range units {
		t.units[t.height] = color
		t.height++
	}
	return t
}

func (t waterTube) minus(units uint8) waterTube {
	clear(t.units[t.height-units : t.height])
	t.height -= units
	return t
}

// newWaterWalk takes the level with each colour, from A on, in its own tubes.
func newWaterWalk(walk Walk, spec water.Spec, sorted water.Board) (w *waterWalk, err error) {
	w = &waterWalk{Walk: walk, pour: spec.Pour, empty: make([]waterTube, len(sorted))}
	var counts [water.MaxColors]int16
	colors := 0
	for i, tube := range sorted {
		if !tube.Spare { // which must stay empty, and so has no room here
			w.empty[i].capacity = uint8(tube.Capacity)
		}
		for _, letter := range tube.Units {
			counts[letter-'A']++
			colors = int(letter-'A') + 1
		}
	}
	w.goals, err = newWaterGoals(spec.Finish, counts[:colors], w.empty)
	return w, err
}

// run leaves the level in w.tubes, and returns the pours that lead back.
func (w *waterWalk) run(random *randstream.Stream) []water.Move {
	w.tubes, w.back = append(w.tubes[:0], w.empty...), w.back[:0]
	length := w.drawSteps(random)
	w.goals.pick(random, w.tubes)
	var undo waterStep
	for range length {
		w.listSteps()
		if at := slices.Index(w.steps, undo); at >= 0 && !w.Backtrack && len(w.steps) > 1 {
			w.steps = slices.Delete(w.steps, at, at+1)
		}
		if len(w.steps) == 0 {
			break
		}
		step := w.steps[random.Below(len(w.steps))]
		off, on := &w.tubes[step.off], &w.tubes[step.on]
		*off, *on = off.minus(step.units), on.plus(off.units[off.height-1], step.units)
		undo = waterStep{step.on, step.off, step.units}
		w.back = append(w.back, water.Move{From: int(step.on), To: int(step.off)})
	}
	slices.Reverse(w.back)
	return w.back
}

func (w *waterWalk) listSteps() {
	w.steps, w.roomy = w.steps[:0], w.roomy[:0]
	for at := range w.tubes {
		if w.tubes[at].height < w.tubes[at].capacity {
			w.roomy = append(w.roomy, uint8(at))
		}
	}
	single, fit := w.pour == water.PourOne, w.pour == water.PourFit
	for offAt := range w.tubes {
		off := &w.tubes[offAt]
		if off.height == 0 {
			continue
		}
		color, most := off.units[off.height-1], uint8(1)
		for most < off.height && off.units[off.height-1-most] == color {
			most++
		}
		if most < off.height {
			most-- // the pour needs its own colour to land on
		}
		if most == 0 {
			continue
		}
		if single {
			most = 1
		}
		// Units put on their own colour would take it along when poured, unless the pour is cut short.
		cutShort := single || fit && off.height == off.capacity
		for _, onAt := range w.roomy {
			on := &w.tubes[onAt]
			if on == off || !cutShort && on.height > 0 && on.units[on.height-1] == color {
				continue
			}
			for units := uint8(1); units <= min(most, on.capacity-on.height); units++ {
				alike := off.capacity == on.capacity && off.height-units == on.height
				if !alike || !bytes.Equal(off.units[:on.height], on.units[:on.height]) {
					w.steps = append(w.steps, waterStep{uint8(offAt), onAt, units})
				}
			}
		}
	}
}
