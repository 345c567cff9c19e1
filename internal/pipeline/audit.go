package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/reports"
)

// An interruption loses the parts that are not finished. A short file gets smaller parts, since its levels may be slow to solve.
const (
	shortAudit         = 1 << 14
	shortAuditPartRows = spoolRows / 16
)

// Audit runs a plan of one job whose levels are given, and adds the findings on them.
func Audit(ctx context.Context, p *plan.Plan, levels *Spool, options Options) (*reports.Report, error) {
	p.Jobs[0].Count, p.Jobs[0].PartRows = levels.Len(), spoolRows
	if levels.Len() <= shortAudit {
		p.Jobs[0].PartRows = shortAuditPartRows
	}
	return RunJobs(ctx, p, options, func(r *Runner, job *plan.Job) (JobRunner, error) {
		solver, err := r.SolverFor(job)
		return auditRunner{&levelRunner{Runner: r, job: job}, solver, levels}, err
	})
}

type auditRunner struct {
	*levelRunner
	solver levels.Solver
	levels *Spool
}

func (m auditRunner) Start(part folder.Part) PartMaker {
	first, _ := part.Rows()
	load := sync.OnceValues(func() ([]row.Level, error) { return m.levels.chunk(first / spoolRows) })
	return m.startWith(part, func(ctx context.Context, from, to int64, out *levels.Batch) error {
		levels, err := load()
		for seq := from; seq < to && err == nil; seq++ {
			err = m.solver.Solve(ctx, &levels[seq%spoolRows], out)
		}
		return err
	})
}

// Finish reads the levels back, since a finding depends on a level's neighbours, which may be in another part.
func (m auditRunner) Finish(ctx context.Context, tables *row.Tables) (timedOut bool, err error) {
	parts, err := m.Draft.PartTables()
	if err != nil {
		return false, err
	}
	soFar := datasets.Run{Dir: m.Dir, Plan: m.Draft.Plan, Manifest: &folder.Manifest{Tables: parts}}
	auditor := analyze.Auditor{Job: m.job.Name, Aims: m.Aims, Likeness: m.solver.Likeness}
	if source := m.job.Source; source != nil && source.Par != `"par"` {
		auditor.ParName = source.Par
	}
	levels := func(yield func(*row.Level, error) bool) {
		for level, err := range soFar.Levels(m.job.Name) {
			if !yield(level, cmp.Or(err, ctx.Err())) {
				return
			}
		}
	}
	if err := folder.StreamTable(m.Draft, auditor.Findings(levels)); err != nil {
		return false, err
	}
	return m.levelRunner.Finish(ctx, tables)
}

// HoldsAuditOf reports whether a folder holds an audit of the job's file, as that is now or as it once was.
func HoldsAuditOf(ctx context.Context, dir string, job *plan.Job) bool {
	old, err := folder.Join(ctx, dir)
	if err != nil {
		return false
	}
	was := old.Plan.Jobs[0]
	return was.Source != nil && was.Source.File == job.Source.File && was.Puzzle == job.Puzzle
}

// spoolRows is the number of levels in a chunk of a Spool.
const spoolRows = 1 << 12

// A Spool keeps a file's levels in a scratch file. An audit needs that because its plan gives their count and their
// file's hash before any is solved, and a pipe can be read only once.
type Spool struct {
	file   store.TempFile
	chunks []*io.SectionReader // each a Parquet file
	count  int64
}

// NewSpool reads levels to their end, and numbers them. The caller must Close it.
func NewSpool(levels iter.Seq2[row.Level, error]) (*Spool, error) {
	file, err := store.NewTempFile()
	if err != nil {
		return nil, err
	}
	s := &Spool{file: file}
	if err := s.fill(levels); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Spool) fill(levels iter.Seq2[row.Level, error]) error {
	var chunk []row.Level
	for level, err := range levels {
		if err != nil {
			return err
		}
		if len(chunk) == spoolRows {
			if err := s.add(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
		level.Seq = s.count
		chunk, s.count = append(chunk, level), s.count+1
	}
	return s.add(chunk)
}

func (s *Spool) add(chunk []row.Level) error {
	var table bytes.Buffer
	rows, err := columnar.NewWriter(&table, columnar.Parquet, reflect.TypeFor[row.Level](), nil)
	if err != nil {
		return err
	}
	if err := errors.Join(rows.Write(chunk), rows.Close()); err != nil {
		return err
	}
	start, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	size, err := table.WriteTo(s.file)
	if err != nil {
		return fmt.Errorf("cannot keep the levels in a scratch file (%w); make room there, or set TMPDIR", err)
	}
	s.chunks = append(s.chunks, io.NewSectionReader(s.file, start, size))
	return nil
}

// chunk returns the levels from number*spoolRows on. It is safe for concurrent use.
func (s *Spool) chunk(number int64) ([]row.Level, error) {
	var levels []row.Level
	table := io.NewSectionReader(s.chunks[number].Outer()) // with a position of its own
	for batch, err := range columnar.Read(table, columnar.Parquet, reflect.TypeFor[row.Level]()) {
		if err != nil {
			return nil, err
		}
		levels = append(levels, batch.([]row.Level)...)
	}
	return levels, nil
}

// Len returns the number of levels.
func (s *Spool) Len() int64 { return s.count }

// Close removes the scratch file.
func (s *Spool) Close() { _ = s.file.Close() }
