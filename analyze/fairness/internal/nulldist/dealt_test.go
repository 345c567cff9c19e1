package nulldist

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
)

func pairs(_ int, held []int) (sum int) {
	for _, n := range held {
		sum += n * (n - 1) / 2
	}
	return sum
}

func bombs(copies []int) Score {
	return func(class int, held []int) int {
		if copies[class] > 1 && slices.Contains(held, copies[class]) {
			return 1
		}
		return 0
	}
}

var douDizhu = append(slices.Repeat([]int{4}, 13), 1, 1)

func TestDealtLawsAgainstEveryOrder(t *testing.T) {
	copies, classes := []int{3, 2, 2, 1}, []int{0, 0, 0, 1, 1, 2, 2, 3}
	for _, sizes := range [][]int{{3}, {2, 2, 2}, {3, 1, 3}, {2, 2, 2, 2}, {1, 1, 1, 1, 1}} {
		orders, tables := combin.Permutations(len(classes), len(classes)), map[[4][5]int]float64{}
		for _, order := range orders {
			var table [4][5]int
			for g, size := range sizes {
				for _, card := range order[:size] {
					table[classes[card]][g]++
				}
				order = order[size:]
			}
			tables[table] += 1 / float64(len(orders))
		}
		firstWeighs := func(class int, held []int) int { return class*held[0] + pairs(class, held) }
		for name, score := range map[string]Score{"pairs": pairs, "bombs": bombs(copies), "lopsided": firstWeighs} {
			want := make(Law, 40)
			for table, p := range tables {
				sum := 0
				for class := range copies {
					sum += score(class, table[class][:len(sizes)])
				}
				want[sum] += p
			}
			got := Deal{Copies: copies, Sizes: sizes, Symmetric: name != "lopsided"}.Law(score)
			if !slices.EqualFunc(append(got, make(Law, 40-len(got))...), want, func(a, b float64) bool { return near(a, b, 1e-9) }) {
				t.Errorf("%s in groups of %v: got %v, want %v", name, sizes, got, want)
			}
		}
		want := 0.0
		for _, p := range tables {
			want += p * p
		}
		if got := (Deal{Copies: copies, Sizes: sizes}).Collision(); !near(got, want, 1e-9) {
			t.Errorf("groups of %v collide with chance %v, want %v", sizes, got, want)
		}
	}
}

func TestKnownDealtLaws(t *testing.T) {
	mean, _ := Deal{Copies: douDizhu, Sizes: []int{17, 17, 17, 3}, Symmetric: true}.Law(bombs(douDizhu)).Moments()
	if want := 39 * 2380.0 / 316251; !near(mean, want, 1e-10) {
		t.Errorf("a deal of Dou Dizhu has %v bombs, want %v", mean, want)
	}
	common := Deal{Copies: slices.Repeat([]int{1}, 49), Sizes: []int{6, 6}, Separate: true}.Law(func(_ int, held []int) int { return slices.Min(held) })
	if !near(common[6], 1/13_983_816.0, 1e-9) || !near(common[3], 246_820/13_983_816.0, 1e-9) {
		t.Errorf("two draws of 6 from 49 share balls with chances %v", common)
	}
}

// The exact law of a total comes from adding one draw at a time.
func TestSumTailsAgainstExactOnes(t *testing.T) {
	playing := douDizhu[:13]
	laws := map[string]Law{
		"bombs":          Deal{Copies: douDizhu, Sizes: []int{17, 17, 17, 3}, Symmetric: true}.Law(bombs(douDizhu)),
		"quads in seven": Deal{Copies: playing, Sizes: []int{7}}.Law(bombs(playing)),
		"pairs in three": Deal{Copies: playing, Sizes: []int{3}}.Law(pairs),
		"pairs in five":  Deal{Copies: playing, Sizes: []int{5}}.Law(pairs),
		"points of one":  {36. / 52, 4. / 52, 4. / 52, 4. / 52, 4. / 52},
		"a coin":         {0.5, 0, 0.5},
		"lumps":          {0.979, 0.001, 0, 0, 0, 0, 0.02},
	}
	for name, law := range laws {
		exact := Law{1}
		for draws := 1; draws <= 600; draws++ {
			var next Law
			for value, p := range law {
				next = next.addShifted(exact, value, p)
			}
			exact = next
			if draws != 1 && draws != 5 && draws != 50 && draws != 600 {
				continue
			}
			least, most := math.Inf(1), 0.0
			for total, p := range exact {
				s := new(Sum)
				s.Add(law, []uint64{uint64(draws)})
				s.Total = float64(total)
				side := exact[total:]
				if s.Total < s.Mean {
					side = exact[:total+1]
				}
				tail := 0.0
				for _, q := range side {
					tail += q
				}
				if p > 1e-15 && tail < 0.1 {
					least, most = min(least, s.P()/2/tail), max(most, s.P()/2/tail)
				}
			}
			report := fmt.Sprintf("%s, %d draws: the tail is from %.2f to %.2f times the exact one", name, draws, least, most)
			if t.Log(report); least < 1-1e-9 || draws >= 50 && most > 12 && name != "lumps" {
				t.Error(report)
			}
		}
	}
}

func TestSumKeepsItsDigitsAtHugeCounts(t *testing.T) {
	s := new(Sum)
	s.Add(Law{0.5, 0.5}, []uint64{5e11 - 25e5, 5e11 + 25e5})
	if want := saddleCaution * 5.733e-7; !near(s.Z(), 5, 1e-9) || !near(s.P(), want, 1e-3) {
		t.Errorf("z is %v and p %v, want 5 and %v", s.Z(), s.P(), want)
	}
}

func TestSharingMomentsAgainstEveryOrder(t *testing.T) {
	const n = 7
	for _, groups := range [][n]int{{1, 1, 1, 2, 2, 0, 0}, {1, 1, 1, 2, 2, 2, 3}, {1, 1, 0, 0, 0, 0, 0}} {
		sizes := make([]int, 4)
		for _, g := range groups {
			sizes[g]++
		}
		s := Sharing{Cards: n}
		s.Add(sizes[1:], 1)
		cell := func(a, b int) float64 {
			partners := func(card int) float64 { return float64(min(groups[card], 1) * (sizes[groups[card]] - 1)) }
			if groups[a] == groups[b] && groups[a] > 0 {
				return s.Center(1, partners(a), partners(b), 2*s.Pairs)
			}
			return s.Center(0, partners(a), partners(b), 2*s.Pairs)
		}
		var second, third float64
		orders := combin.Permutations(n, n)
		for _, order := range orders {
			product := 0.0
			for b := range n {
				for a := range b {
					product += cell(a, b) * cell(order[a], order[b]) / s.Variance()
				}
			}
			second, third = second+product*product/float64(len(orders)), third+product*product*product/float64(len(orders))
		}
		if law := s.Law(); !near(second, law.DF, 1e-9) || !near(2*third, law.Skew, 1e-9) {
			t.Errorf("groups %v: the moments are %v and %v, but the law is %+v", groups, second, third, law)
		}
	}
}
