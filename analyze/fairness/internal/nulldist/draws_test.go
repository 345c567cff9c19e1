package nulldist

import (
	"math"
	"math/bits"
	"testing"
)

func sameLaw(got, want Law) bool {
	for value := range max(len(got), len(want)) {
		if math.Abs(append(got, make(Law, len(want))...)[value]-append(want, make(Law, len(got))...)[value]) > 1e-12 {
			return false
		}
	}
	return true
}

func TestNeighborsAgreeWithEveryArrangement(t *testing.T) {
	const size = 9
	for copies := 1; copies < size; copies++ {
		for shown := 2; shown <= size; shown++ {
			want := make(Law, size)
			for places := range uint(1 << size) {
				if seen := places & (1<<shown - 1); bits.OnesCount(places) == copies {
					want[bits.OnesCount(seen&(seen>>1))] += math.Exp(-logChoose(size, float64(copies)))
				}
			}
			if got := Neighbors(size, shown, copies); !sameLaw(got, want) {
				t.Errorf("%d copies, %d shown: got %v, want %v", copies, shown, got, want)
			}
		}
	}
}

func TestPairsAlikeAgreeWithEveryThrow(t *testing.T) {
	const draws = 5
	rates, want := []float64{0.1, 0.2, 0.3, 0.4}, make(Law, draws*draws)
	for throw := range 1 << (2 * draws) {
		chance, pairs, seen := 1.0, 0, [4]int{}
		for i := range draws {
			outcome := throw >> (2 * i) & 3
			chance, pairs = chance*rates[outcome], pairs+seen[outcome]
			seen[outcome]++
		}
		want[pairs] += chance
	}
	if got := PairsAlike(rates, draws); !sameLaw(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestIntervalsCoverRareRates(t *testing.T) {
	const trials = 2000
	for _, rate := range []float64{0.0005, 0.006, 0.05, 0.5} {
		covered := 0.0
		for hits := 0.0; hits <= trials; hits++ {
			if low, high := Interval(hits, trials); low <= rate && rate <= high {
				covered += math.Exp(logChoose(trials, hits) + hits*math.Log(rate) + (trials-hits)*math.Log1p(-rate))
			}
		}
		if covered < Confidence-0.001 {
			t.Errorf("a rate of %v is covered with a chance of only %v", rate, covered)
		}
	}
}
