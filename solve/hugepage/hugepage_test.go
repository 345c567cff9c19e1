package hugepage

import (
	"slices"
	"testing"
)

func TestMakeGivesZeroedMemory(t *testing.T) {
	for _, length := range []int{1, pageBytes / 8, pageBytes/8 + 1} {
		if words := Make[uint64](length); len(words) != length || slices.Max(words) != 0 {
			t.Errorf("asked for %d zero words, and got %d", length, len(words))
		}
	}
}
