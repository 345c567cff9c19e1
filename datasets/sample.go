package datasets

import (
	"reflect"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
)

// A sample comes from at least so many parts, if the job has them, and from so many times its size in rows.
const sampledParts, sampleStride = 4, 10

// Sample returns up to n of a job's levels, in order: all of a small job, and evenly spaced rows of a larger one. Of a
// very large generated job it reads only the first rows of a few evenly spaced parts, so its cost does not grow with
// the count. Such rows are drawn independently, so that sample is as fair as any other. An audit is read whole.
func (r *Run) Sample(name string, n int) ([]row.Level, error) {
	job := r.Plan.Job(name)
	if job == nil {
		return nil, r.noSuchJob(name)
	}
	if job.Dealt() || n <= 0 {
		return nil, nil
	}
	wanted, entries := int64(n), r.entries()
	parts := job.Parts()
	if job.Source == nil {
		parts = min(parts, max(sampledParts, wanted/job.PartRows+2))
	}
	var files []folder.Entry // with the Rows that are read of each
	var total int64
	for i := range parts {
		part := folder.Part{Job: job, Number: i * (job.Parts() - 1) / max(parts-1, 1)}
		file := entries[part.File(r.Plan.TableFormat)]
		if job.Source == nil {
			file.Rows = min(file.Rows, sampleStride*wanted/parts+1)
		}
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
					sample = append(sample, detached(levels[i]))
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

// detached returns a level whose text no longer keeps its whole batch in memory.
func detached(level row.Level) row.Level {
	cloneStrings(reflect.ValueOf(&level).Elem())
	return level
}

func cloneStrings(v reflect.Value) {
	if v.Kind() == reflect.String {
		v.SetString(strings.Clone(v.String()))
	}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		cloneStrings(v.Field(i))
	}
}
