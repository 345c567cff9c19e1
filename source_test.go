package puzzlemill

import (
	"io/fs"
	"os/exec"
	"strings"
	"testing"
)

func TestEverySourceFileOfTheProgramsIsPartOfTheVersion(t *testing.T) {
	const files = `{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .SFiles}}{{$.ImportPath}}/{{.}} {{end}}`
	listing, err := exec.Command("go", "list", "-deps", "-f", files, "./cmd/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for file := range strings.FieldsSeq(string(listing)) {
		if name, ours := strings.CutPrefix(file, module); ours {
			if _, err := fs.Stat(source, name); err != nil {
				t.Errorf("add a pattern for %s to source.go", name)
			}
		}
	}
}
