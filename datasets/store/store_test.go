package store_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/testutil/s3test"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, s store.Store, name, want string) {
	t.Helper()
	if got, err := store.Read(s, name); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

// contract is what both kinds of store must do alike. Each test is given a folder that does not exist yet.
var contract = map[string]func(t *testing.T, dir string){
	"a file appears whole or not at all": func(t *testing.T, dir string) {
		s, name := s3test.Open(t, dir), "levels/ä b+%20.txt"
		for _, content := range []string{"first", "", "third"} {
			must(t, store.WriteBytes(s, name, []byte(content)))
			file, err := s.Create(name)
			must(t, err)
			_, err = io.WriteString(file, "discarded")
			must(t, err)
			holds(t, s, name, content)
			file.Discard()
		}
		if names := s3test.List(t, dir, "levels"); !slices.Equal(names, []string{name}) {
			t.Errorf("got %q", names)
		}
	},
	"what is not there is missing, empty or removed already": func(t *testing.T, dir string) {
		s := s3test.Open(t, dir)
		must(t, store.WriteBytes(s3test.Open(t, dir+"2"), "work/a")) // a neighbour whose name starts alike
		must(t, store.WriteBytes(s, "work/b"))
		must(t, s.Remove("work/a", "work/b"))
		if _, err := s.Open("work/b"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
		if _, err := store.OpenFile(t.Context(), store.Join(dir, "work")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("an emptied folder was read as a file (%v)", err)
		}
		if names := s3test.List(t, dir, ".", "work"); len(names) > 0 {
			t.Errorf("got %q", names)
		}
	},
	"a file is told from a folder": func(t *testing.T, dir string) {
		file := store.Join(dir, "shipped.txt")
		must(t, store.MakeParent(file))
		must(t, store.WriteFile(t.Context(), file, func(io.Writer) error { return nil }))
		for location, want := range map[string]bool{dir: true, dir + "/": true, file: false, dir + "/none": false} {
			if got, err := store.IsFolder(t.Context(), location); got != want || err != nil {
				t.Errorf("IsFolder(%s) = %v, %v", location, got, err)
			}
		}
		if !store.Same(dir, dir+"//") || store.Same(dir, file) {
			t.Error("Same is wrong")
		}
	},
	"an update keeps what another writer adds meanwhile": func(t *testing.T, dir string) {
		s := s3test.Open(t, dir)
		defer lock(t, s)()
		must(t, s.Update("ledger", func(old []byte) ([]byte, error) {
			if len(old) < 2 {
				must(t, store.WriteBytes(s, "ledger", old, []byte("a")))
			}
			return append(old, 'b'), nil
		}))
		holds(t, s, "ledger", "aab")
	},
}

// contests are the part of the contract that takes a server's time, and so is tried on a disk and under a fake clock.
var contests = map[string]func(t *testing.T, dir string){
	"one of many takes a lock, and leaves nothing": func(t *testing.T, dir string) {
		var tried sync.WaitGroup
		unlocks := make(chan func(), 8)
		for range cap(unlocks) {
			s := s3test.Open(t, dir)
			tried.Go(func() {
				if unlock, err := s.Lock("lock", store.LockEvents{}); err == nil {
					unlocks <- unlock
				} else if !errors.Is(err, store.ErrBusy) {
					t.Error(err)
				}
			})
		}
		tried.Wait()
		if len(unlocks) != 1 {
			t.Fatalf("%d hold the lock", len(unlocks))
		}
		(<-unlocks)()
		if names := s3test.List(t, dir, "."); len(names) > 0 {
			t.Errorf("got %q", names)
		}
	},
	"those who wait for a lock take turns": func(t *testing.T, dir string) {
		var group errgroup.Group
		var holders atomic.Int32
		for range 4 {
			s := s3test.Open(t, dir)
			group.Go(func() error {
				return store.InTurn(t.Context(), s, "lock", func() error {
					defer holders.Add(-1)
					if holders.Add(1) != 1 {
						t.Error("two hold the lock")
					}
					return store.WriteBytes(s, "file")
				})
			})
		}
		must(t, group.Wait())
	},
}

func TestALocalFolder(t *testing.T) {
	for _, tests := range []map[string]func(*testing.T, string){contract, contests} {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) { test(t, store.Join(t.TempDir(), "run")) })
		}
	}
}

