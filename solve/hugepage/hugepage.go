// Package hugepage allocates large tables. Look-ups land anywhere in them, and with ordinary pages nearly every one
// would miss the processor's TLB as well as its cache.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package hugepage

import "unsafe"

const pageBytes = 2 << 20

// Make is make, but asks for huge pages where the system has them and the build tag purego is not set.
// T must hold no pointers, and its size must be a power of two.
func Make[T any](length int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	page := pageBytes / size
	if !available || length < page {
		return make([]T, length)
	}
	whole := (length + page - 1) / page * page
	room := make([]T, whole+page)
	room = room[int(-uintptr(unsafe.Pointer(&room[0]))%pageBytes)/size:]
	advise(unsafe.Slice((*byte)(unsafe.Pointer(&room[0])), whole*size))
	return room[:length]
}
