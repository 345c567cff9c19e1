package folder

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// lockFile is the lock of a process that has the whole folder, and starts the name of every other lock.
const lockFile = ".puzzlemill-lock"

// lock takes the folder, and calls prepare while nothing else can be changing its plan. Each process takes its own
// lock first and then makes sure that every other is free, so of two that start together at least one sees the other.
// Shards with the same plan and the same N may share the folder, since they write different files. They call prepare
// one at a time, and alone says whether any other shard is at work.
func (d *Draft) lock(ctx context.Context, o Options, prepare func(alone bool) error) error {
	own, siblings := lockFile, ""
	if o.Shard != nil {
		siblings = fmt.Sprintf("%s-%.8s-%d-", lockFile, d.PlanSHA256, o.Shard.Of)
		own = siblings + strconv.Itoa(o.Shard.Index)
	}
	var err error
	if d.unlock, err = d.takeLock(own, o.LockEvents); err != nil {
		return err
	}
	turn := siblings + "turn"
	enter := func() error {
		names, err := d.Store.List(".")
		if err != nil {
			return err
		}
		alone := true
		for _, name := range names {
			switch {
			case !strings.HasPrefix(name, lockFile), name == own, name == turn:
			case o.Shard != nil && strings.HasPrefix(name, siblings):
				alone = false
			default:
				unlock, err := d.takeLock(name, o.LockEvents)
				if err != nil {
					return err
				}
				unlock()
			}
		}
		return prepare(alone)
	}
	if o.Shard == nil {
		return enter()
	}
	return store.InTurn(ctx, d.Store, turn, enter)
}

func (d *Draft) takeLock(name string, events store.LockEvents) (unlock func(), err error) {
	unlock, err = d.Store.Lock(name, events)
	switch {
	case errors.Is(err, store.ErrBusy):
		return nil, fmt.Errorf("%s is busy: another run is writing there; wait for it, or name another folder with -o", d.Dir)
	case errors.Is(err, syscall.ENOTDIR):
		return nil, inputerr.Inputf("%s is a file, or lies under one; name a folder with -o", d.Dir)
	}
	return unlock, err
}
