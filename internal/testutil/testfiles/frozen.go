package testfiles

import (
	"os"
	"slices"
	"strings"
	"testing"
)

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
