//go:build !linux || purego

package hugepage

const available = false

func advise([]byte) {}
