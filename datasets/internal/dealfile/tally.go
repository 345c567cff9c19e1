package dealfile

// The layout is settled by counting over a sample, with these helpers.

import "slices"

// typical returns an item with the key that most have, and of the keys that tie the one that got there first.
// It returns the zero item if there are none.
func typical[T any, K comparable](items []T, key func(T) K) (best T) {
	counts, most := map[K]int{}, 0
	for _, item := range items {
		k := key(item)
		if counts[k]++; counts[k] > most {
			best, most = item, counts[k]
		}
	}
	return best
}

// commonest returns the key of the typical item.
func commonest[T any, K comparable](items []T, key func(T) K) K { return key(typical(items, key)) }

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

// mapped returns what a function gives for each item, or nil if there are none.
func mapped[T, U any](items []T, f func(T) U) []U {
	results := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		results = append(results, f(item))
	}
	return results
}

func sumOf(numbers []int) (sum int) {
	for _, n := range numbers {
		sum += n
	}
	return sum
}
