package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/reports"
)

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
	r := &Runner{Options: options, newJobRunner: generated}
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
	manifest, err := r.derive(ctx, shards[0].Excluded)
	if err != nil {
		return nil, err
	}
	return r.publish(manifest)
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

// copiesAtOnce hides the delay of a bucket's requests.
const copiesAtOnce = 4

func (r *Runner) copyParts(ctx context.Context, shards []foundShard) error {
	return RunTasks(ctx, min(r.Workers, copiesAtOnce), func(yield func(Task, error) bool) {
		order := new(OrderedQueue) // so that the first damaged part is the one reported
		for _, from := range shards {
			for part := range from.Shard.Parts(r.Draft.Plan) {
				work := func(context.Context) (func() error, error) {
					err := r.Draft.Copy(from.Draft, part)
					start, end := part.Rows()
					r.Progress.Add(part.Job.Name, end-start, part.Job.Count)
					return func() error { return err }, nil
				}
				if !yield(Task{order, 1, work}, nil) {
					return
				}
			}
		}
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
