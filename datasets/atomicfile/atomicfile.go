// Package atomicfile writes files that appear whole or not at all, whenever the process or the machine stops.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// DraftSuffix ends the name of an unfinished File.
const DraftSuffix = ".puzzlemill-draft"

// The permissions of a new file, before the umask.
const public, private = 0o666, 0o600

// IsDraft reports whether a file's name is that of an unfinished File, which a killed process leaves behind.
func IsDraft(name string) bool { return strings.HasSuffix(name, DraftSuffix) }

// A File is written under a hidden name beside its own, and renamed by Commit.
type File struct {
	path  string
	draft *os.File
	out   *bufio.Writer
}

// Create starts a file. The caller must call Discard, also after Commit.
func Create(path string) (*File, error) { return create(path, public) }

// create gives the file the permissions of the one that it replaces, unless it is private.
func create(path string, perm fs.FileMode) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // replace what a link points to, not the link
	}
	f := &File{path: path}
	dir, name := filepath.Split(path)
	draft, err := os.OpenFile(dir+"."+name+"."+rand.Text()[:8]+DraftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, f.explain(err)
	}
	if old, err := os.Stat(path); err == nil && perm != private {
		_ = draft.Chmod(old.Mode().Perm()) // a courtesy that not every file system allows
	}
	f.draft, f.out = draft, bufio.NewWriterSize(draft, 64<<10)
	return f, nil
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.out.Write(p)
	return n, f.explain(err)
}

// Commit puts the file on the disk and then in its place.
func (f *File) Commit() error {
	for _, step := range []func() error{f.out.Flush, f.draft.Sync, f.draft.Close} {
		if err := step(); err != nil {
			return f.explain(err)
		}
	}
	if err := os.Rename(f.draft.Name(), f.path); err != nil {
		return f.explain(err)
	}
	// Syncing the folder keeps files in their order of appearance through a power cut. Windows has no such call.
	if dir, err := os.Open(filepath.Dir(f.path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// Discard removes what was written, unless it was committed.
func (f *File) Discard() {
	_, _ = f.draft.Close(), os.Remove(f.draft.Name())
}

// explain names the file that the user knows, not its draft.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}

// Write makes a whole file of what write writes. A pipe or a device is written to instead, never replaced.
func Write(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return (&File{path: path}).explain(err)
		}
		return errors.Join(write(stream), stream.Close())
	}
	return writeWhole(path, public, write)
}

// WritePrivate makes a whole file that nobody but its owner can read, even while it is a draft.
func WritePrivate(path string, data []byte) error {
	return writeWhole(path, private, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func writeWhole(path string, perm fs.FileMode, write func(io.Writer) error) error {
	f, err := create(path, perm)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}
