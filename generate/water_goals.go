package generate

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// waterGoals are the finished boards of a job, tube order ignored. There is more than one where a colour can be
// spread over several tubes: under the uniform finish, or when small empty tubes add up to a large one.
//
// They are too many to list, so they are kept as a diagram of choices. Colour by colour, and portion by portion in a
// fixed order, a choice either fills one more tube with that portion or passes on to the next. Every goal is one path.
type waterGoals struct{ first *waterChoice }

// A waterPortion is so many units of one colour in a tube of some capacity.
type waterPortion struct{ capacity, units uint8 }

type waterChoice struct {
	waterPortion
	color      uint8
	fill, pass *waterChoice // either is nil if it leads to no goal, and both are nil at the end
	goals      float64      // the paths from here, which can be more than any integer holds
}

// A waterNeed is what remains to be chosen.
type waterNeed struct {
	color, portion uint8
	units          int16
	extra          int8                         // tubes beyond one for each later colour
	tubes          [water.MaxCapacity + 1]uint8 // by capacity
}

const maxWaterChoices = 1 << 20

// newWaterGoals takes the units of each colour, and the tubes, all empty.
func newWaterGoals(finish string, counts []int16, tubes []waterTube) (waterGoals, error) {
	all := waterNeed{units: counts[0], extra: int8(len(tubes) - len(counts) + 1)}
	for _, tube := range tubes {
		all.tubes[tube.capacity]++
	}
	var portions []waterPortion
	for capacity := water.MaxCapacity; capacity > 0; capacity-- {
		for units := min(capacity, int(slices.Max(counts))); units > 0 && all.tubes[capacity] > 0; units-- {
			if units == capacity || finish == water.FinishUniform {
				portions = append(portions, waterPortion{uint8(capacity), uint8(units)})
			}
		}
	}

	end, known := &waterChoice{goals: 1}, map[waterNeed]*waterChoice{}
	var choose func(waterNeed) *waterChoice
	choose = func(need waterNeed) *waterChoice {
		if need.units == 0 {
			if int(need.color)+1 == len(counts) {
				return end
			}
			need.color, need.units, need.portion, need.extra = need.color+1, counts[need.color+1], 0, need.extra+1
		}
		if int(need.portion) == len(portions) || need.extra == 0 || len(known) > maxWaterChoices {
			return nil
		}
		portion, passed, filled := portions[need.portion], need, need
		passed.portion++
		if int16(portion.units) > need.units || need.tubes[portion.capacity] == 0 {
			return choose(passed)
		}
		choice, ok := known[need]
		if ok {
			return choice
		}
		filled.units -= int16(portion.units)
		filled.tubes[portion.capacity]--
		filled.extra--
		choice = choose(passed)
		if fill := choose(filled); fill != nil {
			choice = &waterChoice{portion, need.color, fill, choice, fill.goals}
			if choice.pass != nil {
				choice.goals += choice.pass.goals
			}
		}
		known[need] = choice
		return choice
	}
	first := choose(all)
	if len(known) > maxWaterChoices {
		return waterGoals{}, inputerr.Keyf("empty", "a walk starts at any finished board, and with so many capacities in empty, "+
			"counting them passes the limit of %d steps; use fewer different capacities, or method = \"deal\"", maxWaterChoices)
	}
	return waterGoals{first}, nil
}

// pick fills empty tubes with one of the goals, each as likely as another to a float's precision.
func (g waterGoals) pick(random *randstream.Stream, tubes []waterTube) {
	for choice := g.first; choice.fill != nil; {
		if choice.pass != nil && fraction(random) >= choice.fill.goals/choice.goals {
			choice = choice.pass
			continue
		}
		for i, tube := range tubes {
			if tube == (waterTube{capacity: choice.capacity}) {
				tubes[i] = tube.plus('A'+choice.color, choice.units)
				break
			}
		}
		choice = choice.fill
	}
}
