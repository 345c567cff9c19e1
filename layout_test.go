package puzzlemill

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

const module = "github.com/puzzlemill/puzzlemill/"

// layers lists the packages from the bottom up. Each entry stands for its folder and all below it, and may import only
// itself and the entries before it.
var layers = []string{
	"puzzle", "datasets", "generate", "solve", "analyze", "reports",
	"internal/progress", "internal/recipe", "internal/levels", "internal/pipeline", "internal/deals", "internal/campaign",
	"internal/games", "internal/cli",
}

// layerOf returns a package's place in layers. The programs, the examples and the tools stand above them all.
func layerOf(path string) int {
	for i, layer := range layers {
		if strings.HasPrefix(path+"/", module+layer+"/") {
			return i
		}
	}
	return len(layers)
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[int]bool{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		path, layer := fields[0], layerOf(fields[0])
		seen[layer] = true
		for _, dependency := range fields[1:] {
			ours := strings.HasPrefix(dependency+"/", module)
			standard := !strings.Contains(strings.Split(dependency, "/")[0], ".")
			switch {
			case ours && layerOf(dependency) > layer:
				t.Errorf("%s depends on %s, which stands above it", path, dependency)
			case layer == 0 && !ours && !standard:
				t.Errorf("%s depends on %s; the rules need only the standard library", path, dependency)
			case strings.HasPrefix(dependency, "go.temporal.io/") && !strings.HasSuffix(path, "cluster"):
				t.Fatalf("%s links Temporal, which only the cluster may", path)
			}
		}
	}
	for i, layer := range layers {
		if !seen[i] {
			t.Errorf("there is no package in %s", layer)
		}
	}
}

func TestExamplePuzzlesAreShortAndUseOnlyWhatIsPublic(t *testing.T) {
	for _, dir := range []string{"examples/klotski", "examples/rush", "examples/tower", "examples/tray"} {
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
