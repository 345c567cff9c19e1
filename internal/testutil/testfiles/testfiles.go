// Package testfiles finds the data and programs that tests need from outside their own package.
package testfiles

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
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
