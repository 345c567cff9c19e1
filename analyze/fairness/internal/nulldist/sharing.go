package nulldist

import "math"

// Sharing describes a table of how often each two of n cards shared a group, summed over deals of any layouts.
//
// Take from such a table its mean and each card's own effect, so that every row adds up to 0. A fair deal spreads what
// is left evenly over n(n−3)/2 dimensions, so its sum of squares tends to a multiple of χ².
type Sharing struct {
	Cards float64
	Pairs float64 // in all the deals together
	// Of one deal's table so centred, summed over the deals: Σaᵢⱼ², Σaᵢⱼ³ and Σaᵢⱼaⱼₖaₖᵢ.
	squares, cubes, triangles float64
}

// Center returns what is left of a cell, given the sums of its two cards' rows and that of all rows.
func (s *Sharing) Center(cell, rowA, rowB, all float64) float64 {
	return cell - (rowA+rowB)/(s.Cards-2) + all/(s.Cards-1)/(s.Cards-2)
}

// Add takes so many deals to groups of these sizes.
func (s *Sharing) Add(sizes []int, deals float64) {
	// The table is level within blocks. Block 0 holds the cards that share with none.
	blocks, partners, all := []float64{s.Cards}, []float64{0}, 0.0
	for _, size := range sizes {
		if k := float64(size); k > 1 {
			blocks[0], all = blocks[0]-k, all+k*(k-1)
			blocks, partners = append(blocks, k), append(partners, k-1)
		}
	}
	s.Pairs += deals * all / 2
	rowSums := make([][]float64, len(blocks)) // of one card of a block, over each block
	for g, k := range blocks {
		rowSums[g] = make([]float64, len(blocks))
		for h, others := range blocks {
			a := s.Center(0, partners[g], partners[h], all)
			if g == h {
				a, others = a+min(partners[g], 1), others-1
				s.triangles -= deals * others * a * a * a // the eigenvalues −a within the block
			}
			rowSums[g][h] = others * a
			s.squares += deals * k * others * a * a
			s.cubes += deals * k * others * a * a * a
		}
	}
	for g := range blocks {
		for h := range blocks {
			for i := range blocks {
				s.triangles += deals * rowSums[g][h] * rowSums[h][i] * rowSums[i][g]
			}
		}
	}
}

// Variance returns the variance in each dimension, by which the sum of the squares of the pairs' cells is divided.
func (s *Sharing) Variance() float64 { return s.squares / (s.Cards * (s.Cards - 3)) }

// Law returns the law of that ratio. The third moment of the inner product of two tables has a term for each graph of
// three edges, and with rows that add up to 0 each is a sum of cubes and triangles.
func (s *Sharing) Law() ChiSquare {
	n, u, t, third := s.Cards, s.cubes, s.triangles, 0.0
	for _, graph := range []struct{ vertices, ways, sum float64 }{
		{2, 4, u}, {3, 24, -u}, {3, 8, t}, {4, 14, 2 * u}, {4, 24, u - t}, {5, 12, 2*t - 4*u}, {6, 1, 16*u - 8*t},
	} {
		if graph.vertices <= n {
			third += graph.ways * graph.sum * graph.sum * math.Exp(LogFactorial(n-graph.vertices)-LogFactorial(n))
		}
	}
	v := s.Variance()
	return ChiSquare{DF: n * (n - 3) / 2, Skew: 2 * third / (8 * v * v * v), Cells: n * (n - 1) / 2, Grain: 2 / v}
}
