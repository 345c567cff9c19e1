package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/store/columnar"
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

// Damaged returns the error for a file of a run that is not as it was written.
func Damaged(dir, name string, why any) error {
	return fmt.Errorf("%s is damaged (%v); the command that made the run will rebuild it", filepath.Join(dir, name), why)
}

func unreadable(dir, name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing; the command that made the run will rebuild it", filepath.Join(dir, name))
	}
	return err
}

// Use checks the table's hash, and only then hands its content to read.
func (e Entry) Use(dir string, read func(*io.SectionReader) error) error {
	file, err := os.Open(filepath.Join(dir, e.Path))
	if err != nil {
		return unreadable(dir, e.Path, err)
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	if err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != e.SHA256 {
		return Damaged(dir, e.Path, "its SHA-256 is not the one recorded")
	}
	return read(io.NewSectionReader(file, 0, size))
}

// Check returns an error unless the table has the recorded hash and number of rows.
func (e Entry) Check(dir string) error {
	return e.Use(dir, func(content *io.SectionReader) error {
		rows, err := columnar.Count(content, filepath.Ext(e.Path)[1:])
		if err != nil {
			return Damaged(dir, e.Path, err)
		}
		if rows != e.Rows {
			return Damaged(dir, ManifestFile, fmt.Sprintf("it gives %s %d rows, not %d", e.Path, e.Rows, rows))
		}
		return nil
	})
}

// Open returns the plan and the manifest of a finished run, having checked each against the other.
func Open(dir string) (*plan.Plan, *Manifest, error) {
	p, sum, planErr := ReadPlan(dir)
	m, err := readManifest(dir)
	switch {
	case inputerr.IsInput(err):
		return nil, nil, err
	case errors.Is(err, fs.ErrNotExist) && errors.Is(planErr, fs.ErrNotExist):
		return nil, nil, notARun(dir)
	case planErr != nil:
		return nil, nil, unreadable(dir, PlanFile, planErr)
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("%s has no %s, so the run is unfinished; run its command again, or merge it if it is a shard", dir, ManifestFile)
	case err != nil:
		return nil, nil, err
	case sum != m.PlanSHA256:
		return nil, nil, Damaged(dir, PlanFile, "its SHA-256 is not the one in "+ManifestFile)
	}
	return p, m, m.checkAgainst(dir, p)
}

func notARun(dir string) error {
	return inputerr.Inputf("%s is not a run folder: it has no %s; name the folder that run wrote with -o", dir, PlanFile)
}

// checkAgainst checks that the manifest has just the plan's exclusion and tables, and so that none of its paths leaves the folder.
func (m *Manifest) checkAgainst(dir string, p *plan.Plan) error {
	if (m.Excluded == nil) != (p.Excluded == nil) || m.Excluded != nil && m.Excluded.Exclusion != *p.Excluded {
		return Damaged(dir, ManifestFile, "it does not exclude what the plan does")
	}
	listed, found := m.files(), 0
	expect := func(name string) error {
		found++
		if !listed(name) {
			return Damaged(dir, ManifestFile, "it does not list "+name)
		}
		return nil
	}
	for part := range Parts(p.Jobs...) {
		if name := part.File(p.TableFormat); name != "" {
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
		return Damaged(dir, ManifestFile, "it lists a table that the plan does not make")
	}
	return nil
}

func readManifest(dir string) (*Manifest, error) {
	var m Manifest
	_, err := readDocument(dir, ManifestFile, &m)
	return &m, err
}

// JobName matches the names that a job may have, which are safe in a file's name.
var JobName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,100}$`)

// ReadPlan returns a folder's plan, and the SHA-256 of its file.
func ReadPlan(dir string) (*plan.Plan, string, error) {
	var p plan.Plan
	sum, err := readDocument(dir, PlanFile, &p)
	if err != nil {
		return nil, "", err
	}
	valid := len(p.Jobs) > 0 && (p.TableFormat == columnar.Parquet || p.TableFormat == columnar.Arrow)
	for _, job := range p.Jobs {
		valid = valid && JobName.MatchString(job.Name) && job.Count >= 0 && job.PartRows > 0
	}
	if !valid {
		return nil, "", Damaged(dir, PlanFile, "it does not describe a run")
	}
	return &p, sum, nil
}

// readDocument looks at the format number first, since a newer format may have any other content.
func readDocument(dir, name string, document any) (sum string, err error) {
	path := filepath.Join(dir, name)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", notARun(dir)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var head struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(data, &head) == nil && head.Format > plan.Format {
		return "", inputerr.Inputf("%s has format %d, and this puzzlemill reads up to format %d; install a newer puzzlemill", path, head.Format, plan.Format)
	}
	if head.Format < 1 || json.Unmarshal(data, document) != nil {
		return "", Damaged(dir, name, "it is not the JSON that puzzlemill writes")
	}
	return hashOf(data), nil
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
