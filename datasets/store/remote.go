package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/puzzlemill/puzzlemill/datasets/internal/bucket"
)

const (
	// outagePatience is how long a request is tried again, which is enough for a server to restart.
	outagePatience = time.Minute

	// firstPatience holds until the server has answered once, so that a wrong address is reported soon.
	firstPatience = 2 * time.Second

	removalsAtOnce = 16
)

// remote is the Store of a prefix in a bucket. Each file passes through a TempFile, so memory does not grow with
// its size and a request can be repeated.
type remote struct {
	ctx      context.Context
	bucket   *bucket.Bucket
	location string
	prefix   string
	leases   sync.Map // the *lease of each lock that it holds, as keys
}

func newRemote(ctx context.Context, location string) (*remote, error) {
	name, prefix, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	b, err := bucket.Connect(ctx, name)
	if err != nil {
		return nil, err
	}
	return &remote{ctx: ctx, bucket: b, location: location, prefix: prefix}, nil
}

func (r *remote) key(name string) string { return path.Join("/", r.prefix, name)[1:] }

// try is retry, but no attempt starts without every lease. The verb and the file's name are for the error.
func (r *remote) try(verb, name string, request func() error) error {
	err := r.retry(r.ctx, func() error {
		if err := r.checkLeases(); err != nil {
			return err
		}
		return request()
	})
	if err == nil || errors.Is(err, ErrLockLost) {
		return err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, r.describe(name), err)
}

// retry makes a request until it succeeds, fails for good, or patience runs out.
func (r *remote) retry(ctx context.Context, request func() error) error {
	failingSince, failed := time.Now(), false
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		err := request()
		if !errors.Is(err, bucket.ErrUnavailable) {
			return err
		}
		patience, advice := firstPatience, "check AWS_ENDPOINT_URL and the network"
		if r.bucket.Reached() {
			patience, advice = outagePatience, "run the same command again later"
			if !failed {
				failingSince, failed = time.Now(), true // a long transfer may have gone well until now
			}
		}
		if time.Since(failingSince) > patience {
			return fmt.Errorf("%w; %s", err, advice)
		}
		if err := sleep(ctx, pause/2+rand.N(pause/2)); err != nil {
			return err
		}
	}
}

func (r *remote) describe(name string) string {
	if name == "." {
		return r.location
	}
	return Join(r.location, name)
}

func (r *remote) Open(name string) (File, error) {
	var file TempFile
	err := r.try("read", name, func() (err error) {
		if file, err = NewTempFile(); err != nil {
			return err
		}
		if _, err = r.bucket.Get(r.ctx, r.key(name), io.NewOffsetWriter(file, 0)); err != nil {
			_ = file.Close()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (r *remote) Create(name string) (Writer, error) {
	file, err := NewTempFile()
	if err != nil {
		return nil, err
	}
	return &upload{to: r, name: name, file: file}, nil
}

func (r *remote) WritePrivate(name string, data []byte) error { return WriteBytes(r, name, data) }

func (r *remote) Update(name string, change func(old []byte) ([]byte, error)) error {
	for range maxConflicts {
		var old bytes.Buffer
		var version bucket.Object
		err := r.try("read", name, func() (err error) {
			old.Reset()
			version, err = r.bucket.Get(r.ctx, r.key(name), &old)
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		content, err := change(old.Bytes())
		if err != nil || content == nil {
			return err
		}
		err = r.try("write", name, func() error {
			_, err := r.bucket.Put(r.ctx, r.key(name), bytes.NewReader(content), version.ETag)
			return err
		})
		if !errors.Is(err, bucket.ErrConflict) {
			return err
		}
	}
	return keepsChanging(r.describe(name))
}

func (r *remote) Remove(names ...string) error {
	group, ctx := errgroup.WithContext(r.ctx)
	group.SetLimit(removalsAtOnce)
	for _, name := range names {
		group.Go(func() error {
			return r.try("remove", name, func() error { return r.bucket.Delete(ctx, r.key(name), "") })
		})
	}
	return group.Wait()
}

func (r *remote) List(dir string) (names []string, err error) {
	prefix := r.key(dir)
	if prefix != "" {
		prefix += "/"
	}
	err = r.try("list", dir, func() (err error) {
		names, err = r.bucket.List(r.ctx, prefix)
		return err
	})
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	slices.Sort(names)
	return names, err
}

func (r *remote) Scratch(string) (*os.File, error) {
	file, err := NewTempFile()
	return file.File, err
}

// An upload is a file on its way to a bucket.
type upload struct {
	to   *remote
	name string
	file TempFile
	size int64
}

func (u *upload) Write(p []byte) (int, error) {
	u.size += int64(len(p))
	if u.size > bucket.MaxObject {
		return 0, fmt.Errorf("cannot write %s: an object may have at most 5 GiB; lower part_rows, or write to a local disk", u.to.describe(u.name))
	}
	n, err := u.file.Write(p)
	if err != nil {
		err = fmt.Errorf("cannot write %s: %w; make room there, or set TMPDIR", u.to.describe(u.name), err)
	}
	return n, err
}

// Commit replaces only an object that it saw before it last checked its leases. So a process that is paused between
// that check and its request cannot overwrite the work of one that has taken over.
func (u *upload) Commit() error {
	r, key, old := u.to, u.to.key(u.name), ""
	return r.try("write", u.name, func() error {
		for range maxConflicts {
			_, err := r.bucket.Put(r.ctx, key, io.NewSectionReader(u.file, 0, u.size), old)
			if !errors.Is(err, bucket.ErrConflict) {
				return err
			}
			if old, err = r.bucket.ETag(r.ctx, key); err != nil {
				return err
			}
			if err := r.checkLeases(); err != nil {
				return err
			}
		}
		return bucket.ErrConflict
	})
}

func (u *upload) Discard() { _ = u.file.Close() }
