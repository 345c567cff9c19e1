package pipeline

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/reports"
)

// ParseShard reads "I/N".
func ParseShard(text string) (*folder.Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseUint(first, 10, 31)
	of, ofErr := strconv.ParseUint(second, 10, 31)
	if indexErr != nil || ofErr != nil || index >= of {
		return nil, inputerr.Inputf("it must be I/N with I from 0 to N-1, such as 0/4 for the first of four")
	}
	return &folder.Shard{Index: int(index), Of: int(of)}, nil
}

const shardPrefix = "shard-"

// A shardRecord says that a folder holds all of a shard's parts.
type shardRecord struct {
	Shard    folder.Shard
	Excluded *folder.Excluded
}

// RunShard makes one shard's parts, for Merge to gather, and returns how many they are.
func RunShard(ctx context.Context, p *plan.Plan, shard folder.Shard, options Options) (parts int, err error) {
	if p.SeedDrawn {
		return 0, inputerr.Inputf("each shard would draw a secret seed of its own; give them all one seed of 32 random characters or more")
	}
	for range shard.Parts(p) {
		parts++
	}
	r := &Runner{Options: options, newJobRunner: generated}
	_, err = r.inFolder(ctx, p, &shard, func(ctx context.Context) (*reports.Report, error) { return nil, r.makeShard(ctx, shard) })
	return parts, err
}

func (r *Runner) makeShard(ctx context.Context, shard folder.Shard) error {
	if manifest, _, err := r.Draft.Finished(); err != nil {
		return err
	} else if manifest != nil {
		return inputerr.Inputf("%s holds the whole of this run already; name another folder for the shard with -o", r.Dir)
	}
	if err := r.makeSome(ctx, shard.Parts(r.Draft.Plan)); err != nil {
		return err
	}
	// A folder may hold several shards, but of one division only: the latest.
	division := fmt.Sprintf("-of-%d", shard.Of)
	names, err := r.Draft.Checkpoints(shardPrefix)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !strings.HasSuffix(name, division) {
			if err := r.Draft.RemoveCheckpoint(name); err != nil {
				return err
			}
		}
	}
	return r.Draft.WriteCheckpoint(shardPrefix+strconv.Itoa(shard.Index)+division, shardRecord{shard, r.Exclude.Recorded()})
}
