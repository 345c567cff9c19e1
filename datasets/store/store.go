// Package store keeps files on the local disk or in an S3 bucket, behind one interface. A location is a local path or
// s3://bucket/prefix, and nothing outside this package asks which. Use this package's functions on a location, never
// those of os or filepath.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// A Store is a folder of files, and is safe for concurrent use. Names are relative to it, with forward slashes.
type Store interface {
	// Open returns a file to read. The error of a missing one matches fs.ErrNotExist.
	Open(name string) (File, error)

	// Create starts a file, which appears whole when it is committed, and until then not at all.
	Create(name string) (Writer, error)

	// WritePrivate makes a whole file that only its owner may read. In a bucket, the bucket's policy decides that.
	WritePrivate(name string, data []byte) error

	// Update replaces a small file with what change makes of it. A missing file is empty, and if change returns nil,
	// nothing is written. It writes only over the version that it read, so change may be called again with a later one.
	Update(name string, change func(old []byte) ([]byte, error)) error

	// Remove removes those of the files that are there.
	Remove(names ...string) error

	// List returns the names within one folder, such as "." or "levels", in order. A missing folder is empty.
	List(dir string) ([]string, error)

	// Scratch creates a file on the local disk, for the caller to close and remove. What a killed process leaves, if
	// anything, is in the folder dir and passes atomicfile.IsDraft.
	Scratch(dir string) (*os.File, error)

	// Lock takes the lock of that name, or returns ErrBusy if a live process holds it. Once a lock is lost, all the
	// store's calls fail with ErrLockLost.
	Lock(name string, events LockEvents) (unlock func(), err error)
}

// LockEvents are called for a lock that does not end with its process, unless they are nil.
type LockEvents struct {
	Waiting func(time.Duration) // the lock is held, and will be free after this long if its holder is dead
	Lost    func(error)         // another process has taken the lock over; unlock checks this a last time
}

// A File is open for reading.
type File interface {
	io.ReadCloser
	io.ReaderAt
}

// A Writer is an unfinished file. Its user must call Discard, also after Commit.
type Writer interface {
	io.Writer
	Commit() error
	Discard()
}

// ErrBusy says that a live process holds a lock.
var ErrBusy = errors.New("another process holds the lock")

// maxConflicts is how often a write is tried while others get in first.
const maxConflicts = 8

func keepsChanging(file string) error {
	return fmt.Errorf("cannot write %s: another program keeps changing it; run the same command again", file)
}

// At returns the store of a folder, which need not exist yet. Its calls stop waiting for a server when ctx ends.
func At(ctx context.Context, dir string) (Store, error) {
	if !isURL(dir) {
		return local(dir), nil
	}
	r, err := newRemote(ctx, dir)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// InTurn waits for a lock, and holds it during some work, which must be safe to repeat. A server that many ask at once
// can be slow enough for the lock to pass to the next in line. Work that fails then is done again in a later turn.
func InTurn(ctx context.Context, s Store, name string, work func() error) error {
	for {
		var lost atomic.Bool
		unlock, err := s.Lock(name, LockEvents{Lost: func(error) { lost.Store(true) }})
		if err == nil {
			err = func() error {
				defer unlock()
				return work()
			}()
		}
		if err == nil || !errors.Is(err, ErrBusy) && !lost.Load() {
			return err
		}
		if err := sleep(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
}

// Read returns the whole of a file.
func Read(s Store, name string) ([]byte, error) {
	file, err := s.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

// Write makes a whole file of what write writes.
func Write(s Store, name string, write func(io.Writer) error) error {
	file, err := s.Create(name)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := write(file); err != nil {
		return err
	}
	return file.Commit()
}

// WriteBytes makes a whole file of some pieces, end to end.
func WriteBytes(s Store, name string, pieces ...[]byte) error {
	return Write(s, name, func(w io.Writer) error {
		for _, piece := range pieces {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	})
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
