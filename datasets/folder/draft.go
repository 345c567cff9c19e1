package folder

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"reflect"

	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
)

// A Draft is a run folder that is being written.
type Draft struct {
	place
	Plan       *plan.Plan
	PlanSHA256 string
	unlock     func()           // nil when another process leads the run
	streamed   map[string]Entry // the single tables that StreamTable has written
}

// Options say how Begin takes a folder.
type Options struct {
	Force bool   // remove another plan's run
	Shard *Shard // if not nil, share the folder with the other shards of the same division
	store.LockEvents
}

// Begin takes a folder for a plan, keeping whatever an earlier try at the same plan has finished. The caller must
// Close the Draft.
func Begin(ctx context.Context, dir string, p *plan.Plan, o Options) (*Draft, error) {
	at, err := placeAt(ctx, dir)
	if err == nil && p.SeedDrawn {
		err = at.resumeSecret(p, o.Force)
	}
	if err != nil {
		return nil, err
	}
	planJSON, err := encodeDocument(p)
	if err != nil {
		return nil, err
	}
	d := &Draft{place: at, Plan: p, PlanSHA256: hashOf(planJSON), streamed: map[string]Entry{}}
	err = d.lock(ctx, o, func(alone bool) error {
		if err := d.prepare(planJSON, o.Force); err != nil || !alone {
			return err
		}
		return d.removeMatching(atomicfile.IsDraft)
	})
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Join opens a folder that another process has begun, to add parts to it or to read them.
func Join(ctx context.Context, dir string) (*Draft, error) {
	at, err := placeAt(ctx, dir)
	if err != nil {
		return nil, err
	}
	p, sum, err := at.readPlan()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, at.notARun()
	}
	return &Draft{place: at, Plan: p, PlanSHA256: sum}, err
}

// Close lets another run take the folder.
func (d *Draft) Close() {
	if d.unlock != nil {
		d.unlock()
	}
}

// Finished returns the manifest if an earlier run got as far as that, and the names of the files that are no longer
// as written. A file that cannot be read just now is an error, since it may well be sound.
func (d *Draft) Finished() (m *Manifest, damaged map[string]bool, err error) {
	if m, err = d.readManifest(); err == nil {
		err = d.checkManifest(m, d.Plan, d.PlanSHA256)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, nil
	case IsDamage(err):
		return nil, map[string]bool{ManifestFile: true}, nil
	case err != nil:
		return nil, nil, err
	}
	damaged = map[string]bool{}
	for _, entry := range m.Tables {
		if err := d.check(entry); IsDamage(err) {
			damaged[entry.Path] = true
		} else if err != nil {
			return nil, nil, err
		}
	}
	return m, damaged, nil
}

// Reopen marks the run unfinished.
func (d *Draft) Reopen() error { return d.Store.Remove(ManifestFile) }

// PartTables returns the entries of the parts, which must all be finished.
func (d *Draft) PartTables() ([]Entry, error) {
	var entries []Entry
	for part := range Parts(d.Plan.Jobs...) {
		if part.File(d.Plan) == "" {
			continue
		}
		r, err := d.receipt(part)
		if err != nil {
			return nil, err
		}
		entries = append(entries, r.Table)
	}
	return entries, nil
}

// WriteTables writes the single tables, and returns a manifest of them and of the parts.
func (d *Draft) WriteTables(tables *row.Tables) (*Manifest, error) {
	parts, err := d.PartTables()
	if err != nil {
		return nil, err
	}
	m := &Manifest{Format: plan.Format, PlanSHA256: d.PlanSHA256, Tables: parts}
	for name, rows := range Singles(tables, d.Plan) {
		entry, written := d.streamed[name]
		if !written {
			entry, err = d.writeSingle(name, rows.Type().Elem(), func(file *tableFile) error { return file.write(rows.Interface()) })
		}
		if err != nil {
			return nil, err
		}
		m.Tables = append(m.Tables, entry)
	}
	return m, nil
}

// StreamTable writes a single table that may be too long to hold, in place of the rows that WriteTables is given.
func StreamTable[R any](d *Draft, rows iter.Seq2[R, error]) error {
	name := SingleOf[R](d.Plan)
	entry, err := d.writeSingle(name, reflect.TypeFor[R](), func(file *tableFile) error {
		batch := make([]R, 0, 256)
		for row, err := range rows {
			if err != nil {
				return err
			}
			batch = append(batch, row)
			if len(batch) == cap(batch) {
				if err := file.write(batch); err != nil {
					return err
				}
				batch = batch[:0]
			}
		}
		return file.write(batch)
	})
	if err == nil {
		d.streamed[name] = entry
	}
	return err
}

func (d *Draft) writeSingle(name string, rowType reflect.Type, write func(*tableFile) error) (Entry, error) {
	file, err := d.createTable(name, rowType, d.Plan.Jobs)
	if err != nil {
		return Entry{}, err
	}
	defer file.Discard()
	if err := write(file); err != nil {
		return Entry{}, err
	}
	return file.commit()
}

// Finish writes the manifest, which makes the folder a finished run, and removes the private files.
func (d *Draft) Finish(m *Manifest) error {
	data, err := encodeDocument(m)
	if err != nil {
		return err
	}
	if err := store.WriteBytes(d.Store, ManifestFile, data); err != nil {
		return err
	}
	return d.removeMatching(func(name string) bool { return isCheckpoint(name) || atomicfile.IsDraft(name) })
}
