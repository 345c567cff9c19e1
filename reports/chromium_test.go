package reports_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// chromium is a driver that speaks the DevTools protocol.
type chromium struct {
	ctx   context.Context
	loads atomic.Int64 // requests for the page itself

	mu    sync.Mutex
	heard []string // anything on the console, and any request but for the page itself
}

func startChromium(t *testing.T) *chromium {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testfiles.Program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root without it.
		chromedp.WSURLReadTimeout(time.Minute),
	)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	c := &chromium{ctx: ctx}
	if err := chromedp.Listen(ctx, c.hear); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *chromium) hear(event any) {
	var complaint any
	switch e := event.(type) {
	case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled, *log.EventEntryAdded:
		complaint = e
	case *network.EventRequestWillBeSent:
		if strings.HasSuffix(e.Request.URL, "/page.html") {
			c.loads.Add(1)
		} else {
			complaint = "a request for " + e.Request.URL
		}
	}
	if complaint != nil {
		text, _ := json.Marshal(complaint)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.heard = append(c.heard, string(text))
	}
}

func (c *chromium) complaints() (heard []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	heard, c.heard = c.heard, nil
	return heard
}

func (c *chromium) load(address string, width, height int64) error {
	err := chromedp.Do(c.ctx, chromedp.EmulateViewport(width, height, chromedp.EmulateTouch), chromedp.Navigate(address))
	if err == nil && c.loads.Swap(0) == 0 {
		return errors.New("the page's own request went unheard, so others would too")
	}
	return err
}

func (c *chromium) evaluate(script string) (any, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
}

func (c *chromium) press(keys string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(keys)) }

func (c *chromium) wheel(at point, down float64) error {
	return chromedp.Do(c.ctx, chromedp.MouseEvent(chromedp.MouseWheel, at.x, at.y, func(p *input.DispatchMouseEventParams) {
		p.DeltaX, p.DeltaY = 1, down // a zero would be left out, and both are required
	}))
}

func (c *chromium) perform(g gesture) error {
	start, end := g.path[0], g.path[len(g.path)-1]
	switch {
	case g.double:
		return chromedp.Do(c.ctx, chromedp.MouseClickXY(start.x, start.y), chromedp.MouseClickXY(start.x, start.y, chromedp.ClickCount(2)))
	case g.touch:
		steps := []chromedp.Action[chromedp.Void]{touch(input.DispatchTouchEventTypeTouchStart, start)}
		for _, at := range g.path[1:] {
			steps = append(steps, touch(input.DispatchTouchEventTypeTouchMove, at))
		}
		return chromedp.Do(c.ctx, append(steps, touch(input.DispatchTouchEventTypeTouchEnd))...)
	}
	steps := []chromedp.Action[chromedp.Void]{chromedp.MouseEvent(chromedp.MousePressed, start.x, start.y, chromedp.ButtonLeft, chromedp.ClickCount(1))}
	for _, at := range g.path[1:] {
		steps = append(steps, chromedp.MouseEvent(chromedp.MouseMoved, at.x, at.y, chromedp.ButtonLeft))
	}
	return chromedp.Do(c.ctx, append(steps, chromedp.MouseEvent(chromedp.MouseReleased, end.x, end.y, chromedp.ButtonLeft, chromedp.ClickCount(1)))...)
}

func touch(kind input.DispatchTouchEventType, fingers ...point) chromedp.Action[chromedp.Void] {
	event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for _, at := range fingers {
		event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: at.x, Y: at.y})
	}
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		_, err := cdp.Call(ctx, t, input.DispatchTouchEvent, event)
		return err
	})
}
