//go:build !purego

package slidesearch

import "golang.org/x/sys/cpu"

func locateNarrow(pass *narrowPass, list []uint8) {
	if cpu.X86.HasBMI2 {
		locateNarrowInAssembly(pass, list)
	} else {
		locateNarrowInGo(pass, list)
	}
}

// locateNarrowInAssembly is locateNarrowInGo in half the instructions. It can also prefetch, so the memory works while it does.
//
//go:noescape
func locateNarrowInAssembly(pass *narrowPass, list []uint8)

func filterWide(pass *widePass, list []uint8) (kept int) {
	if cpu.X86.HasBMI2 && cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT {
		return filterWideInAssembly(pass, list)
	}
	return filterWideInGo(pass, list)
}

// filterWideInAssembly is filterWideInGo with prefetches. It takes the sizes of a wideNode, a wideSlide and a
// patterndb.SetZones to be 32, 16 and 32 bytes.
//
//go:noescape
func filterWideInAssembly(pass *widePass, list []uint8) (kept int)
