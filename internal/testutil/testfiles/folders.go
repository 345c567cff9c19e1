package testfiles

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"

	"github.com/google/go-cmp/cmp"
)

// Differences describes how two folders differ in the names or the bytes of what they hold, or returns "".
func Differences(want, got string) string {
	wanted, err := hashes(want)
	if err != nil {
		return err.Error()
	}
	found, err := hashes(got)
	if err != nil {
		return err.Error()
	}
	return cmp.Diff(wanted, found)
}

func hashes(dir string) (map[string]string, error) {
	sums, files := map[string]string{}, os.DirFS(dir)
	return sums, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			sums[name] = "a folder"
			return err
		}
		data, err := fs.ReadFile(files, name)
		sums[name] = fmt.Sprintf("%.12s", fmt.Sprintf("%x", sha256.Sum256(data)))
		return err
	})
}
