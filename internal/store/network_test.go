package store_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/internal/store"
	"github.com/puzzlemill/puzzlemill/internal/testutil/s3test"
)

// A fault answers a request in the network's place. Calling pass sends the request on to the server.
type fault func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc)

// A network stands between some stores and the real server, and fails as it is told to.
type network struct {
	url, direct string
	fault       atomic.Pointer[fault]
}

func newNetwork(t *testing.T, server string) *network {
	t.Helper()
	target, err := url.Parse(server)
	must(t, err)
	n, proxy := &network{direct: server}, httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		(*n.fault.Load())(w, r, proxy.ServeHTTP)
	}))
	t.Cleanup(front.Close)
	n.url = front.URL
	n.mend()
	return n
}

func (n *network) fail(f fault) { n.fault.Store(&f) }

func (n *network) mend() {
	n.fail(func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc) { pass(w, r) })
}

// open returns a store that is reached through the network.
func (n *network) open(t *testing.T, dir string) store.Store {
	t.Helper()
	t.Setenv("AWS_ENDPOINT_URL", n.url)
	defer t.Setenv("AWS_ENDPOINT_URL", n.direct)
	return s3test.Open(t, dir)
}

func relay(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w)
}

func lock(t *testing.T, s store.Store) (unlock func()) {
	t.Helper()
	unlock, err := s.Lock("lock", store.LockEvents{})
	must(t, err)
	return unlock
}

var overABadNetwork = map[string]func(t *testing.T, n *network, dir string){
	"a write that arrives after a takeover replaces nothing": func(t *testing.T, n *network, dir string) {
		old, next := n.open(t, dir), s3test.Open(t, dir)
		unlockOld := lock(t, old)
		takenOver, late := make(chan struct{}), make(chan error)
		n.fail(func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc) {
			<-takenOver
			pass(w, r)
		})
		go func() { late <- store.WriteBytes(old, "part", []byte("old")) }()
		var waited time.Duration
		unlock, err := next.Lock("lock", store.LockEvents{Waiting: func(d time.Duration) { waited = d }})
		if err == nil {
			defer unlock()
			err = store.WriteBytes(next, "part", []byte("next"))
		}
		close(takenOver)
		must(t, err)
		for _, err := range []error{<-late, store.WriteBytes(old, "other"), old.Remove("part")} {
			if !errors.Is(err, store.ErrLockLost) {
				t.Errorf("the old holder got %v", err)
			}
		}
		unlockOld()
		holds(t, next, "part", "next")
		if names := s3test.List(t, dir, "."); strings.Join(names, " ") != "lock part" || waited <= 0 || waited > s3test.Lease {
			t.Errorf("after a wait of %v, the folder has %q", waited, names)
		}
	},
	"a dead holder's last renewal does not keep the folder busy": func(t *testing.T, _ *network, dir string) {
		dead := s3test.Open(t, dir)
		renew := func(renewal int) {
			must(t, store.WriteBytes(dead, "lock", fmt.Appendf(nil, `{"holder":"dead","term_ns":%d,"renewal":%d}`, s3test.Lease, renewal)))
		}
		renew(1)
		unlock, err := s3test.Open(t, dir).Lock("lock", store.LockEvents{Waiting: func(time.Duration) { renew(2) }})
		must(t, err)
		unlock()
	},
	"a release lets a renewal finish": func(t *testing.T, n *network, dir string) {
		unlock, renewing := lock(t, n.open(t, dir)), make(chan struct{})
		var seen, cutShort atomic.Bool
		n.fail(func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc) {
			answer := httptest.NewRecorder()
			pass(answer, r)
			if !seen.Swap(true) {
				close(renewing)
				select {
				case <-r.Context().Done():
					cutShort.Store(true)
				case <-time.After(300 * time.Millisecond):
				}
			}
			relay(w, answer)
		})
		<-renewing
		unlock()
		if names := s3test.List(t, dir, "."); cutShort.Load() || len(names) > 0 {
			t.Errorf("the renewal was cut short: %t; the folder has %q", cutShort.Load(), names)
		}
	},
	"answers that are lost cost no lease and no file": func(t *testing.T, n *network, dir string) {
		var puts atomic.Int32
		n.fail(func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc) {
			answer := httptest.NewRecorder()
			pass(answer, r)
			if r.Method == http.MethodPut && answer.Code == http.StatusOK && puts.Add(1)%2 == 1 {
				panic(http.ErrAbortHandler)
			}
			relay(w, answer)
		})
		s := n.open(t, dir)
		unlock := lock(t, s)
		for puts.Load() < 4 { // two renewals
			time.Sleep(time.Millisecond)
		}
		must(t, store.WriteBytes(s, "part", []byte("whole")))
		holds(t, s, "part", "whole")
		n.mend()
		unlock()
		if names := s3test.List(t, dir, "."); len(names) != 1 {
			t.Errorf("got %q", names)
		}
	},
	"a listing that fails is not empty": func(t *testing.T, n *network, dir string) {
		n.fail(func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) { w.WriteHeader(http.StatusForbidden) })
		if names, err := n.open(t, dir).List("."); err == nil {
			t.Errorf("got %q", names)
		}
	},
	"a 409 is a conflict too": func(t *testing.T, n *network, dir string) {
		n.fail(func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc) {
			if r.Method == http.MethodPut {
				w.WriteHeader(http.StatusConflict)
				return
			}
			pass(w, r)
		})
		if _, err := n.open(t, dir).Lock("lock", store.LockEvents{}); !errors.Is(err, store.ErrBusy) {
			t.Errorf("got %v", err)
		}
	},
	"a server without conditional writes is refused": func(t *testing.T, n *network, dir string) {
		n.fail(func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
			if r.Method == http.MethodGet {
				w.WriteHeader(http.StatusNotFound)
			}
		})
		if _, err := n.open(t, dir).Lock("lock", store.LockEvents{}); err == nil || !strings.Contains(err.Error(), "ignores If-None-Match") {
			t.Errorf("got %v", err)
		}
	},
}
