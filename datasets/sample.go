package datasets

import (
	"reflect"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A sample comes from at least so many parts, if the job has them, and from so many times its size in rows.
const sampledParts, sampleStride = 4, 5

// Sample returns up to n of a job's levels, in order: all of a small job, and evenly spaced rows of a larger one. Of a
// very large job it reads only the first rows of a few evenly spaced parts, so its cost does not grow with the count.
// The rows of a generated job are drawn independently, so that sample is as fair as any other.
func (r *Run) Sample(name string, n int) ([]row.Level, error) {
	job := r.Plan.Job(name)
	if job == nil {
		return nil, r.noSuchJob(name)
	}
	if job.Dealt() || n <= 0 {
		return nil, nil
	}
	wanted, entries := int64(n), r.entries()
	parts := min(job.Parts(), max(sampledParts, wanted/job.PartRows+2))
	window := sampleStride*wanted/max(parts, 1) + 1
	if job.Count <= sampleStride*wanted {
		parts, window = min(job.Parts(), sampleStride*parts), job.PartRows
	}
	var files []folder.Entry // with the Rows that are read of each
	var total int64
	for i := range parts {
		part := folder.Part{Job: job, Number: i * (job.Parts() - 1) / max(parts-1, 1)}
		file := entries[part.File(r.Plan)]
		file.Rows = min(file.Rows, window)
		files, total = append(files, file), total+file.Rows
	}

	var sample []row.Level
	var seen int64
	for _, file := range files {
		end := seen + file.Rows
		err := r.read(entries[file.Path], reflect.TypeFor[row.Level](), func(batch any) bool {
			levels := batch.([]row.Level)
			for i := 0; i < len(levels) && seen < end; i, seen = i+1, seen+1 {
				if int64(len(sample))*total <= seen*wanted && len(sample) < n {
					sample = append(sample, *levels[i].Clone())
				}
			}
			return seen < end
		})
		if err != nil {
			return nil, err
		}
	}
	return sample, nil
}
