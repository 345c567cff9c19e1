package datasets

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

type (
	// A Manifest lists a finished run's tables with their rows and hashes.
	Manifest = folder.Manifest

	// An Entry is one table in a Manifest. Its methods Check and Use take the Dir of the run.
	Entry = folder.Entry
)

// A Run is a finished run folder. Every table's hash is checked before the table is parsed.
type Run struct {
	Dir      string
	Plan     *plan.Plan
	Manifest *Manifest
}

// Open returns the run in a folder, which may be s3://bucket/prefix under the usual AWS settings. It refuses one that
// is unfinished, or of a newer format than it knows.
func Open(dir string) (*Run, error) {
	p, manifest, err := folder.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Run{dir, p, manifest}, nil
}

// Check returns an error that names every table that is missing or damaged.
func (r *Run) Check() error {
	var errs []error
	for _, entry := range r.Manifest.Tables {
		err := entry.Check(r.Dir)
		if err != nil && !folder.IsDamage(err) {
			return errors.Join(append(errs, err)...) // a disk or a server that fails would fail for every table
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// Tables returns all tables but the levels and the deals.
func (r *Run) Tables() (*row.Tables, error) { return r.tablesBut("") }

// Summary is Tables without the findings, which are the one table that grows with the number of levels.
func (r *Run) Summary() (*row.Tables, error) {
	return r.tablesBut(folder.SingleOf[row.Finding](r.Plan))
}

func (r *Run) tablesBut(omitted string) (*row.Tables, error) {
	var tables row.Tables
	entries := r.entries()
	for name, rows := range folder.Singles(&tables, r.Plan) {
		if name == omitted {
			continue
		}
		err := r.read(entries[name], rows.Type().Elem(), func(batch any) bool {
			rows.Set(reflect.AppendSlice(rows, reflect.ValueOf(batch)))
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return &tables, nil
}

// Findings returns an audit's findings in the order of their levels, reading a few thousand at a time as Levels does.
func (r *Run) Findings() iter.Seq2[*row.Finding, error] {
	return func(yield func(*row.Finding, error) bool) {
		yieldRows(r, r.entries()[folder.SingleOf[row.Finding](r.Plan)], yield)
	}
}

// Levels returns a job's levels in order, reading a few thousand at a time. A cards job has none.
// Those few thousand share their memory, so clone any string that is to be kept for long.
func (r *Run) Levels(job string) iter.Seq2[*row.Level, error] {
	return partRows[row.Level](r, job, false)
}

// IDs returns the ids of a job's levels in order, but for invalid levels, which have none. It is several times quicker
// than Levels.
func (r *Run) IDs(job string) iter.Seq2[[16]byte, error] {
	type identified struct {
		ID row.Opt[string] `json:"id"`
	}
	return func(yield func([16]byte, error) bool) {
		for level, err := range partRows[identified](r, job, false) {
			var id [16]byte
			if err == nil {
				if !level.ID.OK {
					continue
				}
				var ok bool
				if id, ok = row.ParseID(level.ID.V); !ok {
					err = fmt.Errorf("%s: job %s has %.40q, which is not an id", r.Dir, job, level.ID.V)
				}
			}
			if !yield(id, err) || err != nil {
				return
			}
		}
	}
}

// Deals returns the deals that a job stored, in order. Only a cards job has any.
func (r *Run) Deals(job string) iter.Seq2[*row.Deal, error] {
	return partRows[row.Deal](r, job, true)
}

func partRows[R any](r *Run, name string, dealt bool) iter.Seq2[*R, error] {
	return func(yield func(*R, error) bool) {
		job := r.Plan.Job(name)
		if job == nil {
			yield(nil, r.noSuchJob(name))
			return
		}
		if job.Dealt() != dealt {
			return
		}
		entries := r.entries()
		for part := range folder.Parts(*job) {
			if file := part.File(r.Plan); file == "" || !yieldRows(r, entries[file], yield) {
				return
			}
		}
	}
}

// yieldRows yields one table's rows, and reports whether more are wanted.
func yieldRows[R any](r *Run, entry Entry, yield func(*R, error) bool) (more bool) {
	more = true
	err := r.read(entry, reflect.TypeFor[R](), func(batch any) bool {
		rows := batch.([]R)
		for i := 0; more && i < len(rows); i++ {
			more = yield(&rows[i], nil)
		}
		return more
	})
	if err != nil {
		yield(nil, err)
	}
	return more && err == nil
}

func (r *Run) noSuchJob(name string) error {
	var names []string
	for _, job := range r.Plan.Jobs {
		names = append(names, job.Name)
	}
	return inputerr.Inputf("%s has no job %q; its jobs are %s", r.Dir, name, strings.Join(names, ", "))
}

func (r *Run) entries() map[string]Entry {
	entries := make(map[string]Entry, len(r.Manifest.Tables))
	for _, entry := range r.Manifest.Tables {
		entries[entry.Path] = entry
	}
	return entries
}

func (r *Run) read(entry Entry, rowType reflect.Type, use func(batch any) (more bool)) error {
	return entry.Use(r.Dir, func(content *io.SectionReader) error {
		for batch, err := range columnar.Read(content, r.Plan.TableFormat, rowType) {
			if err != nil {
				return fmt.Errorf("cannot read %s: %w", store.Join(r.Dir, entry.Path), err)
			}
			if !use(batch) {
				break
			}
		}
		return nil
	})
}

// A sample is spread over at least sampledParts parts, if the job has them, and takes about one row in sampleStride of
// those that it reads.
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
