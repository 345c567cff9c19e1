package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets/internal/bucket"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A lock in a bucket is a lease: an object that is created with If-None-Match, and that its holder keeps rewriting
// with If-Match. One that has gone a whole term without a change belongs to a dead process, and is taken over with
// If-Match. The holder makes requests only in the first half of a term, and after that must renew first. No two
// machines' clocks are compared.
const (
	termVariable    = "PUZZLEMILL_LEASE"
	defaultTerm     = 15 * time.Second
	renewalsPerTerm = 5
	pollsPerTerm    = 30

	// releaseTimeout is short, for a lease that is left behind only makes the next run wait.
	releaseTimeout = 5 * time.Second

	// lastRenewalPolls is how long a renewal may still be on its way to the object after its sender has died.
	lastRenewalPolls = 4
)

// ErrLockLost says that a process was silent for so long that its lock is no longer its own.
var ErrLockLost = errors.New("another run took it over while this one was paused or cut off, so this one has stopped")

// A leaseRecord is the content of a lease's object.
type leaseRecord struct {
	Holder  string        `json:"holder"`
	Term    time.Duration `json:"term_ns"`
	Renewal int           `json:"renewal"` // makes each version's ETag differ
}

type lease struct {
	store *remote
	key   string
	term  time.Duration

	// turn is held during a renewal. It is a channel, since a fake clock stands still for those who wait on a mutex.
	turn    chan struct{}
	record  leaseRecord
	etag    string
	renewed time.Time // when the last successful request was sent
	lost    bool
}

func leaseTerm() (time.Duration, error) {
	text := os.Getenv(termVariable)
	if text == "" {
		return defaultTerm, nil
	}
	term, err := time.ParseDuration(text)
	if err != nil || term < time.Second {
		return 0, inputerr.Inputf("%s must be a time of 1s or more, such as 30s or 2m", termVariable)
	}
	return term, nil
}

func (r *remote) Lock(name string, events LockEvents) (unlock func(), err error) {
	term, err := leaseTerm()
	if err != nil {
		return nil, err
	}
	l := &lease{store: r, key: r.key(name), term: term, turn: make(chan struct{}, 1), record: leaseRecord{Holder: rand.Text(), Term: term}}
	if err := r.try("lock", ".", func() error { return l.acquire(events.Waiting) }); err != nil {
		return nil, err
	}
	if err := l.checkServer(); err != nil {
		return nil, err
	}
	r.leases.Store(l, nil)
	// A renewal under way gets time to finish. Cut short, it would go on at the server and hold up the release.
	requests, abandon := context.WithCancel(context.WithoutCancel(r.ctx))
	renewing, stop := context.WithCancel(requests)
	reportLoss := func(err error) {
		if errors.Is(err, ErrLockLost) && events.Lost != nil {
			events.Lost(err)
		}
	}
	var renewer sync.WaitGroup
	renewer.Go(func() {
		for sleep(renewing, term/renewalsPerTerm) == nil {
			reportLoss(l.renewIfOlder(requests, 0))
		}
	})
	return func() {
		r.leases.Delete(l)
		stop()
		defer abandon()
		defer time.AfterFunc(releaseTimeout, abandon).Stop()
		renewer.Wait()
		reportLoss(l.release(requests))
	}, nil
}

// checkLeases returns nil if nobody can take over any of the store's locks for half a term yet.
func (r *remote) checkLeases() (err error) {
	for held := range r.leases.Range {
		if err = held.(*lease).check(r.ctx); err != nil {
			break
		}
	}
	return err
}

func (l *lease) acquire(waiting func(time.Duration)) error {
	ctx := l.store.ctx
	abandoned, err := l.awaitVacancy(ctx, waiting)
	if err != nil {
		return err
	}
	// A server that keeps folders, as SeaweedFS does, would make one of the object.
	if l.store.bucket.HasContent(ctx, l.store.prefix) {
		return syscall.ENOTDIR
	}
	if err := l.write(ctx, abandoned); !errors.Is(err, bucket.ErrConflict) {
		return err
	}
	return ErrBusy
}

