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
)

// Start starts a server, and points the AWS settings of this process and of its children at it alone. They stay so,
// which lets a test run in parallel with others while it waits. A package may therefore have only one server.
// It returns once the server can store objects. That takes 15 s, nearly all idle.
func Start(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a server")
	}
	weed := testfiles.Program(t, "weed")
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.peers=none", "-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=20", "-volume.minFreeSpace=0",
		"-s3", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock",
	}
	addresses := testfiles.FreeAddresses(t, 8)
	for i, part := range []string{"s3", "filer", "master", "volume"} {
		port := func(i int) string { return strings.TrimPrefix(addresses[i], "127.0.0.1:") }
		args = append(args, "-"+part+".port="+port(i), "-"+part+".port.grpc="+port(4+i))
		t.Cleanup(func() { _ = os.Remove("/tmp/seaweedfs-" + part + "-grpc-" + port(4+i) + ".sock") }) // no flag moves it
	}
	url, filer := "http://"+addresses[0], "http://"+addresses[1]
	for name, value := range Settings(url) { // the server takes its keys from these too
		if err := os.Setenv(name, value); err != nil { //nolint:usetesting // t.Setenv forbids t.Parallel
			t.Fatal(err)
		}
	}
	testfiles.Start(t, t.TempDir(), weed, args...).Until(t, func() bool {
		time.Sleep(200 * time.Millisecond)
		// The filer's own protocol needs no signature, and makes the bucket as it writes.
		// A new server takes one write at once, and only then starts to hold the others back.
		ready := filer + "/buckets/levels/ready/"
		return answers(http.MethodPut, ready+"1") && answers(http.MethodPut, ready+"2") && answers(http.MethodGet, url+"/status")
	})
}

// Settings returns the variables that point a client at a server. They replace all AWS settings, so that no client can
// fall back on a real account or a metadata address.
func Settings(url string) map[string]string {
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
	return settings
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
