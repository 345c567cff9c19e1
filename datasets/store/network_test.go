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

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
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

// overtake keeps from slow the answer to one of its writes to a lock, until quick has had a turn. Both must succeed.
// The first write creates the lock, and the second tries whether the server honours If-None-Match.
func (n *network) overtake(t *testing.T, lockSuffix string, write int32, slow, quick func() error) {
	t.Helper()
	taken, overtaken, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	var writes atomic.Int32
	n.fail(func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc) {
		answer := httptest.NewRecorder()
		pass(answer, r)
		if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, lockSuffix) && writes.Add(1) == write {
			close(taken)
			<-overtaken
		}
		relay(w, answer)
	})
	t.Setenv("AWS_ENDPOINT_URL", n.url)
	go func() { ended <- slow() }()
	select {
	case <-taken:
	case err := <-ended:
		t.Fatalf("no lock was taken (%v)", err)
	}
	err := quick()
	close(overtaken)
	must(t, errors.Join(err, <-ended))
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
	"a shard that loses its turn takes another": func(t *testing.T, n *network, dir string) {
		p := &plan.Plan{Format: plan.Format, TableFormat: "parquet", Jobs: []plan.Job{{Name: "job", Count: 2, PartRows: 1}}}
		begin := func(index int) error {
			draft, err := folder.Begin(t.Context(), dir, p, folder.Options{Shard: &folder.Shard{Index: index, Of: 2}})
			if err == nil {
				draft.Close()
			}
			return err
		}
		n.overtake(t, "-turn", 2, func() error { return begin(0) }, func() error { return begin(1) })
		if names := s3test.List(t, dir, "."); strings.Join(names, " ") != folder.PlanFile {
			t.Errorf("got %q", names)
		}
	},
	"a shipment that loses its turn takes another": func(t *testing.T, n *network, dir string) {
		first, second := strings.Repeat("1", 32), strings.Repeat("2", 32)
		ship := func(id string) error {
			_, err := (&datasets.Pack{Levels: []datasets.Slot{{PackLevel: datasets.PackLevel{ID: id}}}}).Ship(t.Context(), store.Join(dir, "shipped.txt"))
			return err
		}
		n.overtake(t, ".lock", 2, func() error { return ship(second) }, func() error { return ship(first) })
		holds(t, s3test.Open(t, dir), "shipped.txt", first+"\n"+second+"\n")
	},
	"a lock that is overtaken as it is made does not discredit the server": func(t *testing.T, n *network, dir string) {
		s := n.open(t, dir)
		turn := func() error { return store.InTurn(t.Context(), s, "lock", func() error { return nil }) }
		n.overtake(t, "lock", 1, turn, turn)
	},
	"a refusal stands only if the turn was still held": func(t *testing.T, _ *network, dir string) {
		turns, rival := 0, s3test.Open(t, dir)
		err := store.InTurn(t.Context(), s3test.Open(t, dir), "lock", func() error {
			if turns++; turns == 1 {
				must(t, rival.Remove("lock")) // as one that took over and has finished
			}
			return fmt.Errorf("refused in turn %d", turns)
		})
		if fmt.Sprint(err) != "refused in turn 2" {
			t.Errorf("got %v", err)
		}
	},
	"conflicts with nobody cost no lease": func(t *testing.T, n *network, dir string) {
		s := n.open(t, dir)
		unlock, err := s.Lock("lock", store.LockEvents{Lost: func(err error) { t.Error(err) }})
		must(t, err)
		defer unlock()
		var puts atomic.Int32
		n.fail(func(w http.ResponseWriter, r *http.Request, pass http.HandlerFunc) {
			if r.Method == http.MethodPut && puts.Add(1) <= 12 {
				w.WriteHeader(http.StatusConflict)
				return
			}
			pass(w, r)
		})
		for puts.Load() <= 12 && !t.Failed() {
			time.Sleep(time.Millisecond)
		}
		must(t, store.WriteBytes(s, "part"))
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
