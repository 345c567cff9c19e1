package pipeline

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
	"github.com/puzzlemill/puzzlemill/reports"
)

// A Shard is one of Of equal shares of a plan's parts, which are dealt round from shard 0.
type Shard struct{ Index, Of int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// ParseShard reads "I/N".
func ParseShard(text string) (*Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseUint(first, 10, 31)
	of, ofErr := strconv.ParseUint(second, 10, 31)
	if indexErr != nil || ofErr != nil || index >= of {
		return nil, inputerr.Inputf("it must be I/N with I from 0 to N-1, such as 0/4 for the first of four")
	}
	return &Shard{int(index), int(of)}, nil
}

func (s Shard) parts(p *plan.Plan) iter.Seq[folder.Part] {
	return func(yield func(folder.Part) bool) {
		turn := 0
		for part := range folder.Parts(p.Jobs...) {
			if turn == s.Index && !yield(part) {
				return
			}
			turn = (turn + 1) % s.Of
		}
	}
}

const shardPrefix = "shard-"

// A shardRecord says that a folder holds all of a shard's parts.
type shardRecord struct {
	Shard    Shard
	Excluded *folder.Excluded
}

// RunShard makes one shard's parts, for Merge to gather, and returns how many they are.
func RunShard(ctx context.Context, p *plan.Plan, shard Shard, options Options) (parts int, err error) {
	ctx = options.share(ctx)
	r, err := begin(p, options, generated)
	if err != nil {
		return 0, err
	}
	defer r.draft.Close()
	if manifest, _ := r.draft.Finished(); manifest != nil {
		return 0, inputerr.Inputf("%s holds the whole of this run already; give each shard a folder of its own with -o", r.Dir)
	}
	for range shard.parts(p) {
		parts++
	}
	if err := r.makeSome(ctx, shard.parts(p)); err != nil {
		return 0, err
	}
	// A folder may hold several shards, but of one division only: the latest.
	division := fmt.Sprintf("-of-%d", shard.Of)
	for _, name := range r.draft.Checkpoints(shardPrefix) {
		if !strings.HasSuffix(name, division) {
			if err := r.draft.RemoveCheckpoint(name); err != nil {
				return 0, err
			}
		}
	}
	return parts, r.draft.WriteCheckpoint(shardPrefix+strconv.Itoa(shard.Index)+division, shardRecord{shard, options.Exclude.record()})
}

type foundShard struct {
	shardRecord
	*folder.Draft
}

// Merge gathers the shards in some folders, which it leaves as they are, into the run that one machine would have made.
func Merge(ctx context.Context, dirs []string, options Options) (*reports.Report, error) {
	shards, err := findShards(dirs)
	if err != nil {
		return nil, err
	}
	ctx = options.share(ctx)
	r, err := begin(shards[0].Plan, options, generated)
	if err != nil {
		return nil, err
	}
	defer r.draft.Close()
	if manifest, damaged := r.draft.Finished(); manifest != nil && len(damaged) == 0 {
		return r.publish(manifest)
	}
	if err := r.draft.Reopen(); err != nil {
		return nil, err
	}
	for _, from := range shards {
		for part := range from.Shard.parts(r.draft.Plan) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if r.draft.Check(part) != nil {
				if err := r.draft.Copy(from.Draft, part); err != nil {
					return nil, err
				}
			}
			start, end := part.Rows()
			r.Progress.Add(part.Job.Name, end-start, part.Job.Count)
		}
	}
	manifest, err := r.derive(ctx, shards[0].Excluded)
	if err != nil {
		return nil, err
	}
	return r.publish(manifest)
}

// findShards returns every shard of one plan, in order, or says which is missing, repeated or of another run.
func findShards(dirs []string) ([]foundShard, error) {
	var first foundShard
	found := map[int]foundShard{}
	for _, dir := range dirs {
		here, err := shardsIn(dir)
		if err != nil {
			return nil, err
		}
		for _, s := range here {
			if first.Draft == nil {
				first = s
			}
			switch other, repeated := found[s.Shard.Index]; {
			case s.PlanSHA256 != first.PlanSHA256:
				return nil, inputerr.Inputf("%s is a shard of another run than %s (%s); make all shards with one recipe, seed and version",
					dir, first.Dir, folder.Difference(s.Plan, first.Plan))
			case s.Shard.Of != first.Shard.Of:
				return nil, inputerr.Inputf("%s is shard %v, but %s is shard %v; divide the run into one number of shards", dir, s.Shard, first.Dir, first.Shard)
			case repeated:
				return nil, inputerr.Inputf("shard %v is repeated: it is in %s and in %s; name each shard once", s.Shard, other.Dir, dir)
			}
			found[s.Shard.Index] = s
		}
	}
	var shards []foundShard
	var missing []string
	for index := 0; index < first.Shard.Of && len(missing) < 20; index++ {
		if s, ok := found[index]; ok {
			shards = append(shards, s)
		} else {
			missing = append(missing, "shard "+Shard{index, first.Shard.Of}.String())
		}
	}
	if len(missing) > 0 {
		return nil, inputerr.Inputf("%d of the %d shards are missing: %s; make each with run --shard, and name its folder too",
			first.Shard.Of-len(found), first.Shard.Of, strings.Join(missing, ", "))
	}
	return shards, nil
}

func shardsIn(dir string) ([]foundShard, error) {
	draft, err := folder.Join(dir)
	if err != nil {
		return nil, err
	}
	if draft.Plan.Version != plan.Version() {
		return nil, inputerr.Inputf("%s was made by puzzlemill %s, and this is %s; merge with the version that made the shards", dir, draft.Plan.Version, plan.Version())
	}
	var shards []foundShard
	for _, name := range draft.Checkpoints(shardPrefix) {
		s := foundShard{Draft: draft}
		if err := draft.ReadCheckpoint(name, &s.shardRecord); err != nil {
			return nil, err
		}
		shards = append(shards, s)
	}
	if len(shards) == 0 {
		return nil, inputerr.Inputf("%s is not a finished shard; make one with run --shard I/N, or run its command again if it was stopped", dir)
	}
	return shards, nil
}
