package store_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/testutil/s3test"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func lock(t *testing.T, s store.Store) (unlock func()) {
	t.Helper()
	unlock, err := s.Lock("lock", store.LockEvents{})
	must(t, err)
	return unlock
}

func wantFiles(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(s3test.List(t, dir, "."), " "); got != want {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

func id(digit string) string { return strings.Repeat(digit, 32) + "\n" }

func ship(t *testing.T, digit string) error {
	t.Helper()
	pack := datasets.Pack{Levels: []datasets.Slot{{PackLevel: datasets.PackLevel{ID: strings.TrimSpace(id(digit))}}}}
	_, err := pack.Ship(t.Context(), store.Join(dir, "shipped.txt"))
	return err
}

func is(r *http.Request, method, suffix string) bool {
	return r.Method == method && strings.HasSuffix(r.URL.Path, suffix)
}

// refuseFor answers every request with an error for a while.
func (m *mock) refuseFor(d time.Duration, status int, code string) {
	end := time.Now().Add(d)
	m.fail(func(_ *http.Request, pass func() *http.Response) *http.Response {
		if time.Now().Before(end) {
			return refusal(status, code)
		}
		return pass()
	})
}

// overtake keeps from slow the answer to one of its writes to a lock, until quick has had a turn. Both must succeed.
// The first write creates the lock, and the second tries whether the server honours If-None-Match.
func (m *mock) overtake(t *testing.T, lockSuffix string, write int32, slow, quick func() error) {
	t.Helper()
	taken, overtaken, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	var writes atomic.Int32
	m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
		answer := pass()
		if is(r, http.MethodPut, lockSuffix) && writes.Add(1) == write {
			close(taken)
			<-overtaken
		}
		return answer
	})
	go func() { ended <- slow() }()
	<-taken
	err := quick()
	close(overtaken)
	must(t, errors.Join(err, <-ended))
}

func TestLeases(t *testing.T) {
	for name, test := range leaseTests {
		t.Run(name, func(t *testing.T) { withMock(t, test) })
	}
}

