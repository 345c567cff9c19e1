// Package solve finds shortest solutions, and says how much it has proved.
//
// [NewGeneral] searches any puzzle by its rules alone, and [BFS] any [Space] of packed states, within [Bounds]. The
// tuned searches are tested against that one, and it against a naive search from one end.
//
// [NewSlide] and [NewWater] return solvers for sliding tiles and water sort that prove the same lengths far faster, and
// that still give a solution and a lower bound where a level is too big to prove. [Explore] counts a sliding puzzle's
// states by their distance from the goal.
//
// A [Result] is [Optimal] or [Unsolvable] only with proof: hitting a bound proves neither, and no visited set trusts
// a hash alone.
package solve
