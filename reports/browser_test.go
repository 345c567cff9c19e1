package reports_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
)

// browserTests share one browser, since starting it costs more than most of them. Those that try the rules, which no
// browser changes, or that take long, run in Chromium alone.
var browserTests = []struct {
	name      string
	run       func(*browser)
	inFirefox bool
}{
	{"legal moves equal Go's", testLegalMoves, false},
	{"hints agree with Go's solver", testHints, false},
	{"every variant is played to its end", testEveryVariant, false},
	{"controls", testControls, true},
	{"marks", testMarks, true},
	{"keyboard and touch", testKeyboardAndTouch, true},
	{"quick clicks", testQuickClicks, true},
	{"dragging", testDragging, true},
	{"the dialog stays open", testTheDialogStaysOpen, true},
	{"a phone held sideways", testAPhoneHeldSideways, true},
	{"frames", testFrames, false},
	{"the level browser", testLevelBrowser, true},
	{"the filter by luck", testFilterByLuck, false},
	{"stars are kept", testStarsAreKept, true},
	{"a hint is followed as it is worded", testFollowingAHint, true},
	{"starred levels reach a pack", testStarredLevelsReachAPack, false},
	{"edges", testEdges, false},
	{"swipes", testSwipes, false},
	{"a long campaign", testLongCampaign, false},
	{"a run", testRunPage, false},
	{"an audit", testAuditPage, false},
	{"a sweep", testSweepTable, false},
	{"a calibration", testCalibrationPage, false},
}

func TestInChromium(t *testing.T) { testIn(t, false) }
func TestInFirefox(t *testing.T)  { testIn(t, true) }

func testIn(t *testing.T, firefox bool) {
	if testing.Short() {
		t.Skip("this test starts a browser")
	}
	var d driver
	if firefox {
		d = startFirefox(t)
	} else {
		d = startChromium(t)
	}
	for _, test := range browserTests {
		if firefox && !test.inFirefox {
			continue
		}
		t.Run(test.name, func(t *testing.T) {
			test.run(&browser{t, d})
			for _, complaint := range d.complaints() {
				t.Error(complaint)
			}
		})
	}
}

// A driver works one tab of a browser as a user would.
type driver interface {
	load(address string, width, height int64) error
	evaluate(script string) (any, error)
	perform(gesture) error
	press(keys string) error // as package kb spells them
	wheel(at point, down float64) error
	complaints() []string // since the last call
}

type point struct{ x, y float64 }

// A gesture presses the mouse or a finger at the start of a path, and lets go at its end.
type gesture struct {
	path          []point
	touch, double bool
}

// A browser is a driver in the service of the test that is running.
type browser struct {
	*testing.T
	driver driver
}

func (b *browser) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// open shows a page from a file, as a designer would, on a screen of some width.
func (b *browser) open(width int64, write func(io.Writer) error) {
	b.Helper()
	b.openOn(width, 800, write)
}

// openOn returns a function that loads the same file again.
func (b *browser) openOn(width, height int64, write func(io.Writer) error) (again func()) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "page.html")
	b.check(atomicfile.Write(path, write))
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	again = func() { b.check(b.driver.load(address.String(), width, height)) }
	again()
	return again
}

// eval returns the value of a script in which $ and $$ find elements.
func eval[T any](b *browser, format string, args ...any) (value T) {
	b.Helper()
	const prelude = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];`
	script := fmt.Sprintf(format, args...)
	result, err := b.driver.evaluate("{" + prelude + script + "}")
	if err != nil {
		b.Fatalf("%.200s: %v", script, err)
	}
	b.check(json.Unmarshal(must(json.Marshal(result)), &value))
	return value
}

// await waits until a script's expression is true.
func (b *browser) await(condition string) {
	b.Helper()
	eval[bool](b, `new Promise((done, fail) => {
		const look = () => %s ? done(true) : setTimeout(look, 5);
		look();
		setTimeout(() => fail(new Error("it stays false")), 30000);
	})`, condition)
}

// settle waits until a dialog that has closed has left the history, since that may scroll the page.
func (b *browser) settle() {
	b.Helper()
	b.await(`$("dialog[open]") || !history.state`)
}

// centre scrolls to an element and returns where it is.
func (b *browser) centre(selector string) point {
	b.Helper()
	at := eval[[2]float64](b, `const e = $(%q); e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2]`, selector)
	return point{at[0], at[1]}
}

func (b *browser) gesture(g gesture) {
	b.Helper()
	b.check(b.driver.perform(g))
	b.settle()
}

func (b *browser) press(keys string) {
	b.Helper()
	b.check(b.driver.press(keys))
	b.settle()
}

// click clicks the mouse where an element is, so it fails if something else is in the way.
func (b *browser) click(selectors ...string) {
	b.Helper()
	for _, selector := range selectors {
		b.gesture(gesture{path: []point{b.centre(selector)}})
	}
}

// tap is click with a finger.
func (b *browser) tap(selectors ...string) {
	b.Helper()
	for _, selector := range selectors {
		b.gesture(gesture{touch: true, path: []point{b.centre(selector)}})
	}
}

// swipe moves a finger from the middle of an element by so many pixels.
func (b *browser) swipe(selector string, right, down float64) {
	b.Helper()
	at := b.centre(selector)
	b.gesture(gesture{touch: true, path: []point{at, {at.x + 0.6*right, at.y + 0.6*down}, {at.x + right, at.y + down}}})
}

// wantInView checks that the middle of an element is on the screen, with nothing over it.
func (b *browser) wantInView(selector string) {
	b.Helper()
	if !eval[bool](b, `const e = $(%q), r = e.getBoundingClientRect();
		e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2))`, selector) {
		b.Errorf("%s is not in view", selector)
	}
}

// wantTappable checks that an element has the 44 pixels each way that a finger needs.
func (b *browser) wantTappable(selector string) {
	b.Helper()
	if size := eval[[2]float64](b, `const r = $(%q).getBoundingClientRect(); [r.width, r.height]`, selector); min(size[0], size[1]) < 44 {
		b.Errorf("%s measures %v pixels", selector, size)
	}
}

func (b *browser) wantText(selector, want string) {
	b.Helper()
	if got := eval[string](b, `$(%q).textContent`, selector); !strings.Contains(got, want) {
		b.Errorf("%s reads %q, want %q in it", selector, got, want)
	}
}

func (b *browser) wantCount(selector string, want int) {
	b.Helper()
	if got := eval[int](b, `$$(%q).length`, selector); got != want {
		b.Errorf("the page has %d of %s, want %d", got, selector, want)
	}
}
