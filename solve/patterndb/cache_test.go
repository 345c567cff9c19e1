package patterndb

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

var content = bytes.Repeat([]byte("a table "), 1000)

// load asks for a large table, and reports whether it had to be built.
func load(t *testing.T, description string) (built bool) {
	t.Helper()
	table, err := (&builder{ctx: t.Context()}).table(Large, description, len(content), func(table []byte) error {
		built = true
		if slices.Max(table) != 0 {
			t.Error("the table to fill is not zeroed")
		}
		copy(table, content)
		return nil
	})
	if err != nil || !bytes.Equal(table, content) {
		t.Errorf("got a wrong table (error %v)", err)
	}
	return built
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	dir := testfiles.OwnCache(t)
	if !load(t, "a") || load(t, "a") || !load(t, "b") {
		t.Fatal("each table should be built once")
	}
	path := newCacheFile("a").path
	good := testfiles.Read(t, path)
	flipped := func(at int) []byte {
		data := slices.Clone(good)
		data[at] ^= 4
		return data
	}
	for damage, data := range map[string][]byte{
		"empty":                      nil,
		"cut short":                  good[:len(good)-1],
		"too long":                   append(slices.Clone(good), 0),
		"flipped in the table":       flipped(100),
		"flipped in the checksum":    flipped(len(good) - 1),
		"made for other rules":       testfiles.Read(t, newCacheFile("b").path),
		"zeroed, as by a power loss": make([]byte, len(good)),
	} {
		testfiles.Write(t, dir, filepath.Base(path), string(data))
		if !load(t, "a") || load(t, "a") {
			t.Errorf("a file that is %s should be built again, once", damage)
		}
	}
}

func TestUnusableCacheCostsOnlyTime(t *testing.T) {
	dir := testfiles.OwnCache(t)
	if err := os.MkdirAll(newCacheFile("a").path, 0o777); err != nil {
		t.Fatal(err)
	}
	load(t, "a") // a folder has the file's name

	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	testfiles.Write(t, filepath.Dir(dir), filepath.Base(dir), "")
	load(t, "a") // a file has the folder's name, so nothing can be written

	for _, name := range testfiles.CacheVariables {
		t.Setenv(name, "")
	}
	load(t, "a") // there is no cache folder
}

func TestAbandonedDraftsAreSwept(t *testing.T) {
	dir := testfiles.OwnCache(t)
	load(t, "a")
	for name, age := range map[string]time.Duration{".old.puzzlemill-draft": 48 * time.Hour, ".busy.puzzlemill-draft": 0} {
		testfiles.Write(t, dir, name, "")
		if err := os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	load(t, "b")
	if drafts, _ := filepath.Glob(filepath.Join(dir, "*-draft")); len(drafts) != 1 || filepath.Base(drafts[0]) != ".busy.puzzlemill-draft" {
		t.Errorf("got the drafts %v, want only the one that may be in use", drafts)
	}
}

func TestBuildersMayRace(t *testing.T) {
	dir := testfiles.OwnCache(t)
	var builders sync.WaitGroup
	for range 4 {
		builders.Go(func() { load(t, "a") })
	}
	builders.Wait()
	if files, _ := os.ReadDir(dir); load(t, "a") || len(files) != 1 {
		t.Errorf("the cache should hold one good file, not %v", files)
	}
}

func TestLargeTablesReportProgressAndHeedTheContext(t *testing.T) {
	testfiles.OwnCache(t)
	zoned := func(ctx context.Context, p *slidestate.Puzzle, progress func(done, total int64)) error {
		_, err := NewZoned(ctx, p, Large, progress)
		return err
	}
	bound := func(ctx context.Context, p *slidestate.Puzzle, progress func(done, total int64)) error {
		_, err := NewBound(ctx, p, Large, progress)
		return err
	}
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		move  string
		build func(context.Context, *slidestate.Puzzle, func(done, total int64)) error
	}{{"step", zoned}, {"step", bound}, {"push", bound}} {
		p := slidestate.Compile(slidetest.MustRules(t, slide.Spec{Size: "2x3", Move: c.move}))
		if err := c.build(canceled, p, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("a canceled build returned %v", err)
		}
		for _, cached := range []bool{false, true} {
			told, finished := false, false
			err := c.build(t.Context(), p, func(done, total int64) { told, finished = true, done == total })
			if err != nil || told == cached || finished == cached {
				t.Errorf("cached: %v, but told of progress: %v, and of its end: %v (error %v)", cached, told, finished, err)
			}
		}
	}
}
