package reports_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/puzzlemill/puzzlemill/internal/store/atomicfile"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// TestInChromium runs everything that needs a browser, since starting one costs more than most of the tests.
func TestInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("this test starts a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testfiles.Program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root without it.
		chromedp.WSURLReadTimeout(time.Minute),
	)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()

	b := &browser{ctx: ctx}
	if err := chromedp.Listen(ctx, b.hear); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name string
		run  func(*browser)
	}{
		{"legal moves equal Go's", testLegalMoves},
		{"every variant is played to its end", testEveryVariant},
		{"controls", testControls},
		{"keyboard and touch", testKeyboardAndTouch},
		{"quick clicks", testQuickClicks},
		{"a run", testRunPage},
		{"an audit", testAuditPage},
	} {
		t.Run(test.name, func(t *testing.T) {
			b.T = t
			test.run(b)
			b.mu.Lock()
			defer b.mu.Unlock()
			for _, complaint := range b.complaints {
				t.Error(complaint)
			}
			b.complaints = nil
		})
	}
}

// A browser is one tab, in the service of the test that is running.
type browser struct {
	*testing.T
	ctx   context.Context
	loads atomic.Int64 // requests for the page itself

	mu         sync.Mutex
	complaints []string // anything on the console, and any request but for the page itself
}

func (b *browser) hear(event any) {
	var complaint any
	switch e := event.(type) {
	case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled, *log.EventEntryAdded:
		complaint = e
	case *network.EventRequestWillBeSent:
		if strings.HasSuffix(e.Request.URL, "/page.html") {
			b.loads.Add(1)
		} else {
			complaint = "a request for " + e.Request.URL
		}
	}
	if complaint != nil {
		text, _ := json.Marshal(complaint)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.complaints = append(b.complaints, string(text))
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// open shows a page from a file, as a designer would, on a screen of some width.
func (b *browser) open(width int64, write func(io.Writer) error) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "page.html")
	if err := atomicfile.Write(path, write); err != nil {
		b.Fatal(err)
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	b.do(chromedp.EmulateViewport(width, 800, chromedp.EmulateTouch), chromedp.Navigate(address.String()))
	if b.loads.Swap(0) == 0 {
		b.Fatal("the page's own request went unheard, so others would too")
	}
}

// eval returns the value of a script in which $ and $$ find elements.
func eval[T any](b *browser, format string, args ...any) T {
	b.Helper()
	const prelude = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];`
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T]("{"+prelude+fmt.Sprintf(format, args...)+"}", chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// centre scrolls to an element and returns where it is.
func (b *browser) centre(selector string) (x, y float64) {
	b.Helper()
	at := eval[[2]float64](b, `const e = $(%q); e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2]`, selector)
	return at[0], at[1]
}

// click clicks the mouse where an element is, so it fails if something else is in the way.
func (b *browser) click(selectors ...string) {
	b.Helper()
	for _, selector := range selectors {
		b.do(chromedp.MouseClickXY(b.centre(selector)))
		b.awaitHistory()
	}
}

// awaitHistory waits until a dialog that has closed has left the history, since that may scroll the page.
func (b *browser) awaitHistory() {
	b.Helper()
	eval[bool](b, `new Promise((done) => { const look = () => $("dialog[open]") || !history.state ? done(true) : setTimeout(look, 5); look(); })`)
}

func (b *browser) wantText(selector, want string) {
	b.Helper()
	if got := eval[string](b, `$(%q).textContent`, selector); !strings.Contains(got, want) {
		b.Errorf("%s reads %q, want %q in it", selector, got, want)
	}
}
