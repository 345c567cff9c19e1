package puzzlemill

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

var public = []string{".", "datasets/row", "datasets/plan", "puzzle", "puzzle/slide", "puzzle/water", "puzzle/cards", "generate", "solve", "analyze", "datasets", "reports"}

func TestPublicPackagesHaveACommentAndAnExample(t *testing.T) {
	for _, dir := range public {
		documented, examples := false, 0
		for _, path := range testfiles.Glob(dir, "*.go") {
			if strings.HasSuffix(path, "_test.go") {
				examples += strings.Count(string(testfiles.Read(t, path)), "// Output:")
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			documented = documented || file.Doc != nil
		}
		if !documented || examples == 0 {
			t.Errorf("%s needs a package comment and a runnable example", dir)
		}
	}
}
