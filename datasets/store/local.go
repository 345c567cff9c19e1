package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
)

// local is the Store of a folder on a disk.
type local string

func (l local) path(name string) string { return Join(string(l), name) }

func (l local) makeFolder(dir string) error {
	err := os.MkdirAll(l.path(dir), 0o777)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", l.path(dir), pathErr.Err)
	}
	return err
}

// missing also covers a path that leads through a file.
func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (l local) Open(name string) (File, error) {
	file, err := os.Open(l.path(name))
	switch {
	case missing(err):
		return nil, fmt.Errorf("cannot read %s: %w", l.path(name), fs.ErrNotExist)
	case err != nil:
		return nil, err
	}
	return file, nil
}

func (l local) Create(name string) (Writer, error) {
	if err := l.makeFolder(path.Dir(name)); err != nil {
		return nil, err
	}
	return atomicfile.Create(l.path(name))
}

func (l local) WritePrivate(name string, data []byte) error {
	return atomicfile.WritePrivate(l.path(name), data)
}

// Update looks at the file again just before it replaces it, which is the nearest that a disk has to a conditional write.
func (l local) Update(name string, change func(old []byte) ([]byte, error)) error {
	for range maxConflicts {
		old, err := os.ReadFile(l.path(name))
		if err != nil && !missing(err) {
			return err
		}
		content, err := change(slices.Clone(old))
		if err != nil || content == nil {
			return err
		}
		if latest, _ := os.ReadFile(l.path(name)); bytes.Equal(latest, old) {
			return WriteBytes(l, name, content)
		}
	}
	return keepsChanging(l.path(name))
}

// Remove also removes the folders within the store that it leaves empty, since a bucket has no empty folders.
func (l local) Remove(names ...string) error {
	dirs := map[string]bool{}
	for _, name := range names {
		if err := os.Remove(l.path(name)); err != nil && !missing(err) {
			return err
		}
		dirs[path.Dir(name)] = true
	}
	delete(dirs, ".")
	for dir := range dirs {
		// os.Remove spares a folder with files in it, but not a link to one, as to levels on a larger disk.
		if info, err := os.Lstat(l.path(dir)); err == nil && info.IsDir() {
			_ = os.Remove(l.path(dir))
		}
	}
	return nil
}

func (l local) List(dir string) ([]string, error) {
	entries, err := os.ReadDir(l.path(dir))
	if err != nil && !missing(err) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, path.Join(dir, entry.Name()))
	}
	return names, nil
}

// Scratch uses the store's own disk, which is the one that the user has chosen for its room.
func (l local) Scratch(dir string) (*os.File, error) {
	if err := l.makeFolder(dir); err != nil {
		return nil, err
	}
	return os.CreateTemp(l.path(dir), "scratch-*"+atomicfile.DraftSuffix)
}

// Lock takes the operating system's lock on a file, which ends with the process however that ends.
func (l local) Lock(name string, _ LockEvents) (unlock func(), err error) {
	if err := l.makeFolder("."); err != nil {
		return nil, err
	}
	for {
		// NFS grants an exclusive lock only on a file that is open for writing.
		file := flock.New(l.path(name), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
		locked, err := file.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot lock %s: %w", l, err)
		}
		if !locked {
			return nil, ErrBusy
		}
		if !replaced(file) {
			return func() { removeAndUnlock(file) }, nil
		}
		_ = file.Unlock() // the last holder removed this file just as it was opened
	}
}

// replaced reports whether a lock's file is known to have lost its name.
func replaced(file *flock.Flock) bool {
	held, heldErr := file.Stat()
	named, err := os.Stat(file.Path())
	return heldErr == nil && (err != nil || !os.SameFile(held, named))
}

func removeAndUnlock(file *flock.Flock) {
	err := os.Remove(file.Path())
	_ = file.Unlock()
	if err != nil {
		_ = os.Remove(file.Path()) // Windows removes only a file that nobody has open
	}
}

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
