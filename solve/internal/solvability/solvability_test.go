package solvability

import (
	"math/rand/v2"
	"slices"
	"testing"
)

type small [12]int

// reach lists an orbit by search.
func reach(neighbors [][]int, goal small) map[small]bool {
	reached := map[small]bool{goal: true}
	for queue := []small{goal}; len(queue) > 0; queue = queue[1:] {
		for to, list := range neighbors {
			for _, from := range list {
				if next := queue[0]; next[to] == 0 {
					next[to], next[from] = next[from], 0
					if !reached[next] {
						reached[next], queue = true, append(queue, next)
					}
				}
			}
		}
	}
	return reached
}

// agree checks that an orbit has the size that search finds and holds all that search finds, and tries its edge: the
// boards one swap away from a member.
func agree(t *testing.T, neighbors [][]int, goal small, random *rand.Rand) {
	t.Helper()
	n := len(neighbors)
	orbit, reached := NewGraph(neighbors).Orbit(goal[:n]), reach(neighbors, goal)
	if size := orbit.Size(); size.Int64() != int64(len(reached)) {
		t.Fatalf("graph %v, goal %v: size %v, but search finds %d", neighbors, goal[:n], size, len(reached))
	}
	a, b := random.IntN(n), random.IntN(n)
	for member := range reached {
		swapped := member
		swapped[a], swapped[b] = swapped[b], swapped[a]
		for _, board := range []small{member, swapped} {
			if got := orbit.Contains(board[:n]); got != reached[board] {
				t.Fatalf("graph %v, goal %v: Contains(%v) = %t", neighbors, goal[:n], board[:n], got)
			}
		}
	}
}

func graphOf(n int, edges ...[2]int) [][]int {
	neighbors := make([][]int, n)
	for _, edge := range edges {
		if a, b := edge[0], edge[1]; a != b && !slices.Contains(neighbors[a], b) {
			neighbors[a], neighbors[b] = append(neighbors[a], b), append(neighbors[b], a)
		}
	}
	return neighbors
}

// randomGoal has tiles of so many kinds.
func randomGoal(random *rand.Rand, n, blanks, kinds int) (goal small) {
	for i, cell := range random.Perm(n)[blanks:] {
		goal[cell] = 1 + i%kinds
	}
	return goal
}

func TestEveryGraphOfFiveCells(t *testing.T) {
	const n = 5
	random := rand.New(rand.NewPCG(1, 1))
	for mask := range 1 << (n * (n - 1) / 2) {
		var edges [][2]int
		for a := range n {
			for b := range a {
				if mask>>(a*(a-1)/2+b)&1 != 0 {
					edges = append(edges, [2]int{a, b})
				}
			}
		}
		for blanks := 1; blanks < n-1; blanks++ {
			agree(t, graphOf(n, edges...), randomGoal(random, n, blanks, n), random)
		}
	}
}

// Sparse graphs have the corridors, dead ends and cut cells that make the theory hard. Larger ones get few kinds of
// tile, to keep the search small.
func TestSparseGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	rounds := 1500
	if testing.Short() {
		rounds = 60
	}
	for range rounds {
		n := 6 + random.IntN(6)
		var edges [][2]int
		for cell := 1; cell < n; cell++ {
			edges = append(edges, [2]int{cell, max(0, cell-1-random.IntN(2)*random.IntN(4))})
		}
		for range random.IntN(4) {
			edges = append(edges, [2]int{random.IntN(n), random.IntN(n)})
		}
		neighbors, blanks := graphOf(n, edges...), 1+random.IntN(5)
		for kinds := n; kinds > 1; kinds-- {
			if goal := randomGoal(random, n, blanks, kinds); NewGraph(neighbors).Orbit(goal[:n]).Size().Int64() <= 3000 {
				agree(t, neighbors, goal, random)
				break
			}
		}
	}
}

func TestWilsonsException(t *testing.T) {
	theta := graphOf(7, [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}, {6, 0}, {6, 3}}...)
	if size := NewGraph(theta).Orbit([]int{1, 2, 3, 4, 5, 6, 0}).Size(); size.Int64() != 7*120 {
		t.Errorf("the orbit has %v boards, want 7 for each of the 120 elements of PGL(2,5)", size)
	}
	random := rand.New(rand.NewPCG(3, 3))
	for kinds := 1; kinds <= 6; kinds++ {
		agree(t, theta, randomGoal(random, 7, 1, kinds), random)
		agree(t, theta, randomGoal(random, 7, 2, kinds), random)
	}
}
