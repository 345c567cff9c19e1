package dealfile

// The layout is settled by counting over a sample, with these helpers.

import "slices"

// commonest returns the key that most items have, and of those that tie the one that got there first.
func commonest[T any, K comparable](items []T, key func(T) K) K {
	var best K
	counts, most := map[K]int{}, 0
	for _, item := range items {
		k := key(item)
		if counts[k]++; counts[k] > most {
			best, most = k, counts[k]
		}
	}
	return best
}

// share returns the part of the items that a test holds for.
func share[T any](items []T, holds func(T) bool) float64 {
	count := 0
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return float64(count) / float64(max(1, len(items)))
}

// those returns the items that a test holds for, in a new slice.
func those[T any](items []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !holds(item) })
}

// countsOf returns how often each different item comes.
func countsOf[T comparable](items []T) map[T]int {
	counts := map[T]int{}
	for _, item := range items {
		counts[item]++
	}
	return counts
}
