package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/reports"
)

// A Request is Options as a user gives them, on the command line or from Go: by their paths.
type Request struct {
	Resources
	Dir     string
	Force   bool
	Against string
	Exclude []string
}

// Open reads what the request names, so that a mistake there is found before the work and not after it.
func (r Request) Open(ctx context.Context) (options Options, err error) {
	options = Options{Resources: r.Resources, Dir: r.Dir, Force: r.Force}
	if err := elsewhere(r.Dir, "--against", r.Against); err != nil {
		return options, err
	}
	if err := elsewhere(r.Dir, "--exclude", r.Exclude...); err != nil {
		return options, err
	}
	if r.Against != "" {
		if options.Against, err = datasets.Open(r.Against); err != nil {
			return options, err
		}
		if _, err := options.Against.Tables(); err != nil {
			return options, err
		}
	}
	options.Exclude, err = levels.Exclude(ctx, r.Exclude)
	return options, err
}

// elsewhere refuses a flag that would have a run read the folder that it replaces, for it could then never resume.
func elsewhere(dir, flag string, paths ...string) error {
	for _, path := range paths {
		if store.Same(dir, path) {
			return inputerr.Inputf("%s names %s, where this run is to be written; name an earlier run's folder", flag, path)
		}
	}
	return nil
}

var (
	unsafeInName = regexp.MustCompile(`^\.|\.$|[^\pL\pN._-]`)
	deviceName   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// DefaultDir returns runs/NAME. A name that has to be changed to be safe gets a hash, so that no two share a folder.
func DefaultDir(name string) string {
	safe := strings.ToValidUTF8(fmt.Sprintf("%.50s", unsafeInName.ReplaceAllString(name, "_")), "_")
	if sum := sha256.Sum256([]byte(name)); safe != name || deviceName.MatchString(name) {
		safe = fmt.Sprintf("%s-%x", strings.ReplaceAll(safe, ".", "_"), sum[:3])
	}
	return filepath.Join("runs", safe)
}

// A CheckError says that the work finished but a check did not hold, in a line for each.
type CheckError []string

func (e CheckError) Error() string { return strings.Join(e, "\n") }

// Check returns a CheckError if the report has failures.
func Check(report *reports.Report) error {
	if failures := report.Failures(); len(failures) > 0 {
		return CheckError(failures)
	}
	return nil
}
