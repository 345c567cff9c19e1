//go:build !amd64 || purego

package slidesearch

func locate(pass *batchPass, list []uint8) { locateInGo(pass, list) }
