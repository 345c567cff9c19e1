package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/progress"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

// DefaultMemory leaves room on an 8 GB machine.
const DefaultMemory = 4 << 30

// LeastMemory is what the process needs with one worker, however little it is given.
const LeastMemory = 128 << 20

// workerMemory covers a worker's allowance for searching, its share of the window, and the row group that it writes.
const workerMemory = 32 << 20

// Resources are what a process has to work with. They never change a result.
type Resources struct {
	Workers  int   // one for each core by default
	Memory   int64 // bytes; DefaultMemory by default
	Progress *progress.Display
	Puzzles  Registry

	cores chan struct{} // if not nil, limits the workers of several pools together
}

// onCore does some work once a core is free for it.
func (r *Resources) onCore(work func()) {
	if r.cores != nil {
		r.cores <- struct{}{}
		defer func() { <-r.cores }()
	}
	work()
}

// Share fills in the defaults, and lowers the number of workers until they need at most half the memory. The rest is
// the budget for large searches, which wait for their part of it. Share returns a context that holds that budget.
func (r *Resources) Share(ctx context.Context) context.Context {
	r.Memory = cmp.Or(r.Memory, DefaultMemory)
	r.Workers = max(1, min(cmp.Or(r.Workers, runtime.GOMAXPROCS(0)), int(r.Memory/2/workerMemory)))
	return membudget.With(ctx, max(1, r.Memory-int64(r.Workers)*workerMemory))
}

// Options say where and how a plan is run.
type Options struct {
	Resources
	Dir     string
	Force   bool              // replace another plan's run
	Exclude *levels.Exclusion // may be nil
	Against *datasets.Run     // an earlier run for the report to compare with; may be nil

	Aims map[string]analyze.Aim // for an audit: what a campaign asked of its levels, by id

	// Spread, if set, has the parts made elsewhere. Any that it leaves unmade are then made here.
	Spread func(ctx context.Context, draft *folder.Draft) error
}

// ReadEarlier sets Against and Exclude from their paths, so that a mistake there is found before the work and not after.
func (o *Options) ReadEarlier(ctx context.Context, against string, exclude []string) (err error) {
	// A run that read the folder which it replaces could never be resumed.
	const sameFolder = "%s names %s, where this run is to be written; name an earlier run's folder"
	if store.Same(o.Dir, against) {
		return inputerr.Inputf(sameFolder, "--against", against)
	}
	for _, path := range exclude {
		if store.Same(o.Dir, path) {
			return inputerr.Inputf(sameFolder, "--exclude", path)
		}
	}
	if against != "" {
		if o.Against, err = datasets.Open(against); err != nil {
			return err
		}
		if _, err := o.Against.Tables(); err != nil {
			return err
		}
	}
	o.Exclude, err = levels.Exclude(ctx, exclude)
	return err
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
