package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/puzzlemill/puzzlemill/internal/cli"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"puzzlemill-cluster": main, "puzzlemill": func() { os.Exit(cli.Main(pipeline.Registry{})) }})
}

const recipe = `
[[job]]
name = "tiles"
puzzle = "slide"
count = 120
part_rows = 10
size = "3x3"
solver = "bfs"

[[job]]
name = "tubes"
puzzle = "water"
count = 200
part_rows = 50
colors = 3

[[job]]
name = "deals"
puzzle = "cards"
count = 20000
part_rows = 7000
players = 3
`

// freeAddress returns a port of this machine on which nothing listens.
func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	return listener.Addr().String()
}

// startServer starts a real Temporal server for one test, and returns its address once it answers.
func startServer(t *testing.T, dir string) string {
	t.Helper()
	temporal, address := testfiles.Program(t, "temporal"), freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	server := testfiles.Start(t, dir, temporal, "server", "start-dev", "--headless", "--ip", host, "--port", port, "--log-level", "error")
	server.Until(t, func() bool {
		return exec.Command(temporal, "operator", "namespace", "describe", "--namespace", "default", "--address", address).Run() == nil
	})
	return address
}

func TestAClusterThatLosesAWorkerWritesTheSameBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a server")
	}
	dir := t.TempDir()
	t.Setenv("TEMPORAL_ADDRESS", startServer(t, dir))
	testfiles.Write(t, dir, "recipe.toml", recipe)
	testfiles.Start(t, dir, "puzzlemill", "run", "recipe.toml", "--seed", "1", "-o", "before").Exits(t, 0)
	args := []string{"run", "recipe.toml", "--seed", "2", "--exclude", "before", "-o"}
	testfiles.Start(t, dir, "puzzlemill", append(args, "local")...).Exits(t, 0)

	// The workers are elsewhere, and cannot see the recipe or what is excluded.
	doomed := testfiles.Start(t, t.TempDir(), "puzzlemill-cluster", "worker", "--workers", "1")
	run := testfiles.Start(t, dir, "puzzlemill-cluster", append(args, "spread", "--heartbeat-timeout", "2s", "--window", "4")...)
	run.Until(t, func() bool { return len(testfiles.Glob(dir, "spread/levels/tiles-*")) >= 1 })
	survivor := testfiles.Start(t, t.TempDir(), "puzzlemill-cluster", "worker", "--workers", "1")
	run.Until(t, func() bool { return len(testfiles.Glob(dir, "spread/levels/tiles-*")) >= 3 })
	doomed.Kill()
	if output := run.Exits(t, 0); strings.Contains(output, "making them here") {
		t.Errorf("the workers left parts unmade:\n%s", output)
	}
	if diff := testfiles.Differences(filepath.Join(dir, "local"), filepath.Join(dir, "spread")); diff != "" {
		t.Errorf("the cluster's run differs from the local one:\n%s", diff)
	}
	if survivor.Process.Signal(os.Interrupt) == nil { // Windows has no such signal
		survivor.Exits(t, 130)
	}
}

func TestWithoutAServerTheMessageNamesItsAddress(t *testing.T) {
	address := freeAddress(t)
	output := testfiles.Start(t, t.TempDir(), "puzzlemill-cluster", "worker", "--address", address).Exits(t, 1)
	if !strings.Contains(output, "cannot reach Temporal at "+address) {
		t.Errorf("got %s", output)
	}
}

func TestABadWindowIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	dir := t.TempDir()
	testfiles.Start(t, dir, "puzzlemill-cluster", "run", "--address", freeAddress(t), "--window", "0").Exits(t, 2)
	if left := testfiles.Glob(dir, "runs"); len(left) > 0 {
		t.Errorf("it wrote %v", left)
	}
}