func TestARealServer(t *testing.T) {
	s3test.Start(t)
	t.Run("wrong settings", testWrongSettings)
	t.Run("a listing has many pages", func(t *testing.T) { testLongListing(t, store.Join(s3test.Bucket, "long")) })
	for name, test := range contract {
		t.Run(name, func(t *testing.T) { test(t, store.Join(s3test.Bucket, name)) })
	}
}

func testLongListing(t *testing.T, dir string) {
	s, want := s3test.Open(t, dir), make([]string, 1005) // a page holds 1,000
	var group errgroup.Group
	group.SetLimit(8)
	for i := range want {
		want[i] = fmt.Sprintf("work/%04d", i)
		group.Go(func() error { return store.WriteBytes(s, want[i]) })
	}
	must(t, group.Wait())
	if got := s3test.List(t, dir, "work"); !slices.Equal(got, want) {
		t.Errorf("got %d names, want %d", len(got), len(want))
	}
}

func testWrongSettings(t *testing.T) {
	const secret = "a-secret-to-hide"
	for _, c := range []struct {
		location, want string
		settings       []string
	}{
		{"s3://none/run", "has no bucket none", nil},
		{"s3://levels/run", "refused the credentials (SignatureDoesNotMatch)", []string{"AWS_SECRET_ACCESS_KEY=" + secret}},
		{"s3://levels/run", "refused the credentials (InvalidAccessKeyId)", []string{"AWS_ACCESS_KEY_ID=" + secret}},
		{"s3://levels/run", "there are no credentials", []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}},
		{"s3://levels/run", "must start with https://", []string{"AWS_ENDPOINT_URL=me:" + secret + "@127.0.0.1"}},
		{"s3://levels/run", "PUZZLEMILL_LEASE must be", []string{"PUZZLEMILL_LEASE=30"}},
		{"s3://me:" + secret + "@levels/run", "a bucket's name alone", nil},
		{"s3://", "a bucket's name alone", nil},
		{"s3:/levels/run", "starts with s3:/;", nil},
		{"gs://levels/run", "starts with gs://;", nil},
	} {
		t.Run(c.want, func(t *testing.T) {
			for _, setting := range c.settings {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			s, err := store.At(t.Context(), c.location)
			if err == nil {
				_, err = s.Lock("lock", store.LockEvents{})
			}
			if text := fmt.Sprint(err); !inputerr.IsInput(err) || !strings.Contains(text, c.want) || strings.Contains(text, secret) || strings.Contains(text, s3test.Secret) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestALocalFolderNeedsNoAWSSettings(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL", "not an address")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_PROFILE", "none")
	must(t, store.WriteBytes(s3test.Open(t, t.TempDir()), "file"))
}

// NFS refuses an exclusive lock on a file that is open only for reading.
func TestALocalLockIsOpenForWriting(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	dir := t.TempDir()
	defer lock(t, s3test.Open(t, dir))()
	for _, descriptor := range testfiles.Glob("/proc/self/fd", "*") {
		// The link of a descriptor has the permissions with which its file was opened.
		if link, err := os.Lstat(descriptor); err == nil && store.Same(descriptor, store.Join(dir, "lock")) && link.Mode()&0o200 != 0 {
			return
		}
	}
	t.Error("no descriptor has the lock open for writing")
}

func TestALocalListingThatFailsIsNotEmpty(t *testing.T) {
	dir := t.TempDir()
	if os.Symlink("work", store.Join(dir, "work")) != nil {
		t.Skip("this system has no links")
	}
	if names, err := s3test.Open(t, dir).List("work"); err == nil {
		t.Errorf("got %q", names)
	}
}
