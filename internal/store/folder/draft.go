package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"syscall"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/store/atomicfile"
)

// A Draft is a run folder that is being written.
type Draft struct {
	Dir        string
	Plan       *plan.Plan
	PlanSHA256 string
	unlock     func() // nil when another process leads the run
}

// Begin takes a folder for a plan, keeping whatever an earlier try at the same plan has finished. With force it
// removes another plan's run. The caller must Close the Draft.
func Begin(dir string, p *plan.Plan, force bool) (*Draft, error) {
	planJSON, err := encodeDocument(p)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); errors.Is(err, syscall.ENOTDIR) {
		return nil, inputerr.Inputf("%s is a file, or lies under one; name a folder with -o", dir)
	} else if err != nil {
		return nil, err
	}
	d := &Draft{Dir: dir, Plan: p, PlanSHA256: hashOf(planJSON)}
	if d.unlock, err = lock(dir); err != nil {
		return nil, err
	}
	if err = d.prepare(planJSON, force); err == nil {
		err = d.removeMatching(atomicfile.IsDraft)
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Join opens a folder that another process has begun, to add parts to it or to read them.
func Join(dir string) (*Draft, error) {
	p, sum, err := ReadPlan(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notARun(dir)
	}
	return &Draft{Dir: dir, Plan: p, PlanSHA256: sum}, err
}

// Close lets another run take the folder.
func (d *Draft) Close() {
	if d.unlock != nil {
		d.unlock()
	}
}

func (d *Draft) path(name string) string { return filepath.Join(d.Dir, filepath.FromSlash(name)) }

// create starts a file, and its folder if need be.
func (d *Draft) create(name string) (*atomicfile.File, error) {
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o777); err != nil {
		return nil, err
	}
	return atomicfile.Create(d.path(name))
}

// Finished returns the manifest if an earlier run got as far as that, and the files that are no longer as written.
func (d *Draft) Finished() (m *Manifest, damaged map[string]error) {
	_, m, err := Open(d.Dir)
	damaged = map[string]error{}
	if err != nil {
		if _, statErr := os.Stat(d.path(ManifestFile)); statErr == nil {
			damaged[ManifestFile] = err
		}
		return nil, damaged
	}
	for _, entry := range m.Tables {
		if err := entry.Check(d.Dir); err != nil {
			damaged[entry.Path] = err
		}
	}
	return m, damaged
}

// Reopen marks the run unfinished.
func (d *Draft) Reopen() error { return remove(d.path(ManifestFile)) }

// PartTables returns the entries of the parts, which must all be finished.
func (d *Draft) PartTables() ([]Entry, error) {
	var entries []Entry
	for part := range Parts(d.Plan.Jobs...) {
		if part.File(d.Plan.TableFormat) == "" {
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
		entry, err := d.writeSingle(name, rows)
		if err != nil {
			return nil, err
		}
		m.Tables = append(m.Tables, entry)
	}
	return m, nil
}

func (d *Draft) writeSingle(name string, rows reflect.Value) (Entry, error) {
	file, err := d.createTable(name, rows.Type().Elem(), d.Plan.Jobs)
	if err != nil {
		return Entry{}, err
	}
	defer file.Discard()
	if err := file.write(rows.Interface()); err != nil {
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
	if err := atomicfile.WriteBytes(d.path(ManifestFile), data); err != nil {
		return err
	}
	return d.removeMatching(func(name string) bool { return isCheckpoint(name) || atomicfile.IsDraft(name) })
}

func remove(path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot clear the run folder: %w", err)
	}
	return nil
}
