package main

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/cluster"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"puzzlemill-cluster": main,
		"puzzlemill":         func() { puzzlemill.Main() },
		"dial-cluster":       func() { cluster.Main(dialPuzzle) },
		"dial":               func() { puzzlemill.Main(dialPuzzle) },
	})
}

const recipe = `
[[job]]
name = "tiles"
puzzle = "slide"
count = 120
part_rows = 15
size = "2x3"
solver = "bfs"

[[job]]
name = "tubes"
puzzle = "water"
count = 200
part_rows = 100
colors = 3

[[job]]
name = "deals"
puzzle = "cards"
count = 6000
part_rows = 3000
players = 3
`

// A temporalServer is a real one, which forgets its workflows when it stops.
type temporalServer struct {
	*testfiles.Process
	address string
}

// startTemporal returns once the server answers.
func startTemporal(t *testing.T, address string) temporalServer {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a server")
	}
	host, port, _ := net.SplitHostPort(address)
	server := testfiles.Start(t, t.TempDir(), testfiles.Program(t, "temporal"), "server", "start-dev", "--headless", "--ip", host, "--port", port, "--log-level", "error")
	server.Until(t, func() bool { return strings.Contains(server.Output(), ":"+port) }) // it prints its address when it is ready
	return temporalServer{server, address}
}

// start runs a command on a task queue that only this test uses.
func (s temporalServer) start(t *testing.T, dir string, args ...string) *testfiles.Process {
	t.Helper()
	return testfiles.Start(t, dir, "puzzlemill-cluster", append([]string{"--address", s.address, "--task-queue", t.Name()}, args...)...)
}

// worker starts one in a folder of its own, from which it can see neither the recipe nor what is excluded.
func (s temporalServer) worker(t *testing.T) *testfiles.Process {
	t.Helper()
	return s.start(t, t.TempDir(), "worker", "--workers", "1")
}

// localRun returns a folder with the recipe, and with its run in "want".
func localRun(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	testfiles.Write(t, dir, "recipe.toml", recipe)
	testfiles.Start(t, dir, "puzzlemill", "run", "recipe.toml", "-o", "want").Exits(t, 0)
	return dir
}

func says(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			t.Errorf("want %q in:\n%s", want, output)
		}
	}
}

func sameRun(t *testing.T, dir, want, got string) {
	t.Helper()
	if diff := testfiles.Differences(filepath.Join(dir, want), filepath.Join(dir, got)); diff != "" {
		t.Errorf("the cluster's run differs from the local one:\n%s", diff)
	}
}

func TestAClusterOnASharedDisk(t *testing.T) {
	t.Parallel()
	server := startTemporal(t, testfiles.FreeAddresses(t, 1)[0])
	dir := localRun(t)
	t.Run("loses a worker and writes the same bytes", func(t *testing.T) {
		args := []string{"run", "recipe.toml", "--seed", "2", "--exclude", "want", "-o"}
		testfiles.Start(t, dir, "puzzlemill", append(args, "local")...).Exits(t, 0)
		doomed := server.worker(t)
		run := server.start(t, dir, append(args, "spread", "--heartbeat-timeout", "2s", "--window", "4")...)
		run.Until(t, func() bool { return len(testfiles.Glob(dir, "spread/levels/tiles-*")) >= 1 })
		survivor := server.worker(t)
		run.Until(t, func() bool { return len(testfiles.Glob(dir, "spread/levels/tiles-*")) >= 3 })
		doomed.Kill()
		if output := run.Exits(t, 0); strings.Contains(output, "making them here") {
			t.Errorf("the workers left parts unmade:\n%s", output)
		}
		sameRun(t, dir, "local", "spread")
		if survivor.Process.Signal(os.Interrupt) == nil { // Windows has no such signal
			survivor.Exits(t, 130)
		}
	})
	t.Run("runs a program's own puzzle, and says when its only worker has died", func(t *testing.T) {
		testfiles.Write(t, dir, "dial.toml", "[[job]]\nname = 'dials'\npuzzle = 'dial'\nmarks = 50\ncount = 300\npart_rows = 10\n")
		testfiles.Start(t, dir, "dial", "run", "dial.toml", "-o", "dial-local").Exits(t, 0)
		start := func(args ...string) *testfiles.Process {
			return testfiles.Start(t, dir, "dial-cluster", append(args, "--address", server.address, "--task-queue", "dials")...)
		}
		doomed := start("worker", "--workers", "1")
		run := start("run", "dial.toml", "-o", "dial-spread", "--heartbeat-timeout", "2s", "--window", "1")
		run.Until(t, func() bool { return len(testfiles.Glob(dir, "dial-spread/levels/dials-*")) > 0 })
		doomed.Kill()
		before := len(run.Output())
		run.Until(t, func() bool { return strings.Contains(run.Output()[before:], "start one with: dial-cluster") })
		start("worker", "--workers", "1")
		if output := run.Exits(t, 0); strings.Contains(output, "making them here") {
			t.Errorf("the workers left parts unmade:\n%s", output)
		}
		sameRun(t, dir, "dial-local", "dial-spread")
	})
	t.Run("keeps apart two runs with one path and two task queues", func(t *testing.T) {
		// Each machine has a disk of its own at this path. Moving the first folder away stands in for that.
		args := []string{"run", "recipe.toml", "-o", "twice"}
		first := server.start(t, dir, append(args, "--task-queue", "elsewhere")...)
		first.Until(t, func() bool { return strings.Contains(first.Output(), "Waiting for a worker") })
		if err := os.Rename(filepath.Join(dir, "twice"), filepath.Join(dir, "aside")); err != nil {
			t.Skip("this system cannot move a folder that is in use")
		}
		server.worker(t)
		server.start(t, dir, args...).Exits(t, 0)
		if strings.Contains(first.Output(), "was ended") {
			t.Errorf("the second run ended the first:\n%s", first.Output())
		}
	})
	t.Run("loses its server, says so, and resumes", func(t *testing.T) {
		args := []string{"run", "recipe.toml", "-o", "orphan", "--heartbeat-timeout"}
		patient := server.start(t, dir, append(args, "1m")...)
		hasty := server.start(t, dir, append(args, "1s", "-o", "hasty")...)
		for _, run := range []*testfiles.Process{patient, hasty} {
			run.Until(t, func() bool { return strings.Contains(run.Output(), "Waiting for a worker") })
		}
		server.Kill()
		says(t, hasty.Exits(t, 1), "lost the Temporal server at "+server.address, "run the same command again")
		server = startTemporal(t, server.address)
		says(t, patient.Exits(t, 1), server.address+" has lost this run's workflow", "run the same command again")
		server.worker(t)
		server.start(t, dir, append(args, "1m")...).Exits(t, 0)
		sameRun(t, dir, "want", "orphan")
	})
}

func TestWithoutAServerTheMessageNamesItsAddress(t *testing.T) {
	address := testfiles.FreeAddresses(t, 1)[0]
	output := testfiles.Start(t, t.TempDir(), "puzzlemill-cluster", "worker", "--address", address).Exits(t, 1)
	if !strings.Contains(output, "cannot reach Temporal at "+address) {
		t.Errorf("got %s", output)
	}
}

func TestABadWindowIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	dir := t.TempDir()
	testfiles.Start(t, dir, "puzzlemill-cluster", "run", "--address", testfiles.FreeAddresses(t, 1)[0], "--window", "0").Exits(t, 2)
	if left := testfiles.Glob(dir, "runs"); len(left) > 0 {
		t.Errorf("it wrote %v", left)
	}
}