var leaseTests = map[string]func(*testing.T, *mock){
	"a live holder keeps its lease, and a rival soon knows": func(t *testing.T, _ *mock) {
		defer lock(t, s3test.Open(t, dir))()
		time.Sleep(time.Hour/10 + time.Second/3)
		start := time.Now()
		if _, err := s3test.Open(t, dir).Lock("lock", store.LockEvents{}); !errors.Is(err, store.ErrBusy) || time.Since(start) > 6*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	},
	"a dead holder's lease is free a term after its last renewal": func(t *testing.T, m *mock) {
		renew := func(renewal int) {
			m.set("lock", fmt.Sprintf(`{"holder":"dead","term_ns":%d,"renewal":%d}`, term, renewal))
		}
		renew(1)
		start := time.Now()
		unlock, err := s3test.Open(t, dir).Lock("lock", store.LockEvents{Waiting: func(time.Duration) { renew(2) }})
		must(t, err)
		unlock()
		if waited := time.Since(start); waited < term || waited > term+2*time.Second {
			t.Errorf("waited %v", waited)
		}
	},
	"a write that arrives after a takeover replaces nothing": func(t *testing.T, m *mock) {
		old, next := s3test.Open(t, dir), s3test.Open(t, dir)
		unlockOld := lock(t, old)
		takenOver, late := make(chan struct{}), make(chan error)
		m.fail(func(_ *http.Request, pass func() *http.Response) *http.Response {
			<-takenOver
			return pass()
		})
		go func() { late <- store.WriteBytes(old, "part", []byte("old")) }()
		time.Sleep(term / 3) // the write and a renewal are now both held up
		m.mend()
		defer lock(t, next)()
		must(t, store.WriteBytes(next, "part", []byte("next")))
		close(takenOver)
		for _, err := range []error{<-late, store.WriteBytes(old, "other"), old.Remove("part")} {
			if !errors.Is(err, store.ErrLockLost) {
				t.Errorf("the old holder got %v", err)
			}
		}
		unlockOld()
		holds(t, next, "part", "next")
		wantFiles(t, "lock part")
	},
	"a shard that loses its turn takes another": func(t *testing.T, m *mock) {
		p := &plan.Plan{Format: plan.Format, TableFormat: "parquet", Jobs: []plan.Job{{Name: "job", Count: 2, PartRows: 1}}}
		begin := func(index int) error {
			draft, err := folder.Begin(t.Context(), dir, p, folder.Options{Shard: &folder.Shard{Index: index, Of: 2}})
			if err == nil {
				draft.Close()
			}
			return err
		}
		m.overtake(t, "-turn", 2, func() error { return begin(0) }, func() error { return begin(1) })
		wantFiles(t, folder.PlanFile)
	},
	"a shipment that loses its turn takes another": func(t *testing.T, m *mock) {
		m.overtake(t, ".lock", 2, func() error { return ship(t, "2") }, func() error { return ship(t, "1") })
		holds(t, s3test.Open(t, dir), "shipped.txt", id("1")+id("2"))
	},
	"a lock that is overtaken as it is made does not discredit the server": func(t *testing.T, m *mock) {
		s := s3test.Open(t, dir)
		turn := func() error { return store.InTurn(t.Context(), s, "lock", func() error { return nil }) }
		m.overtake(t, "lock", 1, turn, turn)
	},
	"a refusal stands only if the turn was still held": func(t *testing.T, _ *mock) {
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
	"a conflict with nobody is no rival": func(t *testing.T, m *mock) {
		for status, code := range map[int]string{http.StatusConflict: "ConditionalRequestConflict", http.StatusPreconditionFailed: "PreconditionFailed"} {
			var puts atomic.Int32
			m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
				if r.Method == http.MethodPut && puts.Add(1)%4 == 1 {
					return refusal(status, code)
				}
				return pass()
			})
			unlock, err := s3test.Open(t, dir).Lock("lock", store.LockEvents{Lost: func(err error) { t.Error(err) }})
			must(t, err)
			time.Sleep(3 * term)
			unlock()
			wantFiles(t, "")
		}
	},
	"a release lets a renewal finish": func(t *testing.T, m *mock) {
		unlock := lock(t, s3test.Open(t, dir))
		m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
			time.Sleep(time.Second)
			if r.Context().Err() != nil {
				t.Error("a request was cut short")
			}
			return pass()
		})
		time.Sleep(term/5 + time.Second/2)
		unlock()
		wantFiles(t, "")
	},
	"answers that are lost cost no lease and no file": func(t *testing.T, m *mock) {
		var puts atomic.Int32
		m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
			if answer := pass(); r.Method != http.MethodPut || answer.StatusCode != http.StatusOK || puts.Add(1)%2 == 0 {
				return answer
			}
			return nil
		})
		s := s3test.Open(t, dir)
		unlock := lock(t, s)
		time.Sleep(2 * term)
		must(t, store.WriteBytes(s, "part", []byte("whole")))
		holds(t, s, "part", "whole")
		unlock()
		wantFiles(t, "part")
	},
	"one write a second to a key is enough": func(t *testing.T, m *mock) {
		var written sync.Map
		m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
			if r.Method == http.MethodPut || r.Method == http.MethodDelete {
				if last, ok := written.Load(r.URL.Path); ok && time.Since(last.(time.Time)) < time.Second {
					return refusal(http.StatusTooManyRequests, "TooManyRequests")
				}
				written.Store(r.URL.Path, time.Now())
			}
			return pass()
		})
		must(t, errors.Join(ship(t, "1"), ship(t, "2")))
		holds(t, s3test.Open(t, dir), "shipped.txt", id("1")+id("2"))
		wantFiles(t, "shipped.txt")
	},
	"a server that ignores a condition is refused": func(t *testing.T, m *mock) {
		for _, header := range []string{"If-None-Match", "If-Match"} {
			m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
				r.Header.Del(header)
				return pass()
			})
			if _, err := s3test.Open(t, dir).Lock("lock", store.LockEvents{}); !inputerr.IsInput(err) || !strings.Contains(err.Error(), "ignores "+header) {
				t.Errorf("got %v", err)
			}
			wantFiles(t, "")
		}
	},
}

func TestRetries(t *testing.T) {
	for name, test := range retryTests {
		t.Run(name, func(t *testing.T) { withMock(t, test) })
	}
}

