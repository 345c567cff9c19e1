//go:build !purego

package hugepage

import "golang.org/x/sys/unix"

const available = true

// advise may fail: the memory works either way.
func advise(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
