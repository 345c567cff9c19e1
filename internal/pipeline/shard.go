package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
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
	r := &Runner{Options: options, newJobRunner: fromSeed}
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

// A foundShard is a finished shard, with the folder that holds it.
type foundShard struct {
	shardRecord
	*folder.Draft
}

// Merge gathers the shards in some folders, which it leaves as they are, into the run that one machine would have made.
// The one exception is a folder that holds every shard, which may be finished where it is.
func Merge(ctx context.Context, dirs []string, options Options) (*reports.Report, error) {
	p, shards, err := planMerge(ctx, dirs, options.Dir)
	if err != nil {
		return nil, err
	}
	r := &Runner{Options: options, newJobRunner: fromSeed}
	return r.inFolder(ctx, p, nil, func(ctx context.Context) (*reports.Report, error) { return r.merge(ctx, shards) })
}

func (r *Runner) merge(ctx context.Context, shards []foundShard) (*reports.Report, error) {
	if manifest, damaged, err := r.Draft.Finished(); err != nil {
		return nil, err
	} else if manifest != nil && len(damaged) == 0 {
		return r.publish(manifest)
	}
	if len(shards) == 0 {
		return nil, fmt.Errorf("%s is merged already, and has been damaged since; run its recipe there, without --shard, to rebuild it", r.Dir)
	}
	if err := r.Draft.Reopen(); err != nil {
		return nil, err
	}
	if err := r.copyParts(ctx, shards); err != nil {
		return nil, err
	}
	return r.finish(ctx, shards[0].Excluded)
}

// planMerge returns the plan and its shards, of which there are none in a folder that has been merged into itself.
func planMerge(ctx context.Context, dirs []string, output string) (*plan.Plan, []foundShard, error) {
	if slices.ContainsFunc(dirs, func(dir string) bool { return store.Same(dir, output) }) {
		if len(dirs) > 1 {
			return nil, nil, inputerr.Inputf("-o names %s, which is one of the shards, and merge leaves those as they are; name another folder", output)
		}
		if p, _, err := folder.Open(output); err == nil {
			return p, nil, nil
		}
	}
	shards, err := findShards(ctx, dirs)
	if err != nil {
		return nil, nil, err
	}
	return shards[0].Plan, shards, nil
}

// copiesAtOnce is how many parts are copied at a time, so that the delays of a bucket's requests overlap.
const copiesAtOnce = 4

func (r *Runner) copyParts(ctx context.Context, shards []foundShard) error {
	return RunTasks(ctx, min(r.Workers, copiesAtOnce), func(add func(Task) bool) error {
		for _, from := range shards {
			for part := range from.Shard.Parts(r.Draft.Plan) {
				work := func(context.Context) (func() error, error) {
					err := r.Draft.Copy(from.Draft, part)
					start, end := part.Rows()
					r.Progress.Add(part.Job.Name, end-start, part.Job.Count)
					return func() error { return err }, nil // in its turn, so that the first damaged part is the one reported
				}
				if !add(Task{Work: work}) {
					return nil
				}
			}
		}
		return nil
	})
}

// findShards returns every shard of one plan, in order, or says which is missing, repeated or of another run.
func findShards(ctx context.Context, dirs []string) ([]foundShard, error) {
	var first foundShard
	found := map[int]foundShard{}
	for _, dir := range dirs {
		here, err := shardsIn(ctx, dir)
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
			missing = append(missing, "shard "+folder.Shard{Index: index, Of: first.Shard.Of}.String())
		}
	}
	if len(missing) > 0 {
		return nil, inputerr.Inputf("%d of the %d shards are missing: %s; make each with run --shard, and name its folder too",
			first.Shard.Of-len(found), first.Shard.Of, strings.Join(missing, ", "))
	}
	return shards, nil
}

func shardsIn(ctx context.Context, dir string) ([]foundShard, error) {
	draft, err := folder.Join(ctx, dir)
	if err != nil {
		return nil, err
	}
	if draft.Plan.Build() != plan.ThisBuild() {
		return nil, inputerr.Inputf("%s was made by %s, and this is %s; merge with the build that made the shards", dir, draft.Plan.Build(), plan.ThisBuild())
	}
	names, err := draft.Checkpoints(shardPrefix)
	if err != nil {
		return nil, err
	}
	var shards []foundShard
	for _, name := range names {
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