// checkServer makes writes to the lease that must be refused, since a server that took them would give the lease to a
// second process too. Each is retried on its own, for a server such as R2 allows one write a second to a key.
func (l *lease) checkServer() error {
	const noSuchETag = `"00000000000000000000000000000000"`
	for _, probe := range []struct{ header, old string }{{"If-None-Match", ""}, {"If-Match", noSuchETag}} {
		// A sound server takes the first kind if another process has taken the lease over and released it meanwhile.
		var err error
		for taken := 0; err == nil && taken < maxConflicts; taken++ {
			err = l.store.try("lock", ".", func() error { return l.put(l.store.ctx, probe.old) })
		}
		if errors.Is(err, bucket.ErrConflict) {
			continue
		}
		_ = l.release(l.store.ctx)
		return cmp.Or(err, inputerr.Inputf("cannot lock %s: the server ignores %s, so it cannot keep two runs apart; use one that has conditional writes",
			l.store.location, probe.header))
	}
	return nil
}

// awaitVacancy watches the object until it is gone or a term old, and returns the ETag to replace. If the object
// changes, its holder is alive, unless that is once and at the very start.
func (l *lease) awaitVacancy(ctx context.Context, waiting func(time.Duration)) (abandoned string, err error) {
	record, first, err := l.read(ctx)
	expiry, changed := time.Now().Add(record.Term-first.Age), false
	for poll, latest := 0, first; ; poll++ {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return "", nil
		case err != nil:
			return "", err
		case latest.ETag != first.ETag && !changed && poll <= lastRenewalPolls:
			first, expiry, changed = latest, time.Now().Add(record.Term), true
		case latest.ETag != first.ETag:
			return "", ErrBusy
		case record.Holder == l.record.Holder, !time.Now().Before(expiry):
			return first.ETag, nil
		}
		if waiting != nil && poll == 0 {
			waiting(time.Until(expiry))
		}
		if err := sleep(ctx, record.Term/pollsPerTerm); err != nil {
			return "", err
		}
		_, latest, err = l.read(ctx)
	}
}

func (l *lease) read(ctx context.Context) (leaseRecord, bucket.Object, error) {
	var content bytes.Buffer
	object, err := l.store.bucket.Get(ctx, l.key, &content)
	var record leaseRecord
	if json.Unmarshal(content.Bytes(), &record) != nil || record.Term <= 0 {
		record = leaseRecord{Term: l.term} // a damaged lease expires like any other
	}
	return record, object, err
}

func (l *lease) put(ctx context.Context, old string) error {
	l.record.Renewal++
	content, err := json.Marshal(l.record)
	if err != nil {
		return err
	}
	sent := time.Now()
	etag, err := l.store.bucket.Put(ctx, l.key, bytes.NewReader(content), old)
	if err == nil {
		l.etag, l.renewed = etag, sent
	}
	return err
}

// write is put, but returns ErrConflict only if another process has changed the object. A put also conflicts after a
// request whose answer was lost, and when the server is busy with a rival's.
func (l *lease) write(ctx context.Context, old string) error {
	for range maxConflicts {
		if err := l.put(ctx, old); !errors.Is(err, bucket.ErrConflict) {
			return err
		}
		record, object, err := l.read(ctx)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if record.Holder != l.record.Holder && object.ETag != old {
			return bucket.ErrConflict
		}
		old = object.ETag
	}
	return fmt.Errorf("the lease %w (the server answers every renewal with a conflict)", bucket.ErrUnavailable)
}

func (l *lease) check(ctx context.Context) error { return l.renewIfOlder(ctx, l.term/2) }

// renewIfOlder succeeds however late it is, so long as nobody has taken the lease in the meantime.
func (l *lease) renewIfOlder(ctx context.Context, limit time.Duration) (err error) {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	// The monotonic clock stands still while a machine sleeps, and the wall clock may be set back.
	age := max(time.Since(l.renewed), time.Since(l.renewed.Round(0)))
	if !l.lost && age >= limit {
		err = l.write(ctx, l.etag)
		l.lost = errors.Is(err, bucket.ErrConflict)
	}
	if l.lost {
		return fmt.Errorf("the lease on %s is lost: %w", l.store.location, ErrLockLost)
	}
	return err
}

// release removes the object. It renews first, since the last renewal's answer may have been lost with its new ETag,
// and since not every server honours If-Match on a removal.
func (l *lease) release(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, releaseTimeout)
	defer cancel()
	if err := l.store.retry(ctx, func() error { return l.renewIfOlder(ctx, 0) }); err != nil {
		return err
	}
	return l.store.retry(ctx, func() error {
		if err := l.check(ctx); err != nil {
			return err
		}
		return l.store.bucket.Delete(ctx, l.key, l.etag)
	})
}
