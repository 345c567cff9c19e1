package stateset

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// Half a million states make dozens of pairs whose 32-bit hashes collide, so trusting the hash would fail here.
func TestSetAgreesWithAMap(t *testing.T) {
	var set Set
	for width, count := range map[int]int{0: 3, 1: 1000, 7: 5000, 8: 5000, 12: 500_000, 33: 5000} {
		if testing.Short() {
			count = min(count, 5000)
		}
		random := rand.NewChaCha8([32]byte{byte(width)})
		set.Reset(width)
		numbers := map[string]int{}
		state := make([]byte, width)
		for range count {
			_, _ = random.Read(state)
			want, known := numbers[string(state)]
			if !known {
				want = len(numbers)
				numbers[string(state)] = want
			}
			_, found := set.Find(state)
			got, added := set.Add(state)
			if found != known || added == known || got != want || !bytes.Equal(set.At(got), state) {
				t.Fatalf("%x: found %v, added %v as %d; want known %v as %d", state, found, added, got, known, want)
			}
		}
		for state, want := range numbers {
			if got, found := set.Find([]byte(state)); !found || got != want {
				t.Fatalf("Find(%x) = %d, %v; want %d", state, got, found, want)
			}
		}
	}
}
