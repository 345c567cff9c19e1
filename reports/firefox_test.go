package reports_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/net/websocket"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// firefox is a driver that speaks WebDriver BiDi: https://w3c.github.io/webdriver-bidi/
type firefox struct {
	socket *websocket.Conn
	tab    any
	heard  []string // on the console
}

type object = map[string]any

// firefoxPreferences keep it off the network, and in few processes.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.startup.page", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("fission.autostart", false);
`

func startFirefox(t *testing.T) *firefox {
	const origin = "http://127.0.0.1"
	program, profile := testfiles.Program(t, "firefox-esr", "firefox"), t.TempDir()
	must(0, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	cmd := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--offline", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", origin, "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	stderr := must(cmd.StderrPipe())
	must(0, cmd.Start())
	f := new(firefox)
	t.Cleanup(func() {
		if f.socket == nil || f.do("browser.close", object{}) != nil {
			cancel()
		}
		_ = cmd.Wait() // the tests' results are in
		cancel()
	})

	for lines := bufio.NewScanner(stderr); f.socket == nil && lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); found {
			f.socket = must(websocket.Dial(address+"/session", "", origin))
		}
	}
	if f.socket == nil {
		t.Fatal("Firefox ended before it listened")
	}
	go func() { _, _ = io.Copy(io.Discard, stderr) }()
	must(f.call("session.new", object{"capabilities": object{}}))
	must(f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}))
	f.tab = must(f.call("browsingContext.create", object{"type": "tab"}))["context"]
	return f
}

// call sends a command and waits for its result. One is under way at a time, so all have the same id.
func (f *firefox) call(method string, params object) (object, error) {
	if err := websocket.JSON.Send(f.socket, object{"id": 1, "method": method, "params": params}); err != nil {
		return nil, err
	}
	for {
		var reply struct {
			Type, Message  string
			Result, Params object
		}
		if err := websocket.JSON.Receive(f.socket, &reply); err != nil {
			return nil, err
		}
		switch reply.Type {
		case "event":
			f.heard = append(f.heard, fmt.Sprint(reply.Params))
		case "error":
			return nil, fmt.Errorf("%s: %s", method, reply.Message)
		default:
			return reply.Result, nil
		}
	}
}

func (f *firefox) do(method string, params object) error {
	_, err := f.call(method, params)
	return err
}

func (f *firefox) complaints() (heard []string) {
	heard, f.heard = f.heard, nil
	return heard
}

func (f *firefox) load(address string, width, height int64) error {
	if err := f.do("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}}); err != nil {
		return err
	}
	return f.do("browsingContext.navigate", object{"context": f.tab, "url": address, "wait": "complete"})
}

func (f *firefox) evaluate(script string) (any, error) {
	reply, err := f.call("script.evaluate", object{"expression": script, "target": object{"context": f.tab}, "awaitPromise": true})
	if err == nil && reply["type"] != "success" {
		err = fmt.Errorf("%v", reply["exceptionDetails"])
	}
	return plainValue(reply["result"]), err
}

// plainValue unwraps the protocol's form of a number, text or truth, or of a list of those.
func plainValue(remote any) any {
	wrapped, _ := remote.(object)
	items, isList := wrapped["value"].([]any)
	if !isList {
		return wrapped["value"]
	}
	for i, item := range items {
		items[i] = plainValue(item)
	}
	return items
}

// act performs the actions of one device. Releasing it afterwards keeps two clicks from making a double-click.
func (f *firefox) act(device object, actions ...object) error {
	device["actions"] = actions
	if err := f.do("input.performActions", object{"context": f.tab, "actions": []object{device}}); err != nil {
		return err
	}
	return f.do("input.releaseActions", object{"context": f.tab})
}

func (f *firefox) perform(g gesture) error {
	kind, down, up := "mouse", object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}
	if g.touch {
		kind = "touch"
	}
	var actions []object
	for i, at := range g.path {
		actions = append(actions, object{"type": "pointerMove", "x": int(at.x), "y": int(at.y)})
		if i == 0 {
			actions = append(actions, down)
		}
	}
	if g.double {
		actions = append(actions, up, down)
	}
	return f.act(object{"type": "pointer", "id": kind, "parameters": object{"pointerType": kind}}, append(actions, up)...)
}

var firefoxKeys = strings.NewReplacer(kb.Enter, "\ue007", kb.Escape, "\ue00c", kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015")

func (f *firefox) press(keys string) error {
	var actions []object
	for _, key := range firefoxKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.act(object{"type": "key", "id": "keyboard"}, actions...)
}

func (f *firefox) wheel(at point, down float64) error {
	return f.act(object{"type": "wheel", "id": "wheel"}, object{"type": "scroll", "x": at.x, "y": at.y, "deltaX": 0, "deltaY": down})
}
