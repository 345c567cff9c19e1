// Package folder keeps a run's folder: what its files are called, the manifest that vouches for them, and the order
// of writing that lets a run be killed at any moment. The plan is written first and the manifest last. In between,
// a part is finished once its receipt is in work/, holding its file's hash and its tallies.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package folder

import (
	"fmt"
	"iter"
	"reflect"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// The files that are not tables.
const (
	PlanFile     = "plan.json"
	ManifestFile = "manifest.json"
	ReportFile   = "report.html"
	SummaryFile  = "summary.md"
)

const (
	levelsDir = "levels"
	dealsDir  = "deals"
	workDir   = "work"
)

// A Part is a range of a job's rows: the unit of files, resume and shards.
type Part struct {
	Job    *plan.Job
	Number int64
}

// Parts returns the parts of some jobs, in order.
func Parts(jobs ...plan.Job) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for i := range jobs {
			for number := range jobs[i].Parts() {
				if !yield(Part{&jobs[i], number}) {
					return
				}
			}
		}
	}
}

// Rows returns the seq of the part's first row, and of the first row after it.
func (p Part) Rows() (from, to int64) {
	from = p.Number * p.Job.PartRows
	return from, min(from+p.Job.PartRows, p.Job.Count)
}

func (p Part) String() string { return fmt.Sprintf("%s-%05d", p.Job.Name, p.Number) }

// underscoreGuard starts the file name of a job whose own name starts with _, because pandas, pyarrow and Spark pass
// over such files when they read a folder. No job's name has a dot, so no other job's file can have the same name.
const underscoreGuard = "job."

// File returns the path of the part's table within the folder, or "" for deals that are counted but not stored.
func (p Part) File(of *plan.Plan) string {
	name := p.String() + "." + of.TableFormat
	if name[0] == '_' && of.Format >= 3 {
		name = underscoreGuard + name
	}
	if !p.Job.Dealt() {
		return levelsDir + "/" + name
	}
	if from, _ := p.Rows(); from < p.Job.Keep {
		return dealsDir + "/" + name
	}
	return ""
}

// A Shard is one of Of equal shares of a plan's parts, which are dealt round from shard 0.
type Shard struct{ Index, Of int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// Parts returns the shard's share of a plan.
func (s Shard) Parts(p *plan.Plan) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		turn := 0
		for part := range Parts(p.Jobs...) {
			if turn == s.Index && !yield(part) {
				return
			}
			turn = (turn + 1) % s.Of
		}
	}
}

// Singles returns each single table's file, with the field of tables that holds its rows.
func Singles(tables *row.Tables, p *plan.Plan) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for field, rows := range reflect.ValueOf(tables).Elem().Fields() {
			since, _ := strconv.Atoi(field.Tag.Get("since")) // 0 for a table that every format has
			if since <= p.Format && !yield(field.Tag.Get("json")+"."+p.TableFormat, rows) {
				return
			}
		}
	}
}

// SingleOf returns the file of the single table whose rows are of type R.
func SingleOf[R any](p *plan.Plan) string {
	for name, rows := range Singles(&row.Tables{}, p) {
		if rows.Type().Elem() == reflect.TypeFor[R]() {
			return name
		}
	}
	return ""
}
