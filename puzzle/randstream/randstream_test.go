package randstream

import "testing"

func TestEveryPartOfAStreamsNameMatters(t *testing.T) {
	seen := map[uint64]bool{}
	for _, words := range [][]string{{"ab", "c"}, {"a", "bc"}, {"abc"}, {"abc", ""}} {
		s := New(words...)
		for _, at := range [][2]int{{0, 0}, {0, 1}, {1, 0}, {1 << 30, 0}} {
			s.Start(int64(at[0]), at[1])
			first := s.Uint64()
			s.Start(int64(at[0]), at[1])
			if seen[first] || s.Uint64() != first {
				t.Errorf("%q at %v repeats another stream, or not itself", words, at)
			}
			seen[first] = true
		}
	}
}

// Multiplying without rejecting would give a multiple of three 37.5% of the time under this bound.
func TestBelowHasNoBias(t *testing.T) {
	const draws = 30_000
	s, counts := New("bias"), [3]int{}
	for range draws {
		counts[s.Below(3<<61)%3]++
	}
	for _, count := range counts {
		if count < draws/3-330 || count > draws/3+330 {
			t.Fatalf("the remainders came %v times", counts)
		}
	}
}
