//go:build !purego

package slidesearch

import "golang.org/x/sys/cpu"

func locate(pass *batchPass, list []uint8) {
	if cpu.X86.HasBMI2 {
		locateInAssembly(pass, list)
	} else {
		locateInGo(pass, list)
	}
}

// locateInAssembly is locateInGo in half the instructions. It can also prefetch, so the memory works while it does.
//
//go:noescape
func locateInAssembly(pass *batchPass, list []uint8)
