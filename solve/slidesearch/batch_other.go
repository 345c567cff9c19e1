//go:build !amd64 || purego

package slidesearch

func locateNarrow(pass *narrowPass, list []uint8) { locateNarrowInGo(pass, list) }

func filterWide(pass *widePass, list []uint8) (kept int) { return filterWideInGo(pass, list) }
