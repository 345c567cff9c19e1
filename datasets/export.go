package datasets

import (
	"bufio"
	"context"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/rowtext"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// The formats of an export.
const (
	formatJSON  = "json"
	formatLines = "jsonl"
	formatCSV   = "csv"
	formatPBN   = "pbn"
)

// Export streams the levels and deals of one job, or of all when job is "", and returns how many it wrote. The format
// is "json" (one array), "jsonl" (one object a line), "csv" or "pbn". [ReadLevels] reads the levels back unchanged.
// PBN is refused if the seed can be guessed or the shuffle failed its tests, since people may play those boards.
func (r *Run) Export(ctx context.Context, w io.Writer, format, job string) (rows int64, err error) {
	w = interruptible{ctx, w}
	if format == formatPBN {
		return r.exportPBN(w, job, false)
	}
	jobs, err := r.exportedJobs(format, job)
	if err != nil {
		return 0, err
	}
	e := &exporter{out: bufio.NewWriterSize(w, 64<<10), format: format}
	for _, job := range jobs {
		if job.Dealt() {
			err = exportRows(e, r.Deals(job.Name))
		} else {
			err = exportRows(e, r.Levels(job.Name))
		}
		if err != nil {
			return e.rows, err
		}
	}
	return e.rows, e.finish()
}

func (r *Run) exportedJobs(format, name string) ([]plan.Job, error) {
	if !slices.Contains([]string{formatJSON, formatLines, formatCSV, formatPBN}, format) {
		return nil, inputerr.Inputf("the format must be json, jsonl, csv or pbn, not %.40q", format)
	}
	if job := r.Plan.Job(name); job != nil {
		return []plan.Job{*job}, nil
	}
	if name != "" {
		return nil, r.noSuchJob(name)
	}
	var levels, deals []string
	for _, job := range r.Plan.Jobs {
		if job.Dealt() {
			deals = append(deals, job.Name)
		} else {
			levels = append(levels, job.Name)
		}
	}
	switch {
	case format == formatCSV && levels != nil && deals != nil:
		return nil, inputerr.Inputf("%s holds both levels (%s) and deals (%s), which have different columns; choose one job with --job",
			r.Dir, strings.Join(levels, ", "), strings.Join(deals, ", "))
	case format != formatPBN:
		return r.Plan.Jobs, nil
	case len(deals) == 1:
		return r.exportedJobs(format, deals[0])
	case deals == nil:
		return nil, inputerr.Inputf("PBN holds card deals, and %s has only levels; export it as json, jsonl or csv", r.Dir)
	}
	return nil, inputerr.Inputf("a PBN file holds one job's deals, and %s has several (%s); choose one with --job", r.Dir, strings.Join(deals, ", "))
}

// interruptible is a writer that fails once its context ends.
type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

// An exporter writes the rows of several jobs as one document.
type exporter struct {
	out    *bufio.Writer
	format string
	headed bool // CSV has its header
	rows   int64
	line   []byte
}

func exportRows[R any](e *exporter, rows iter.Seq2[*R, error]) error {
	encoder := rowtext.New[R]()
	if e.format == formatCSV && !e.headed {
		e.headed = true
		_, _ = e.out.Write(encoder.AppendHeader(nil)) // a bufio.Writer keeps its error for the next call
	}
	for r, err := range rows {
		if err != nil {
			return err
		}
		switch line := e.line[:0]; {
		case e.format == formatCSV:
			e.line = encoder.AppendCSV(line, r)
		case e.format == formatLines:
			e.line = append(encoder.AppendJSON(line, r), '\n')
		case e.rows == 0:
			e.line = encoder.AppendJSON(append(line, "[\n"...), r)
		default:
			e.line = encoder.AppendJSON(append(line, ",\n"...), r)
		}
		if _, err := e.out.Write(e.line); err != nil {
			return err
		}
		e.rows++
	}
	return nil
}

func (e *exporter) finish() error {
	if e.format == formatJSON {
		end := "\n]\n"
		if e.rows == 0 {
			end = "[]\n"
		}
		_, _ = e.out.WriteString(end) // Flush reports it
	}
	return e.out.Flush()
}
