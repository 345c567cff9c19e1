package pipeline

import (
	"context"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/store/folder"
	"github.com/puzzlemill/puzzlemill/reports"
)

const auditPartRows = 1 << 12

// Audit runs a plan of one job whose levels are given, and adds the findings on them.
func Audit(ctx context.Context, p *plan.Plan, levels []row.Level, options Options) (*reports.Report, error) {
	p.Jobs[0].Count, p.Jobs[0].PartRows = int64(len(levels)), auditPartRows
	return run(ctx, p, options, func(r *runner, job *plan.Job) (jobRunner, error) {
		solver, err := r.solverFor(job)
		if err != nil {
			return nil, err
		}
		rows := func(ctx context.Context, from, to int64, out *batch) (err error) {
			for seq := from; seq < to && err == nil; seq++ {
				levels[seq].Seq = seq
				err = solver.solve(ctx, &levels[seq], out)
			}
			return err
		}
		return auditRunner{&levelRunner{runner: r, job: job, rows: rows}}, nil
	})
}

type auditRunner struct{ *levelRunner }

// finish reads the levels back, since a finding depends on a level's neighbours, which may be in another part.
func (m auditRunner) finish(ctx context.Context, tables *row.Tables) (timedOut bool, err error) {
	parts, err := m.draft.PartTables()
	if err != nil {
		return false, err
	}
	soFar := datasets.Run{Dir: m.Dir, Plan: m.draft.Plan, Manifest: &folder.Manifest{Tables: parts}}
	auditor := analyze.NewAuditor(m.job.Name)
	for id, aim := range m.Aims {
		auditor.Expect(id, aim)
	}
	if source := m.job.Source; source != nil && source.Par != `"par"` {
		auditor.ParName = source.Par
	}
	for level, err := range soFar.Levels(m.job.Name) {
		if err != nil {
			return false, err
		}
		auditor.Add(level)
	}
	tables.Findings = append(tables.Findings, auditor.Findings()...)
	return m.levelRunner.finish(ctx, tables)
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
