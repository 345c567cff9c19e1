package folder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"iter"
	"reflect"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
)

// A tableFile is a table on its way to the disk, hashed as it goes.
type tableFile struct {
	store.Writer
	rows    *columnar.Writer
	failure error // of the file, which the Parquet library would reword
	sum     hash.Hash
	entry   Entry
}

func (d *Draft) createTable(name string, rowType reflect.Type, rules any) (*tableFile, error) {
	rulesJSON, err := json.Marshal(rules)
	if err != nil {
		return nil, err
	}
	t := &tableFile{sum: sha256.New(), entry: Entry{Path: name}}
	if t.Writer, err = d.Store.Create(name); err != nil {
		return nil, err
	}
	t.rows, err = columnar.NewWriter(t, d.Plan.TableFormat, rowType, map[string]string{
		"puzzlemill.format": strconv.Itoa(plan.Format),
		"puzzlemill.seed":   d.Plan.ShownSeed(),
		"puzzlemill.rules":  string(rulesJSON),
	})
	if err != nil {
		t.Discard()
		return nil, cmp.Or(t.failure, err)
	}
	return t, nil
}

func (t *tableFile) Write(p []byte) (int, error) {
	t.sum.Write(p)
	n, err := t.Writer.Write(p)
	t.failure = cmp.Or(t.failure, err)
	return n, err
}

func (t *tableFile) write(rows any) error {
	t.entry.Rows += int64(reflect.ValueOf(rows).Len())
	err := t.rows.Write(rows)
	return cmp.Or(t.failure, err)
}

func (t *tableFile) commit() (Entry, error) {
	if err := t.rows.Close(); err != nil || t.failure != nil {
		return Entry{}, cmp.Or(t.failure, err)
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
func (d *Draft) PartsMade() (int64, error) {
	names, err := d.Checkpoints(receiptPrefix)
	return int64(len(names)), err
}

// Has reports whether a part is finished and unharmed.
func (d *Draft) Has(part Part) (bool, error) {
	r, err := d.receipt(part)
	if err == nil && r.Table.Path != "" {
		err = d.use(r.Table, func(*io.SectionReader) error { return nil })
	}
	if IsDamage(err) {
		return false, nil
	}
	return err == nil, err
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

// Copy takes a finished part from a shard of the same plan, unless it is here already.
func (d *Draft) Copy(shard *Draft, part Part) error {
	if has, err := d.Has(part); has || err != nil {
		return err
	}
	r, err := shard.receipt(part)
	if err == nil && r.Table.Path != "" {
		err = shard.use(r.Table, func(content *io.SectionReader) error {
			return store.Write(d.Store, part.File(d.Plan), func(w io.Writer) error {
				_, err := io.Copy(w, content)
				return err
			})
		})
	}
	if err != nil {
		return err
	}
	return d.writeReceipt(part, r.Table, r.Tally)
}

// stillWanted returns an error if the run has ended or been replaced. A worker that was given up for dead may wake
// after that, and must not write its part.
func (d *Draft) stillWanted(part Part) error {
	_, sum, err := d.readPlan()
	if unlessDamage(err) != nil {
		return err
	}
	if _, err = d.readManifest(); unlessDamage(err) != nil {
		return err
	}
	if sum != d.PlanSHA256 || !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s no longer needs part %s", d.Dir, part)
	}
	return nil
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
		name := w.part.File(w.draft.Plan)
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
		if err := d.stillWanted(w.part); err != nil {
			return err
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
