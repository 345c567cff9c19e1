package patterndb

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

// A unit is what a table counts, since costs can be too large for a byte. It is worth cost/per.
type unit struct{ cost, per int }

// moveUnit splits the cheapest move into as few parts as measure every move exactly, or else into four.
func moveUnit(costs []int) unit {
	u := unit{slices.Min(costs), 1}
	for u.per < 4 && slices.ContainsFunc(costs, func(cost int) bool { return cost*u.per%u.cost != 0 }) {
		u.per++
	}
	return u
}

// stepUnit is one tile's share of the push that is cheapest by the tile.
func stepUnit(costs []int) unit {
	u := unit{costs[0], 1}
	for i, cost := range costs {
		if cost*u.per < u.cost*(i+1) {
			u = unit{cost, i + 1}
		}
	}
	return u
}

// price rounds down, so that a table never overstates.
func (u unit) price(m *slidestate.Move) int { return min(m.Cost*u.per/u.cost, maxEntry) }

// worth rounds up, since true costs are whole.
func (u unit) worth(units int) int {
	if u.per == 1 {
		return units * u.cost
	}
	return (units*u.cost + u.per - 1) / u.per
}

// mergesPay reports whether one move is never dearer than two along the same line that have the same effect.
func mergesPay(costs []int) bool {
	for a := 1; a <= len(costs); a++ {
		for b := 1; b <= a; b++ {
			if both := costs[a-1] + costs[b-1]; a+b <= len(costs) && costs[a+b-1] > both || a > b && costs[a-b-1] > both {
				return false
			}
		}
	}
	return true
}
