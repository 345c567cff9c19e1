package testfiles

import (
	"bytes"
	"errors"
	"io"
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

// Glob returns the files that match a pattern within a folder.
func Glob(dir, pattern string) []string {
	names, _ := filepath.Glob(filepath.Join(dir, pattern)) // only a malformed pattern is an error
	return names
}

// Write makes a file in a folder.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}
