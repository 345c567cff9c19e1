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
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A place is a folder that may hold a run. Its methods read files, and believe none before checking it.
type place struct {
	Dir   string
	Store store.Store
}

func placeAt(ctx context.Context, dir string) (place, error) {
	s, err := store.At(ctx, dir)
	return place{dir, s}, err
}

// A damageError says that a file of a run is missing, or is not as it was written.
type damageError struct {
	file, state string
	cause       error
}

func (e *damageError) Error() string {
	return fmt.Sprintf("%s is %s; the command that made the run will rebuild it", e.file, e.state)
}

func (e *damageError) Unwrap() error { return e.cause }

// IsDamage tells an error about a missing or damaged file, which can be made again, from a failure to read one.
func IsDamage(err error) bool {
	_, ok := errors.AsType[*damageError](err)
	return ok
}

// unlessDamage returns nil for damage, and any other error as it is.
func unlessDamage(err error) error {
	if IsDamage(err) {
		return nil
	}
	return err
}

func (at place) damaged(name string, why any) error {
	return &damageError{file: store.Join(at.Dir, name), state: fmt.Sprintf("damaged (%v)", why)}
}

func (at place) unreadable(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return &damageError{store.Join(at.Dir, name), "missing", err}
	}
	return err
}

func (at place) notARun() error {
	return inputerr.Inputf("%s is not a run folder: it has no %s; name the folder that run wrote with -o", at.Dir, PlanFile)
}

func (at place) use(e Entry, read func(*io.SectionReader) error) error {
	file, err := at.Store.Open(e.Path)
	if err != nil {
		return at.unreadable(e.Path, err)
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	if err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != e.SHA256 {
		return at.damaged(e.Path, "its SHA-256 is not the one recorded")
	}
	return read(io.NewSectionReader(file, 0, size))
}

func (at place) check(e Entry) error {
	return at.use(e, func(content *io.SectionReader) error {
		rows, err := columnar.Count(content, path.Ext(e.Path)[1:])
		if err != nil {
			return at.damaged(e.Path, err)
		}
		if rows != e.Rows {
			return at.damaged(ManifestFile, fmt.Sprintf("it gives %s %d rows, not %d", e.Path, e.Rows, rows))
		}
		return nil
	})
}

func (at place) readManifest() (*Manifest, error) {
	var m Manifest
	_, err := at.readDocument(ManifestFile, &m)
	return &m, err
}

// JobName matches the names that a job may have, which are safe in a file's name.
var JobName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,100}$`)

// readPlan returns the plan, and the SHA-256 of its file.
func (at place) readPlan() (*plan.Plan, string, error) {
	var p plan.Plan
	sum, err := at.readDocument(PlanFile, &p)
	if err != nil {
		return nil, "", err
	}
	valid := len(p.Jobs) > 0 && (p.TableFormat == columnar.Parquet || p.TableFormat == columnar.Arrow)
	for _, job := range p.Jobs {
		valid = valid && JobName.MatchString(job.Name) && job.Count >= 0 && job.PartRows > 0
	}
	if !valid {
		return nil, "", at.damaged(PlanFile, "it does not describe a run")
	}
	return &p, sum, nil
}

// readDocument looks at the format number first, since a newer format may have any other content.
func (at place) readDocument(name string, document any) (sum string, err error) {
	data, err := store.Read(at.Store, name)
	if err != nil {
		return "", at.unreadable(name, err)
	}
	var head struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(data, &head) == nil && head.Format > plan.Format {
		return "", inputerr.Inputf("%s has format %d, and this puzzlemill reads up to format %d; install a newer puzzlemill",
			store.Join(at.Dir, name), head.Format, plan.Format)
	}
	if head.Format < 1 || json.Unmarshal(data, document) != nil {
		return "", at.damaged(name, "it is not the JSON that puzzlemill writes")
	}
	return hashOf(data), nil
}

// Owns reports whether a location is one at which some run, finished or not, keeps a file.
func Owns(ctx context.Context, file string) (bool, error) {
	dir, name, err := store.Split(file)
	if err != nil {
		return false, err
	}
	name = strings.ToLower(name) // some disks ignore the case
	isTable := path.Ext(name) == "."+columnar.Parquet || path.Ext(name) == "."+columnar.Arrow
	if !isTable && !strings.HasSuffix(name, checkpointSuffix) && !slices.Contains(documents, name) {
		return false, nil
	}
	if owns, err := holdsRun(ctx, dir); owns || err != nil {
		return owns, err
	}
	parent, inner, err := store.Split(dir)
	if err != nil || slices.Contains(documents, name) || !slices.Contains([]string{levelsDir, dealsDir, workDir}, strings.ToLower(inner)) {
		return false, nil //nolint:nilerr // only the root of a bucket cannot be split, and nothing lies above it
	}
	return holdsRun(ctx, parent)
}

// holdsRun reports whether a folder has the plan or the manifest of a run, even one of a newer format.
func holdsRun(ctx context.Context, dir string) (bool, error) {
	at, err := placeAt(ctx, dir)
	if err != nil {
		return false, err
	}
	for _, name := range []string{PlanFile, ManifestFile} {
		data, err := store.Read(at.Store, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		if bytes.Contains(data, []byte(`"table_format"`)) || bytes.Contains(data, []byte(`"plan_sha256"`)) {
			return true, nil
		}
	}
	return false, nil
}
