package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// prepare makes the folder this plan's, without harm to anything that puzzlemill did not write.
func (d *Draft) prepare(planJSON []byte, force bool) error {
	old, sum, planErr := d.readPlan()
	m, manifestErr := d.readManifest()
	if err := cmp.Or(unlessDamage(planErr), unlessDamage(manifestErr)); err != nil {
		return err
	}
	if sum == d.PlanSHA256 {
		return nil
	}
	files, err := d.files()
	if err != nil {
		return err
	}
	finished := manifestErr == nil && m.PlanSHA256 != "" // and not some manifest.json of the user's
	if finished && m.PlanSHA256 == d.PlanSHA256 || !finished && d.hasOwnCheckpoint(files) {
		return d.writePlan(planJSON) // the run is this one, and only its plan.json has been harmed
	}

	var made func(name string) bool
	var difference string
	switch {
	case finished && m.PlanSHA256 != sum:
		made, difference = m.files(), "its "+PlanFile+" is missing or damaged"
	case planErr == nil:
		made, difference = madeBy(old), Difference(old, d.Plan)
	default:
		if name := d.foreignFile(files, func(string) bool { return false }); name != "" {
			return inputerr.Inputf("%s has no plan of a run, and a run would replace its %s; move that away, or name another folder with -o", d.Dir, name)
		}
		return d.writePlan(planJSON)
	}
	if !force {
		return inputerr.Inputf("%s holds another run (%s); name another folder with -o, or replace it with --force", d.Dir, difference)
	}
	if name := d.foreignFile(files, made); name != "" {
		return inputerr.Inputf("%s in %s is not of the run there, and the new run would replace it; move it away first", name, d.Dir)
	}
	// The manifest goes first and the plan last, so that a kill in between leaves an unfinished run.
	if err := d.Reopen(); err != nil {
		return err
	}
	if err := d.removeMatching(func(name string) bool { return name != PlanFile && made(name) || isCheckpoint(name) }); err != nil {
		return err
	}
	return d.writePlan(planJSON)
}

func (d *Draft) writePlan(planJSON []byte) error {
	if d.Plan.Secret() {
		return d.Store.WritePrivate(PlanFile, planJSON)
	}
	return store.WriteBytes(d.Store, PlanFile, planJSON)
}

// resumeSecret replaces a seed that has just been drawn with the one that was drawn for the folder's run, so that the
// same command resumes. Under force the old seed is kept only if the folder holds this same run, unfinished, because
// the deals of any other run may have been played already.
func (at place) resumeSecret(p *plan.Plan, force bool) error {
	old, sum, err := at.readPlan()
	if err != nil || !old.HasDrawnSeed() {
		return unlessDamage(err)
	}
	resumed := *p
	resumed.Seed = old.Seed
	planJSON, err := encodeDocument(&resumed)
	if err != nil {
		return err
	}
	_, err = at.readManifest()
	if !force || errors.Is(err, fs.ErrNotExist) && hashOf(planJSON) == sum {
		p.Seed = old.Seed
	}
	return unlessDamage(err)
}

// hasOwnCheckpoint reports whether the checkpoints among the files are this plan's. A few are enough to tell.
func (d *Draft) hasOwnCheckpoint(files []string) bool {
	names := checkpointsAmong(files, "")
	return slices.ContainsFunc(names[:min(len(names), 4)], func(name string) bool { return d.ReadCheckpoint(name, nil) == nil })
}

// foreignFile returns one of the files that this run would replace, and that no earlier run made.
func (d *Draft) foreignFile(files []string, made func(name string) bool) string {
	wanted := madeBy(d.Plan)
	for _, name := range files {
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
		job := p.Job(strings.TrimPrefix(match[1], underscoreGuard))
		number, err := strconv.ParseInt(match[2], 10, 64)
		return job != nil && err == nil && number < job.Parts() && Part{job, number}.File(p) == name
	}
}

// files lists the places where puzzlemill writes.
func (d *Draft) files() ([]string, error) {
	var all []string
	for _, dir := range []string{".", levelsDir, dealsDir, workDir} {
		names, err := d.Store.List(dir)
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	return all, nil
}

func (d *Draft) removeMatching(matches func(name string) bool) error {
	files, err := d.files()
	if err != nil {
		return err
	}
	return d.Store.Remove(slices.DeleteFunc(files, func(name string) bool { return !matches(name) })...)
}

// Difference says in a few words how one plan differs from another.
func Difference(there, here *plan.Plan) string {
	excluded := func(p *plan.Plan) plan.Exclusion { return *cmp.Or(p.Excluded, &plan.Exclusion{}) }
	switch {
	case there.Seed != here.Seed:
		return fmt.Sprintf("its seed is %q, not %q", there.ShownSeed(), here.ShownSeed())
	case there.TableFormat != here.TableFormat:
		return fmt.Sprintf("its format is %s, not %s", there.TableFormat, here.TableFormat)
	case excluded(there).Count != excluded(here).Count:
		return fmt.Sprintf("it excludes other levels: %d of them, against %d", excluded(there).Count, excluded(here).Count)
	case excluded(there) != excluded(here):
		return "it was made with another --exclude"
	case there.Build() != here.Build():
		return fmt.Sprintf("it was made by %s, not %s", there.Build(), here.Build())
	}
	for i := range min(len(there.Jobs), len(here.Jobs)) {
		if keys := there.Jobs[i].Differences(&here.Jobs[i]); len(keys) > 0 {
			return fmt.Sprintf("its job %s differs in %s", there.Jobs[i].Name, strings.Join(keys, ", "))
		}
	}
	return "its recipe has other jobs"
}
