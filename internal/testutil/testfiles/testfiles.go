// Package testfiles finds the data and programs that tests need from outside their own package.
package testfiles

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Path returns the path of a file in the repository, given from its root.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return filepath.Join(dir, filepath.FromSlash(name))
		}
	}
	t.Fatalf("no go.mod above the working directory (%v)", err)
	return ""
}

// Read returns the content of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Lacks skips a test that needs something that this machine does not have, or fails it where
// PUZZLEMILL_REQUIRE_ALL is set, as it is in CI.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PUZZLEMILL_REQUIRE_ALL") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// Program returns the path of the first of the named programs that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lacks(t, names[0]+" on PATH")
	return ""
}

// Public returns the path of a file of other people's data, which the repository does not hold. It is in the folder
// that PUZZLEMILL_PUBLIC names, else in shared/public beside the repository.
func Public(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("PUZZLEMILL_PUBLIC")
	if dir == "" {
		dir = Path(t, "../shared/public")
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		Lacks(t, "the public data set "+name+"; set PUZZLEMILL_PUBLIC to its folder")
	}
	return path
}

// PublicRows returns the rows of a tab-separated Public file, each by the names in its header.
func PublicRows(t testing.TB, name string) []map[string]string {
	t.Helper()
	return Rows(t, Public(t, name))
}

// Rows returns the rows of a tab-separated file, by the names in its header.
func Rows(t testing.TB, path string) []map[string]string {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(string(Read(t, path))), "\n")
	header := strings.Split(lines[0], "\t")
	rows := make([]map[string]string, len(lines)-1)
	for i, line := range lines[1:] {
		rows[i] = map[string]string{}
		for column, field := range strings.Split(line, "\t") {
			rows[i][header[column]] = field
		}
	}
	return rows
}

// A Case is a level with its right answer.
type Case struct {
	Kind, Puzzle, Level, Status, Why string
	Rules                            json.RawMessage // decodes into the puzzle's Spec
	Length, States                   int
	DeadShare                        float64 `json:"dead_share"`
	WinRandom                        float64 `json:"win_random"`
	WinCareful                       float64 `json:"win_careful"`
	Worlds                           int
	WinBlind                         float64 `json:"win_blind"`
	NoGuess                          bool    `json:"no_guess"`
}

// Cases returns one puzzle's cases from the named files in testdata/cases.
func Cases(t testing.TB, puzzle string, names ...string) []Case {
	t.Helper()
	var cases []Case
	for _, name := range names {
		for line := range bytes.Lines(Read(t, Path(t, "testdata/cases/"+name))) {
			var c Case
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if c.Puzzle == puzzle {
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// Frozen compares what the project offers, a fact a line, with what it has promised in a file of testdata/frozen. With
// UPDATE_GOLDEN set it adds new facts to the file. It never takes one out.
func Frozen(t testing.TB, name string, facts []string) {
	t.Helper()
	path := Path(t, "testdata/frozen/"+name)
	promised := strings.FieldsFunc(string(Read(t, path)), func(r rune) bool { return r == '\n' })
	for _, fact := range promised {
		if !slices.Contains(facts, fact) {
			t.Errorf("%s promises this, and programs rely on it: %s", name, fact)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, facts))))
	if os.Getenv("UPDATE_GOLDEN") != "" {
		Write(t, "", path, strings.Join(all, "\n")+"\n")
		return
	}
	for _, fact := range all {
		if !slices.Contains(promised, fact) {
			t.Errorf("this is new; if it can be kept for good, add it to %s by setting UPDATE_GOLDEN=1: %s", name, fact)
		}
	}
}

// Differences describes how two folders differ in the names or the bytes of what they hold, or returns "".
func Differences(want, got string) string {
	wanted, err := hashes(want)
	if err != nil {
		return err.Error()
	}
	found, err := hashes(got)
	if err != nil {
		return err.Error()
	}
	return cmp.Diff(wanted, found)
}

func hashes(dir string) (map[string]string, error) {
	sums, files := map[string]string{}, os.DirFS(dir)
	return sums, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			sums[name] = "a folder"
			return err
		}
		data, err := fs.ReadFile(files, name)
		sums[name] = fmt.Sprintf("%.12s", fmt.Sprintf("%x", sha256.Sum256(data)))
		return err
	})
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
