package store

import (
	"fmt"
	"os"
)

// A TempFile is in the system's temporary folder until it is closed. It loses its name at once where the system allows
// that, so that a kill leaves nothing behind.
type TempFile struct{ *os.File }

// NewTempFile returns an empty one.
func NewTempFile() (TempFile, error) {
	file, err := os.CreateTemp("", "puzzlemill-*")
	if err != nil {
		//nolint:errorlint // a missing temporary folder must not be taken for a missing file of the run
		return TempFile{}, fmt.Errorf("cannot make a scratch file (%v); set TMPDIR to a folder with room", err)
	}
	_ = os.Remove(file.Name())
	return TempFile{file}, nil
}

// Close removes the file.
func (f TempFile) Close() error {
	defer func() { _ = os.Remove(f.Name()) }()
	return f.File.Close()
}
