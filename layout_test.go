package puzzlemill

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

const module = "github.com/puzzlemill/puzzlemill/"

// layers gives what each layer may use, directly or not, besides the bottom two. Every other package under internal is
// a helper: any layer may import one, and it is held to the layer's rule through what it imports in turn.
var layers = map[string][]string{
	"puzzle":            {},
	stored:              {},
	"generate":          {},
	"solve":             {},
	"analyze":           {"solve"},
	"datasets":          {},
	"reports":           {"solve", "analyze", "datasets"},
	"internal/recipe":   {"generate", "solve", "analyze", "datasets"},
	"internal/pipeline": {"generate", "solve", "analyze", "datasets", "reports", "internal/recipe"},
	"internal/cluster":  {"generate", "solve", "analyze", "datasets", "reports", "internal/recipe", "internal/pipeline"},
	"internal/cli":      {"generate", "solve", "analyze", "datasets", "reports", "internal/recipe", "internal/pipeline"},
}

// stored is the layer of the types that define the stored format. Only the rules are below it.
const stored = "datasets/{row,plan}"

func layerOf(path string) string {
	if path == module+"datasets/row" || path == module+"datasets/plan" {
		return stored
	}
	for layer := range layers {
		if strings.HasPrefix(path+"/", module+layer+"/") {
			return layer
		}
	}
	return ""
}

func mayUse(layer, used string) bool {
	return used == layer || used == "puzzle" || used == stored && layer != "puzzle" || slices.Contains(layers[layer], used)
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		path, layer := fields[0], layerOf(fields[0])
		seen[layer] = true
		for _, dependency := range fields[1:] {
			used := layerOf(dependency)
			standard := !strings.Contains(strings.Split(dependency, "/")[0], ".")
			switch {
			case layer != "" && used != "" && !mayUse(layer, used):
				t.Errorf("%s depends on %s, but %s may use only %v", path, dependency, layer, layers[layer])
			case layer == "puzzle" && !standard && !strings.HasPrefix(dependency, module):
				t.Errorf("%s depends on %s; the rules need only the standard library", path, dependency)
			case strings.HasPrefix(dependency, "go.temporal.io/") && !strings.HasSuffix(path, "cluster"):
				t.Fatalf("%s links Temporal, which only the cluster may", path)
			}
		}
	}
	for layer := range layers {
		if !seen[layer] {
			t.Errorf("there is no package in %s", layer)
		}
	}
}

func TestExamplePuzzlesAreShortAndUseOnlyWhatIsPublic(t *testing.T) {
	for _, dir := range []string{"examples/klotski", "examples/tower"} {
		source := ""
		for _, path := range testfiles.Glob(dir, "*.go") {
			if !strings.HasSuffix(path, "_test.go") {
				source += string(testfiles.Read(t, path))
			}
		}
		if lines := strings.Count(source, "\n"); lines == 0 || lines > 250 || strings.Contains(source, "/internal/") {
			t.Errorf("%s has %d lines, or imports an internal package", dir, lines)
		}
	}
}
