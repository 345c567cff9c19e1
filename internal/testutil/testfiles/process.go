package testfiles

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// CacheVariables are those from which os.UserCacheDir takes its answer on one system or another.
var CacheVariables = []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"}

// OwnCache gives the test an empty cache folder in place of the user's, and returns it.
func OwnCache(t testing.TB) string {
	t.Helper()
	home := t.TempDir()
	for _, name := range CacheVariables {
		t.Setenv(name, home)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "puzzlemill")
}

// A Process is a program that a test has started, and that ends with the test.
type Process struct {
	*exec.Cmd
	output syncBuffer
	stdout bytes.Buffer
	ended  chan struct{}
	err    error
}

// Start runs a program in a folder, which is also its home.
func Start(t testing.TB, dir, program string, args ...string) *Process {
	t.Helper()
	p := &Process{Cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr, p.Env = dir, io.MultiWriter(&p.output, &p.stdout), &p.output, os.Environ()
	for _, name := range CacheVariables {
		p.Env = append(p.Env, name+"="+filepath.Join(dir, ".home"))
	}
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		p.err = p.Wait()
		close(p.ended)
	}()
	t.Cleanup(p.Kill)
	return p
}

// A syncBuffer may be read while a process writes to it.
type syncBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

// Output returns what the process has printed so far.
func (p *Process) Output() string {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return string(p.output.text)
}

// Kill ends the process at once, as kill -9 does.
func (p *Process) Kill() {
	_ = p.Process.Kill() // it may have ended already
	<-p.ended
}

// Exits waits for the process, which must end with the given code, and returns all that it printed.
func (p *Process) Exits(t testing.TB, code int) string {
	t.Helper()
	<-p.ended
	if got := ExitCode(p.err); got != code {
		t.Fatalf("%v: exit code %d, want %d\n%s", p.Args[1:], got, code, p.Output())
	}
	return p.Output()
}

// Result waits for the process, which must succeed, and returns its standard output alone.
func (p *Process) Result(t testing.TB) string {
	t.Helper()
	p.Exits(t, 0)
	return p.stdout.String()
}

// Until waits, while the process runs, for something to be so.
func (p *Process) Until(t testing.TB, so func() bool) {
	t.Helper()
	for !so() {
		select {
		case <-p.ended:
			if !so() {
				t.Fatalf("%v ended too soon (%v)\n%s", p.Args[1:], p.err, p.Output())
			}
		case <-time.After(time.Millisecond):
		}
	}
}

// ExitCode returns the exit code that a command's error stands for, or -1.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

// FreeAddresses returns n different addresses of 127.0.0.1 on which nothing listens.
func FreeAddresses(t testing.TB, n int) []string {
	t.Helper()
	addresses := make([]string, n)
	for i := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = listener.Close() }()
		if err := reserve(listener); err != nil {
			t.Fatal(err)
		}
		addresses[i] = listener.Addr().String()
	}
	return addresses
}

// reserve leaves a connection to a port in TIME_WAIT. For a minute Linux then gives the port only to a server that asks
// for it by number, and so no other test can get it while this one's server starts.
func reserve(listener net.Listener) error {
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return err
	}
	server, err := listener.Accept()
	if err == nil {
		err = server.Close() // the side that closes first is the one that waits
	}
	return errors.Join(err, client.Close())
}
