// Package s3test starts a real S3 server, SeaweedFS, on 127.0.0.1 for a test and its subtests.
package s3test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

const (
	// Bucket is the location of the server's one bucket.
	Bucket = "s3://levels"

	// Secret is the secret key that the server accepts.
	Secret = "secret-of-the-tests"

	// Lease is the term of a lease, short so that tests wait little for a killed run's.
	Lease = 2 * time.Second

	// ContestedLease is the term for a test in which a live holder must keep its lease against rivals. The server holds
	// back a write for 2 s or more when it meets another to the same key, and that would use up all of Lease.
	ContestedLease = 15 * time.Second
)

// A Server keeps its objects and its address from one start to the next.
type Server struct {
	URL string

	t       *testing.T
	command []string
	dir     string
	filer   string
	process *testfiles.Process
}

// Start starts a server, and points the AWS settings of this process and of its children at it alone. They stay so,
// which lets a test run in parallel with others while it waits. A package may therefore have only one server.
func Start(t *testing.T) *Server {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a server")
	}
	s := &Server{t: t, dir: t.TempDir(), command: []string{
		testfiles.Program(t, "weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.peers=none", "-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=20", "-volume.minFreeSpace=0",
		"-s3", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock",
	}}
	addresses := testfiles.FreeAddresses(t, 8)
	for i, part := range []string{"s3", "filer", "master", "volume"} {
		port := func(i int) string { return strings.TrimPrefix(addresses[i], "127.0.0.1:") }
		s.command = append(s.command, "-"+part+".port="+port(i), "-"+part+".port.grpc="+port(4+i))
		t.Cleanup(func() { _ = os.Remove("/tmp/seaweedfs-" + part + "-grpc-" + port(4+i) + ".sock") }) // no flag moves it
	}
	s.URL, s.filer = "http://"+addresses[0], "http://"+addresses[1]
	point(t, s.URL) // the server takes its keys from these settings too
	s.Restart()
	return s
}

// point replaces all AWS settings, so that no client can fall back on a real account or a metadata address.
func point(t *testing.T, url string) {
	t.Helper()
	settings := map[string]string{
		"AWS_ENDPOINT_URL": url, "AWS_ACCESS_KEY_ID": "tests", "AWS_SECRET_ACCESS_KEY": Secret,
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"PUZZLEMILL_LEASE": Lease.String(),
	}
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") && settings[name] == "" {
			settings[name] = ""
		}
	}
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil { //nolint:usetesting // t.Setenv forbids t.Parallel
			t.Fatal(err)
		}
	}
}

// Kill ends the server at once.
func (s *Server) Kill() { s.process.Kill() }

// Restart starts a server that is not running, and returns once it can store objects. That takes 15 s, nearly all idle.
func (s *Server) Restart() {
	s.t.Helper()
	s.process = testfiles.Start(s.t, s.dir, s.command[0], s.command[1:]...)
	s.process.Until(s.t, func() bool {
		time.Sleep(200 * time.Millisecond)
		// The filer's own protocol needs no signature, and makes the bucket as it writes.
		// A new server takes one write at once, and only then starts to hold the others back.
		ready := s.filer + "/buckets/levels/ready/"
		return answers(http.MethodPut, ready+"1") && answers(http.MethodPut, ready+"2") && answers(http.MethodGet, s.URL+"/status")
	})
}

func answers(method, url string) bool {
	request, err := http.NewRequest(method, url, strings.NewReader("ready"))
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode < http.StatusMultipleChoices
}

// Open returns the store at a location.
func Open(t *testing.T, location string) store.Store {
	t.Helper()
	s, err := store.At(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// List returns the names in some folders of a location.
func List(t *testing.T, location string, dirs ...string) []string {
	t.Helper()
	var all []string
	for _, dir := range dirs {
		names, err := Open(t, location).List(dir)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, names...)
	}
	return all
}

// SameRun fails the test unless a location holds just the files of a local run folder, byte for byte.
func SameRun(t *testing.T, want, location string) {
	t.Helper()
	got := t.TempDir()
	for _, name := range List(t, location, ".", "levels", "deals", "work") {
		data, err := store.Read(Open(t, location), name)
		if err == nil {
			err = store.WriteBytes(Open(t, got), name, data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if diff := testfiles.Differences(want, got); diff != "" {
		t.Errorf("%s differs from the local run:\n%s", location, diff)
	}
}
