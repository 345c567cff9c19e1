package levels

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
)

// An Exclusion is the levels that must not be made or chosen again. A nil one is empty. Its fields are exported for
// the checkpoint that takes it to a cluster's workers.
type Exclusion struct {
	IDs    [][16]byte // in order
	Record folder.Excluded
}

func compareIDs(a, b [16]byte) int { return bytes.Compare(a[:], b[:]) }

// Exclude reads the ids in ledgers, packs and run folders. Without any, it returns nil.
func Exclude(ctx context.Context, paths []string) (*Exclusion, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	e := new(Exclusion)
	for _, path := range paths {
		ids, err := appendIDs(ctx, e.IDs, path)
		if err != nil {
			return nil, err
		}
		e.Record.Sources = append(e.Record.Sources, folder.ExcludedSource{Name: filepath.Base(path), Count: len(ids) - len(e.IDs)})
		e.IDs = ids
	}
	slices.SortFunc(e.IDs, compareIDs)
	e.IDs = slices.Compact(e.IDs)
	sum := sha256.New()
	for i := range e.IDs {
		sum.Write(e.IDs[i][:])
	}
	e.Record.Exclusion = plan.Exclusion{Count: len(e.IDs), SHA256: hex.EncodeToString(sum.Sum(nil))}
	return e, nil
}

func appendIDs(ctx context.Context, ids [][16]byte, path string) ([][16]byte, error) {
	isRun, err := store.IsFolder(ctx, path)
	if err != nil {
		return nil, err
	}
	if !isRun {
		shipped, err := datasets.ReadLedger(path)
		return append(ids, shipped...), err
	}
	run, err := datasets.Open(path)
	if err != nil {
		return nil, err
	}
	for _, job := range run.Plan.Jobs {
		for id, err := range run.IDs(job.Name) {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// Len returns the number of levels excluded.
func (e *Exclusion) Len() int {
	if e == nil {
		return 0
	}
	return len(e.IDs)
}

// Has reports whether a level is excluded.
func (e *Exclusion) Has(id [16]byte) bool {
	if e == nil {
		return false
	}
	_, found := slices.BinarySearchFunc(e.IDs, id, compareIDs)
	return found
}

// Recorded returns what a run's manifest says of the exclusion, or nil if there is none.
func (e *Exclusion) Recorded() *folder.Excluded {
	if e == nil {
		return nil
	}
	return &e.Record
}
