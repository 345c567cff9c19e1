package folder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"iter"
	"os"
	"reflect"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/store/atomicfile"
	"github.com/puzzlemill/puzzlemill/internal/store/columnar"
)

// A tableFile is a table on its way to the disk, hashed as it goes.
type tableFile struct {
	*atomicfile.File
	rows  *columnar.Writer
	sum   hash.Hash
	entry Entry
}

func (d *Draft) createTable(name string, rowType reflect.Type, rules any) (*tableFile, error) {
	rulesJSON, err := json.Marshal(rules)
	if err != nil {
		return nil, err
	}
	t := &tableFile{sum: sha256.New(), entry: Entry{Path: name}}
	if t.File, err = d.create(name); err != nil {
		return nil, err
	}
	t.rows, err = columnar.NewWriter(io.MultiWriter(t.File, t.sum), d.Plan.TableFormat, rowType, map[string]string{
		"puzzlemill.format": strconv.Itoa(plan.Format),
		"puzzlemill.seed":   d.Plan.Seed,
		"puzzlemill.rules":  string(rulesJSON),
	})
	if err != nil {
		t.Discard()
		return nil, err
	}
	return t, nil
}

func (t *tableFile) write(rows any) error {
	t.entry.Rows += int64(reflect.ValueOf(rows).Len())
	return t.rows.Write(rows)
}

func (t *tableFile) commit() (Entry, error) {
	if err := t.rows.Close(); err != nil {
		return Entry{}, err
	}
	t.entry.SHA256 = hex.EncodeToString(t.sum.Sum(nil))
	return t.entry, t.Commit()
}

const receiptPrefix = "part-"

// A receipt says that a part is finished.
type receipt struct {
	Table Entry // zero for a part that has no file
	Tally []byte
}

func (d *Draft) receipt(part Part) (r receipt, err error) {
	r.Tally, err = d.readCheckpoint(receiptPrefix+part.String(), &r.Table)
	return r, err
}

func (d *Draft) writeReceipt(part Part, table Entry, tally ...[]byte) error {
	return d.WriteCheckpoint(receiptPrefix+part.String(), table, tally...)
}

// PartsMade counts the receipts, without checking them.
func (d *Draft) PartsMade() int64 { return int64(len(d.Checkpoints(receiptPrefix))) }

// Check returns nil if a part is finished and unharmed.
func (d *Draft) Check(part Part) error {
	r, err := d.receipt(part)
	if err != nil || r.Table.Path == "" {
		return err
	}
	return r.Table.Use(d.Dir, func(*io.SectionReader) error { return nil })
}

// Tallies returns what each of a job's parts counted, in order, or an error once ctx has ended.
func (d *Draft) Tallies(ctx context.Context, job *plan.Job) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for part := range Parts(*job) {
			if r, err := d.receipt(part); !yield(r.Tally, cmp.Or(ctx.Err(), err)) {
				return
			}
		}
	}
}

// Copy takes a finished part from a shard of the same plan.
func (d *Draft) Copy(shard *Draft, part Part) error {
	r, err := shard.receipt(part)
	if err == nil && r.Table.Path != "" {
		err = r.Table.Use(shard.Dir, func(content *io.SectionReader) error {
			return d.write(part.File(d.Plan.TableFormat), content)
		})
	}
	if err != nil {
		return err
	}
	return d.writeReceipt(part, r.Table, r.Tally)
}

func (d *Draft) write(name string, content io.Reader) error {
	file, err := d.create(name)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	return file.Commit()
}

// A PartWriter writes one part's rows, which are of type R, and then its receipt.
type PartWriter[R any] struct {
	draft *Draft
	part  Part
	file  *tableFile // made at the first Write, so that parts that are only planned hold no file open
}

// WritePart starts a part. The caller must call Discard, also after Commit.
func WritePart[R any](d *Draft, part Part) *PartWriter[R] {
	return &PartWriter[R]{draft: d, part: part}
}

// Write adds rows to the part's table, if it has one.
func (w *PartWriter[R]) Write(rows []R) (err error) {
	if w.file == nil {
		name := w.part.File(w.draft.Plan.TableFormat)
		if name == "" {
			return nil
		}
		if w.file, err = w.draft.createTable(name, reflect.TypeFor[R](), w.part.Job); err != nil {
			return err
		}
	}
	return w.file.write(rows)
}

// Commit finishes the part, keeping the pieces of its tally, end to end, until the run is finished.
func (w *PartWriter[R]) Commit(tally ...[]byte) (err error) {
	d := w.draft
	if d.unlock == nil {
		// A worker that was given up for dead may wake after the run has ended, or been replaced.
		_, sum, _ := ReadPlan(d.Dir)
		if _, err := os.Stat(d.path(ManifestFile)); err == nil || sum != d.PlanSHA256 {
			return fmt.Errorf("%s no longer needs part %s", d.Dir, w.part)
		}
	}
	if err := w.Write(nil); err != nil {
		return err
	}
	var entry Entry
	if w.file != nil {
		if entry, err = w.file.commit(); err != nil {
			return err
		}
	}
	return d.writeReceipt(w.part, entry, tally...)
}

// Discard removes an unfinished table.
func (w *PartWriter[R]) Discard() {
	if w.file != nil {
		w.file.Discard()
	}
}
