package store_test

import (
	"crypto/md5"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"html"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets/internal/bucket"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/testutil/s3test"
)

// term is the default term of a lease.
const term = 15 * time.Second

// A mock is a bucket in memory that answers as the S3 documentation says. TestARealServer keeps it honest, by giving a
// real server the same contract.
type mock struct {
	mu      sync.Mutex
	objects map[string]object
	fault   atomic.Pointer[fault]
}

type object struct {
	content []byte
	written time.Time
}

func (o object) etag() string { return fmt.Sprintf(`"%x"`, md5.Sum(o.content)) }

// A fault answers a request in the network's place, or returns nil for a connection that broke. Calling pass sends the
// request on to the bucket.
type fault func(r *http.Request, pass func() *http.Response) *http.Response

func (m *mock) fail(f fault) { m.fault.Store(&f) }
func (m *mock) mend()        { m.fault.Store(nil) }

// Do is the SDK's HTTP client.
func (m *mock) Do(r *http.Request) (*http.Response, error) {
	pass := func() *http.Response {
		w := httptest.NewRecorder()
		m.ServeHTTP(w, r)
		return w.Result()
	}
	var response *http.Response
	if f := m.fault.Load(); f != nil {
		response = (*f)(r, pass)
	} else {
		response = pass()
	}
	if response == nil {
		return nil, io.ErrUnexpectedEOF
	}
	return response, r.Context().Err()
}

// refusal returns an answer with an error code of S3's, or with no body if the code is "".
func refusal(status int, code string) *http.Response {
	w := httptest.NewRecorder()
	refuse(w, status, code)
	return w.Result()
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	if code != "" {
		fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
	}
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := strings.TrimPrefix(r.URL.Path, "/levels/")
	old, exists := m.objects[key]
	match := r.Header.Get("If-Match")
	w.Header().Set("Date", time.Now().UTC().Format(http.TimeFormat))
	switch {
	case r.URL.Query().Has("list-type"):
		m.list(w, r.URL.Query().Get("prefix"))
	case !exists && r.Method == http.MethodHead:
		refuse(w, http.StatusNotFound, "")
	case !exists && (r.Method == http.MethodGet || match != ""):
		refuse(w, http.StatusNotFound, "NoSuchKey")
	case exists && r.Header.Get("If-None-Match") == "*", match != "" && match != old.etag():
		refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
	case r.Method == http.MethodPut:
		m.put(w, r, key)
	case r.Method == http.MethodDelete:
		delete(m.objects, key)
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("ETag", old.etag())
		w.Header().Set("Last-Modified", old.written.UTC().Format(http.TimeFormat))
		w.Header().Set("Content-Length", fmt.Sprint(len(old.content)))
		_, _ = w.Write(old.content)
	}
}

func (m *mock) put(w http.ResponseWriter, r *http.Request, key string) {
	o := object{written: time.Now()}
	if r.Body != nil {
		o.content, _ = io.ReadAll(r.Body)
	}
	switch sum := md5.Sum(o.content); {
	case r.Header.Get("X-Amz-Trailer") != "":
		refuse(w, http.StatusNotImplemented, "NotImplemented")
	case r.Header.Get("Content-MD5") != base64.StdEncoding.EncodeToString(sum[:]):
		refuse(w, http.StatusBadRequest, "BadDigest")
	default:
		m.objects[key] = o
		w.Header().Set("ETag", o.etag())
	}
}

func (m *mock) list(w io.Writer, prefix string) {
	fmt.Fprint(w, "<ListBucketResult>")
	for _, key := range slices.Sorted(maps.Keys(m.objects)) {
		if name, ok := strings.CutPrefix(key, prefix); ok && !strings.Contains(name, "/") {
			fmt.Fprintf(w, "<Contents><Key>%s</Key></Contents>", html.EscapeString(key))
		}
	}
	fmt.Fprint(w, "</ListBucketResult>")
}

// set writes an object in dir as another program would, past any fault.
func (m *mock) set(name, content string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.objects["run/"+name] = object{[]byte(content), time.Now()}
}

// dir is the folder that the tests against a mock use.
const dir = s3test.Bucket + "/run"

var mocks atomic.Int32

// newMock points the AWS settings at an address. Each mock has its own keys, so it gets a client that has not been used.
func newMock(t *testing.T, url string) *mock {
	t.Helper()
	for name, value := range s3test.Settings(url) {
		t.Setenv(name, value)
	}
	t.Setenv("AWS_ACCESS_KEY_ID", fmt.Sprint("mock-", mocks.Add(1)))
	t.Setenv("PUZZLEMILL_LEASE", "")
	return &mock{objects: map[string]object{}}
}

// withMock runs a test under a fake clock, against a mock that is reached without a network.
func withMock(t *testing.T, test func(*testing.T, *mock)) {
	t.Helper()
	m := newMock(t, "https://mock.invalid")
	bucket.TestClient = m
	defer func() { bucket.TestClient = nil }()
	synctest.Test(t, func(t *testing.T) { test(t, m) })
}

func TestAMock(t *testing.T) {
	for _, tests := range []map[string]func(*testing.T, string){contract, contests} {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) { withMock(t, func(t *testing.T, _ *mock) { test(t, dir) }) })
		}
	}
}

// The SDK sends its checksum in a trailer only over HTTPS, and the mock refuses that as several servers do.
func TestAServerOverTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.Handler = newMock(t, "https://"+server.Listener.Addr().String())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if _, err := s3test.Open(t, dir).List("."); err == nil || !strings.Contains(err.Error(), "set AWS_CA_BUNDLE") {
		t.Errorf("an unknown certificate gave %v", err)
	}
	bundle := store.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o666))
	t.Setenv("AWS_CA_BUNDLE", bundle)
	s := s3test.Open(t, dir)
	defer lock(t, s)()
	must(t, store.WriteBytes(s, "part", []byte("whole")))
	holds(t, s, "part", "whole")
}
