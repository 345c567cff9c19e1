package watersearch

import (
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/internal/waterstate"
)

// hopeless reports whether counting alone shows that a level has no solution.
func hopeless(table *waterstate.Table, b water.Board) bool {
	for i, kind := range table.Start {
		tube := &table.Tubes[kind]
		if tube.In && tube.Runs > 0 && !tube.Pure || !tube.Done && staysShut(table, &b[table.Places[i]]) {
			return true
		}
	}
	// Check has not counted the tubes under the uniform finish, and under the full one it has counted spare tubes too.
	capacity, needed := int(table.Tubes[0].Capacity), 0
	oneSize := int(table.Stock[capacity]) == len(table.Start)
	for color, units := range table.Units {
		if table.Full && oneSize && units%capacity != 0 {
			return true
		}
		needed += table.Fewest(color)
	}
	return needed > len(table.Start)
}

// staysShut reports whether the units outside a tube are too few to open its locks.
func staysShut(table *waterstate.Table, tube *water.Tube) bool {
	if !tube.Shut() {
		return false
	}
	total := 0
	for color, units := range table.Units {
		inside := strings.Count(tube.Units, string(rune('A'+color)))
		complete := (units - inside) / table.Largest
		if inside == 0 && units > 0 {
			complete = max(complete, 1) // in a smaller tube that holds all of it
		}
		if complete == 0 && tube.LockColors>>color&1 != 0 {
			return true
		}
		total += complete
	}
	return total < tube.LockCount
}
