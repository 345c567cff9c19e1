// Package progress shows how long work is going: as a bar on a terminal, and as a plain line now and then in a log.
package progress

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barEvery = 200 * time.Millisecond
	logEvery = 10 * time.Second
)

// A Display is safe for concurrent use, and a nil one shows nothing. Workers only count; a goroutine of its own draws.
type Display struct {
	out      io.Writer
	terminal bool
	stop     func()

	mu    sync.Mutex
	tasks []*task // the unfinished ones; the first is shown
	shown *task
	bar   *progressbar.ProgressBar
}

type task struct {
	name        string
	done, total int64
	skipped     int64 // done by an earlier run, and so no part of the rate
	began       time.Time
}

// IsTerminal reports whether a person is likely to be watching w.
func IsTerminal(w any) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Start begins to show progress on out. The caller must call Stop.
func Start(out io.Writer) *Display {
	d := &Display{out: out, terminal: IsTerminal(out)}
	every := logEvery
	if d.terminal {
		every = barEvery
	}
	var drawing sync.WaitGroup
	stopped := make(chan struct{})
	d.stop = sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
		d.Above(func() {})
	})
	drawing.Go(func() {
		for tick := time.Tick(every); ; {
			select {
			case <-tick:
				d.draw()
			case <-stopped:
				return
			}
		}
	})
	return d
}

// Stop ends the display and wipes its bar.
func (d *Display) Stop() { d.stop() }

// Add counts n more of a task's total as done.
func (d *Display) Add(name string, n, total int64) {
	d.update(name, total, false, func(t *task) { t.done += n })
}

// Skip counts n more as done by an earlier run.
func (d *Display) Skip(name string, n, total int64) {
	d.update(name, total, false, func(t *task) { t.done, t.skipped = t.done+n, t.skipped+n })
}

// Tables reports on the building of search tables, which is shown first because the rest waits for it.
func (d *Display) Tables(done, total int64) {
	d.update("building tables", total, true, func(t *task) { t.done = done })
}

func (d *Display) update(name string, total int64, urgent bool, change func(*task)) {
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	at := slices.IndexFunc(d.tasks, func(t *task) bool { return t.name == name })
	if at < 0 {
		at = len(d.tasks)
		if urgent {
			at = 0
		}
		d.tasks = slices.Insert(d.tasks, at, &task{name: name, began: time.Now()})
	}
	t := d.tasks[at]
	t.total = total
	change(t)
	if t.done >= t.total {
		d.tasks = slices.Delete(d.tasks, at, at+1)
	}
}

// Above wipes the bar while show prints. The bar comes back below.
func (d *Display) Above(show func()) {
	if d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.wipe()
	}
	show()
}

// Warnf prints a line that stays.
func (d *Display) Warnf(format string, args ...any) {
	if d != nil {
		d.Above(func() { fmt.Fprintf(d.out, format+"\n", args...) })
	}
}

func (d *Display) wipe() {
	if d.bar != nil {
		_ = d.bar.Clear() // progress that cannot be shown is no reason to stop the work
	}
	d.bar, d.shown = nil, nil
}

func (d *Display) draw() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.tasks) == 0 {
		d.wipe()
		return
	}
	t := d.tasks[0]
	if !d.terminal {
		fmt.Fprintf(d.out, "%s: %s\n", t.name, t.pace(time.Since(t.began)))
		return
	}
	if d.shown != t {
		d.wipe()
		d.shown, d.bar = t, progressbar.NewOptions64(t.total, progressbar.OptionSetWriter(d.out), progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	d.bar.ChangeMax64(t.total)
	d.bar.Describe(t.label(time.Since(t.began), d.columns()))
	_ = d.bar.Set64(t.done)
}

// columns returns the terminal's width, which may change at any time.
func (d *Display) columns() int {
	if file, ok := d.out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

// label is what follows the bar. The bar shrinks to make room, but a line that wraps even so is never wiped.
func (t *task) label(elapsed time.Duration, columns int) string {
	const emptyBar = len(" 100% | |   ") + 1 // some terminals wrap on reaching the last column
	return fmt.Sprintf("%.*s", max(0, columns-emptyBar), fmt.Sprintf("%.*s: %s", min(20, columns/4), t.name, t.pace(elapsed)))
}

// pace is the count, the rate and the time left. The bar's own would count skipped rows as made in no time.
func (t *task) pace(elapsed time.Duration) string {
	short := func(x float64) string {
		value, prefix := humanize.ComputeSI(max(x, 1))
		if x < 1e4 {
			value, prefix = x, ""
		}
		return humanize.FtoaWithDigits(value, 1) + prefix
	}
	text := short(float64(t.done)) + " of " + short(float64(t.total))
	if rate := float64(t.done-t.skipped) / elapsed.Seconds(); rate > 0 {
		left := time.Duration(min(float64(t.total-t.done)/rate, 1e9)) * time.Second
		unit := "s"
		if rate < 1 {
			rate, unit = rate*3600, "h"
		}
		text += fmt.Sprintf(", %s/%s, %v left", short(rate), unit, left)
	}
	return text
}
