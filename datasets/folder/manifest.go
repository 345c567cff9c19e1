package folder

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Manifest vouches for a finished run.
type Manifest struct {
	Format     int       `json:"format"`
	PlanSHA256 string    `json:"plan_sha256"`
	TimedOut   bool      `json:"timed_out"` // a timeout fired, so another run may give other tables
	Excluded   *Excluded `json:"excluded"`
	Tables     []Entry   `json:"tables"`
}

// Excluded records the ids that a run was not to keep, and where they came from.
type Excluded struct {
	plan.Exclusion
	Sources []ExcludedSource `json:"sources"`
}

// An ExcludedSource is a ledger or an earlier run.
type ExcludedSource struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// An Entry vouches for one table.
type Entry struct {
	Path   string `json:"path"` // within the folder, with forward slashes
	Rows   int64  `json:"rows"`
	SHA256 string `json:"sha256"`
}

// Use checks the table's hash, and only then hands its content to read.
func (e Entry) Use(dir string, read func(*io.SectionReader) error) error {
	at, err := placeAt(context.Background(), dir)
	if err != nil {
		return err
	}
	return at.use(e, read)
}

// Check returns an error unless the table has the recorded hash and number of rows.
func (e Entry) Check(dir string) error {
	at, err := placeAt(context.Background(), dir)
	if err != nil {
		return err
	}
	return at.check(e)
}

// Open returns the plan and the manifest of a finished run, having checked each against the other.
func Open(dir string) (*plan.Plan, *Manifest, error) {
	at, err := placeAt(context.Background(), dir)
	if err != nil {
		return nil, nil, err
	}
	p, sum, planErr := at.readPlan()
	if unlessDamage(planErr) != nil {
		return nil, nil, planErr
	}
	m, err := at.readManifest()
	switch {
	case unlessDamage(err) != nil:
		return nil, nil, err
	case errors.Is(err, fs.ErrNotExist) && errors.Is(planErr, fs.ErrNotExist):
		return nil, nil, at.notARun()
	case planErr != nil:
		return nil, nil, planErr
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("%s has no %s, so the run is unfinished; run its command again, or merge it if it is a shard", dir, ManifestFile)
	case err != nil:
		return nil, nil, err
	}
	return p, m, at.checkManifest(m, p, sum)
}

// checkManifest checks that a manifest has just the plan's hash, exclusion and tables, and so that none of its paths
// leaves the folder.
func (at place) checkManifest(m *Manifest, p *plan.Plan, planSHA256 string) error {
	if m.PlanSHA256 != planSHA256 {
		return at.damaged(PlanFile, "its SHA-256 is not the one in "+ManifestFile)
	}
	if (m.Excluded == nil) != (p.Excluded == nil) || m.Excluded != nil && m.Excluded.Exclusion != *p.Excluded {
		return at.damaged(ManifestFile, "it does not exclude what the plan does")
	}
	listed, found := m.files(), 0
	expect := func(name string) error {
		found++
		if !listed(name) {
			return at.damaged(ManifestFile, "it does not list "+name)
		}
		return nil
	}
	for part := range Parts(p.Jobs...) {
		if name := part.File(p); name != "" {
			if err := expect(name); err != nil {
				return err
			}
		}
	}
	for name := range Singles(&row.Tables{}, p) {
		if err := expect(name); err != nil {
			return err
		}
	}
	if found != len(m.Tables) {
		return at.damaged(ManifestFile, "it lists a table that the plan does not make")
	}
	return nil
}

func encodeDocument(document any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return out.Bytes(), err
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
