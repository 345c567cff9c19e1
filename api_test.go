package puzzlemill_test

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"iter"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

type anyRules = puzzle.Rules[int, puzzle.Move]

// The functions that the manual names without an example keep these signatures.
var (
	_ func(context.Context, io.Reader, puzzlemill.Options) (*datasets.Run, error) = puzzlemill.Run

	_ func(water.Spec) (*water.Rules, error)                      = water.NewRules
	_ func(slide.Spec) (*slide.Rules, error)                      = slide.NewRules
	_ func(cards.Spec) (*cards.Rules, error)                      = cards.NewRules
	_ func(string, slide.Spec) (*slide.Rules, slide.Board, error) = slide.Parse

	_ func(string, string, *water.Rules, int, []int, *generate.Walk) (*generate.Water, error)     = generate.NewWater
	_ func(string, string, *slide.Rules, *generate.Walk) (*generate.Slide, error)                 = generate.NewSlide
	_ func(string, string, *cards.Rules, string) (*generate.Shuffler, error)                      = generate.NewShuffler
	_ func(string, string, anyRules, *generate.Walk) (*generate.General[int, puzzle.Move], error) = generate.NewGeneral

	_ func(*slide.Rules, solve.Options) (*solve.Slide, error)                                  = solve.NewSlide
	_ func(anyRules, solve.Options) *solve.General[int, puzzle.Move]                           = solve.NewGeneral
	_ func(context.Context, solve.Space[int], []byte, solve.Bounds) (solve.Result[int], error) = solve.BFS

	_ func(*water.Rules, solve.Options) (*analyze.WaterMeter, error)                   = analyze.NewWaterMeter
	_ func(*slide.Rules, solve.Options) (*analyze.SlideMeter, error)                   = analyze.NewSlideMeter
	_ func(anyRules, solve.Options) (*analyze.Meter[int, puzzle.Move], error)          = analyze.NewMeter
	_ func(*cards.Rules, analyze.FairnessOptions) (*analyze.Fairness, error)           = analyze.NewFairness
	_ func(context.Context, []analyze.Stage, analyze.Supply) ([]analyze.Choice, error) = analyze.FillCampaign

	_ func(string) (*datasets.Run, error)                                        = datasets.Open
	_ func(io.Reader, string, datasets.LevelOptions) iter.Seq2[row.Level, error] = datasets.ReadLevels
	_ func(io.Reader, string, cards.Spec) (*datasets.DealReader, error)          = datasets.ReadDeals
	_ func(io.Reader, string) (*datasets.Pack, error)                            = datasets.ReadPack

	_ func(*datasets.Run, *datasets.Run) (*reports.Report, error) = reports.New
	_                                                             = []func(*reports.Report, io.Writer) error{
		(*reports.Report).HTML, (*reports.Report).Markdown, (*reports.Report).Terminal, (*reports.Report).JSON,
	}
)

func TestTheProgramsInTheManualCompile(t *testing.T) {
	dir, programs := t.TempDir(), 0
	for _, page := range testfiles.Glob("docs", "*/*.md") {
		for _, block := range regexp.MustCompile("(?ms)^```go\n(package main\n.*?)^```$").FindAllSubmatch(testfiles.Read(t, page), -1) {
			programs++
			name := fmt.Sprintf("program%d.go", programs)
			testfiles.Write(t, dir, name, string(block[1]))
			if output, err := exec.Command("go", "list", "-export", filepath.Join(dir, name)).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", page, err, output)
			}
		}
	}
	if programs < 2 {
		t.Errorf("the manual has %d programs", programs)
	}
}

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

func TestOtherImportablePackagesSayThatTheyAreNotStable(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(listing)) {
		dir := filepath.ToSlash(filepath.Join(".", strings.TrimPrefix(path, "github.com/puzzlemill/puzzlemill")))
		if slices.Contains(public, dir) || dir == "cluster" || strings.Contains(path, "/internal/") {
			continue
		}
		says := func(file string) bool {
			return strings.Contains(string(testfiles.Read(t, file)), "its names are not stable.\npackage ")
		}
		if !slices.ContainsFunc(testfiles.Glob(dir, "*.go"), says) {
			t.Errorf("the package comment of %s must end by saying that its names are not stable", dir)
		}
	}
}
