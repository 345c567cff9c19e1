package folder

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/store/atomicfile"
)

const lockFile = ".puzzlemill-lock"

// lock takes the operating system's lock on a file in the folder, which ends with the process however that ends.
func lock(dir string) (unlock func(), err error) {
	name := dir + string(os.PathSeparator) + lockFile
	for {
		file := flock.New(name, flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
		locked, err := file.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
		}
		if !locked {
			return nil, fmt.Errorf("%s is busy: another run is writing there; wait for it, or name another folder with -o", dir)
		}
		if !replaced(file) {
			return func() {
				removed := os.Remove(name) == nil
				_ = file.Unlock()
				if !removed {
					_ = os.Remove(name) // Windows removes only a file that nobody has open
				}
			}, nil
		}
		_ = file.Unlock() // the last holder removed this file just as it was opened
	}
}

// replaced reports whether a lock's file is known to have lost its name.
func replaced(file *flock.Flock) bool {
	held, heldErr := file.Stat()
	named, err := os.Stat(file.Path())
	return heldErr == nil && (err != nil || !os.SameFile(held, named))
}

// prepare makes the folder this plan's, without harm to anything that puzzlemill did not write.
func (d *Draft) prepare(planJSON []byte, force bool) error {
	old, sum, err := ReadPlan(d.Dir)
	m, manifestErr := readManifest(d.Dir)
	for _, newer := range []error{err, manifestErr} {
		if inputerr.IsInput(newer) {
			return newer
		}
	}
	finished := manifestErr == nil && m.PlanSHA256 != "" // and not some manifest.json of the user's
	if sum == d.PlanSHA256 {
		return nil
	}
	if finished && m.PlanSHA256 == d.PlanSHA256 || !finished && d.hasOwnCheckpoint() {
		return atomicfile.WriteBytes(d.path(PlanFile), planJSON) // the run is this one, and only its plan.json has been harmed
	}

	var made func(name string) bool
	var difference string
	switch {
	case finished && m.PlanSHA256 != sum:
		made, difference = m.files(), "its "+PlanFile+" is missing or damaged"
	case err == nil:
		made, difference = madeBy(old), Difference(old, d.Plan)
	default:
		if name := d.foreignFile(func(string) bool { return false }); name != "" {
			return inputerr.Inputf("%s has no plan of a run, and a run would replace its %s; move that away, or name another folder with -o", d.Dir, name)
		}
		return atomicfile.WriteBytes(d.path(PlanFile), planJSON)
	}
	if !force {
		return inputerr.Inputf("%s holds another run (%s); name another folder with -o, or replace it with --force", d.Dir, difference)
	}
	if err := d.clear(made); err != nil {
		return err
	}
	return atomicfile.WriteBytes(d.path(PlanFile), planJSON)
}

// clear removes the files that another run made, but for its plan.
func (d *Draft) clear(made func(name string) bool) error {
	if name := d.foreignFile(made); name != "" {
		return inputerr.Inputf("%s in %s is not of the run there, and the new run would replace it; move it away first", name, d.Dir)
	}
	// The manifest goes first and the plan last, so that a kill in between leaves an unfinished run.
	if err := d.Reopen(); err != nil {
		return err
	}
	return d.removeMatching(func(name string) bool { return name != PlanFile && made(name) || isCheckpoint(name) })
}

// hasOwnCheckpoint reports whether the checkpoints in the folder bear this plan's checksum. A few are enough to tell.
func (d *Draft) hasOwnCheckpoint() bool {
	checkpoints := d.Checkpoints("")
	return slices.ContainsFunc(checkpoints[:min(len(checkpoints), 4)], func(name string) bool { return d.ReadCheckpoint(name, nil) == nil })
}

// foreignFile returns a file that this run would replace, and that no earlier run made.
func (d *Draft) foreignFile(made func(name string) bool) string {
	wanted := madeBy(d.Plan)
	for _, name := range d.files() {
		if wanted(name) && !made(name) {
			return name
		}
	}
	return ""
}

// documents are the files of a finished run that are not tables.
var documents = []string{PlanFile, ManifestFile, ReportFile, SummaryFile}

// files returns a test of whether the manifest's run has a file of that name.
func (m *Manifest) files() func(name string) bool {
	listed := map[string]bool{}
	for _, entry := range m.Tables {
		listed[entry.Path] = true
	}
	return func(name string) bool { return listed[name] || slices.Contains(documents, name) }
}

var partName = regexp.MustCompile(`^\w+/(.+)-(\d+)\.\w+$`)

// madeBy returns a test of whether a finished run of p has a file of that name.
func madeBy(p *plan.Plan) func(name string) bool {
	single := slices.Clone(documents)
	for name := range Singles(&row.Tables{}, p) {
		single = append(single, name)
	}
	return func(name string) bool {
		match := partName.FindStringSubmatch(name)
		if match == nil {
			return slices.Contains(single, name)
		}
		job := p.Job(match[1])
		number, err := strconv.ParseInt(match[2], 10, 64)
		return job != nil && err == nil && number < job.Parts() && Part{job, number}.File(p.TableFormat) == name
	}
}

// files lists the places where puzzlemill writes. One that cannot be listed is taken as empty: writing there fails.
func (d *Draft) files() []string {
	var names []string
	for _, dir := range []string{".", levelsDir, dealsDir, workDir} {
		entries, _ := os.ReadDir(d.path(dir))
		for _, entry := range entries {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// removeMatching removes the files that match, and the folders that this leaves empty.
func (d *Draft) removeMatching(matches func(name string) bool) error {
	emptied := map[string]bool{}
	for _, name := range d.files() {
		if matches(name) {
			if err := remove(d.path(name)); err != nil {
				return err
			}
			emptied[path.Dir(name)] = true
		}
	}
	delete(emptied, ".")
	for dir := range emptied {
		// Remove spares a folder with files in it, but not a link to one, as to levels on a larger disk.
		if info, err := os.Lstat(d.path(dir)); err == nil && info.IsDir() {
			_ = os.Remove(d.path(dir))
		}
	}
	return nil
}

// Difference says in a few words how one plan differs from another.
func Difference(there, here *plan.Plan) string {
	excluded := func(p *plan.Plan) plan.Exclusion { return *cmp.Or(p.Excluded, &plan.Exclusion{}) }
	switch {
	case there.Seed != here.Seed:
		return fmt.Sprintf("its seed is %q, not %q", there.Seed, here.Seed)
	case there.TableFormat != here.TableFormat:
		return fmt.Sprintf("its format is %s, not %s", there.TableFormat, here.TableFormat)
	case excluded(there).Count != excluded(here).Count:
		return fmt.Sprintf("it excludes other levels: %d of them, against %d", excluded(there).Count, excluded(here).Count)
	case excluded(there) != excluded(here):
		return "it was made with another --exclude"
	case there.Version != here.Version:
		return fmt.Sprintf("it was made by puzzlemill %s, not %s", there.Version, here.Version)
	}
	for i := range min(len(there.Jobs), len(here.Jobs)) {
		if keys := there.Jobs[i].Differences(&here.Jobs[i]); len(keys) > 0 {
			return fmt.Sprintf("its job %s differs in %s", there.Jobs[i].Name, strings.Join(keys, ", "))
		}
	}
	return "its recipe has other jobs"
}