var retryTests = map[string]func(*testing.T, *mock){
	"a 429 at the start is waited out": func(t *testing.T, m *mock) {
		m.refuseFor(40*time.Second, http.StatusTooManyRequests, "")
		lock(t, s3test.Open(t, dir))()
	},
	"a server that stays slow gets a minute, and its address is not blamed": func(t *testing.T, m *mock) {
		m.refuseFor(time.Hour, http.StatusServiceUnavailable, "SlowDown")
		start := time.Now()
		_, err := s3test.Open(t, dir).List(".")
		if waited := time.Since(start); waited < time.Minute || inputerr.IsInput(err) || !strings.HasSuffix(fmt.Sprint(err), "again later") {
			t.Errorf("got %v after %v", err, waited)
		}
	},
	"an address where nothing answers is reported soon": func(t *testing.T, m *mock) {
		m.fail(func(*http.Request, func() *http.Response) *http.Response { return nil })
		start := time.Now()
		_, err := s3test.Open(t, dir).List(".")
		if waited := time.Since(start); waited > 5*time.Second || !strings.Contains(fmt.Sprint(err), "check AWS_ENDPOINT_URL") {
			t.Errorf("got %v after %v", err, waited)
		}
	},
	"an outage that outlasts the lease costs nothing": func(t *testing.T, m *mock) {
		s := s3test.Open(t, dir)
		defer lock(t, s)()
		m.refuseFor(3*term, http.StatusBadGateway, "")
		must(t, store.WriteBytes(s, "part", []byte("whole")))
		holds(t, s, "part", "whole")
	},
	"a listing that fails is not empty": func(t *testing.T, m *mock) {
		m.refuseFor(time.Hour, http.StatusForbidden, "")
		if names, err := s3test.Open(t, dir).List("."); err == nil {
			t.Errorf("got %q", names)
		}
	},
	"a proxy's 404 does not erase a ledger": func(t *testing.T, m *mock) {
		m.set("shipped.txt", id("1"))
		end := time.Now().Add(90 * time.Second)
		m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
			if is(r, http.MethodGet, "shipped.txt") && time.Now().Before(end) {
				return refusal(http.StatusNotFound, "")
			}
			return pass()
		})
		if err := ship(t, "2"); err == nil || inputerr.IsInput(err) {
			t.Errorf("got %v", err)
		}
		must(t, ship(t, "3"))
		holds(t, s3test.Open(t, dir), "shipped.txt", id("1")+id("3"))
	},
	"an id that another writer adds meanwhile is kept": func(t *testing.T, m *mock) {
		m.set("shipped.txt", id("1"))
		var once sync.Once
		m.fail(func(r *http.Request, pass func() *http.Response) *http.Response {
			if is(r, http.MethodPut, "shipped.txt") {
				once.Do(func() { m.set("shipped.txt", id("1")+id("2")) })
			}
			return pass()
		})
		must(t, ship(t, "3"))
		holds(t, s3test.Open(t, dir), "shipped.txt", id("1")+id("2")+id("3"))
	},
}

func TestOnlyARefusalToGiveCredentialsIsBadInput(t *testing.T) {
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(map[string]int{"/refuses": http.StatusForbidden, "/fails": http.StatusServiceUnavailable}[r.URL.Path])
		fmt.Fprint(w, `{"code": "No"}`)
	}))
	defer source.Close()
	config := store.Join(t.TempDir(), "config")
	must(t, os.WriteFile(config, []byte("[default]\ncredential_process = echo a-secret-to-hide\n"), 0o666))
	for setting, wantInput := range map[string]bool{
		"AWS_CONTAINER_CREDENTIALS_FULL_URI=" + source.URL + "/refuses": true,
		"AWS_CONTAINER_CREDENTIALS_FULL_URI=" + source.URL + "/fails":   false,
		"AWS_CONFIG_FILE=" + config:                                     false,
		"AWS_PROFILE=":                                                  true,
	} {
		t.Run("", func(t *testing.T) {
			newMock(t, source.URL)
			t.Setenv("AWS_ACCESS_KEY_ID", "")
			t.Setenv("AWS_SECRET_ACCESS_KEY", "")
			t.Setenv("AWS_MAX_ATTEMPTS", "1")
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			if _, err := store.At(t.Context(), dir); err == nil || inputerr.IsInput(err) != wantInput || strings.Contains(err.Error(), "a-secret") {
				t.Errorf("%s gives %v", setting, err)
			}
		})
	}
}
