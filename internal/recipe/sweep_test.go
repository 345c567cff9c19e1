package recipe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

const sweptJob = "[[job]]\nname = 'w'\npuzzle = 'water'\ncount = 1\n"

func TestASweepNamesItsJobsInTheOrderOfTheFile(t *testing.T) {
	for keys, want := range map[string][]string{
		"sweep = { empty = [1, 2], colors = [7, 9] }":             {"w-empty1-colors7 7 [4]", "w-empty1-colors9 9 [4]", "w-empty2-colors7 7 [4 4]", "w-empty2-colors9 9 [4 4]"},
		"[job.sweep]\ncolors = [5]\nhidden = [0.5]":               {"w-colors5-hidden0_5 5 [4 4]"},
		"colors = 5\nsweep.empty = [[4, 1], ['-:only=A']]":        {"w-empty4_1 5 [4 1]", "w-emptyonly_a 5 [4]"},
		"colors = 5\nsweep = { length = ['9..12'] }":              {"w-length9to12 5 [4 4]"},
		"colors = 5\nsweep = { empty = [['-', '-'], ['-'], []] }": {"w-empty1 5 [4 4]", "w-empty2 5 [4]", "w-empty3 5 []"},
	} {
		p, err := games.Builtin().ReadRecipe(strings.NewReader(sweptJob+keys), "r.toml")
		if err != nil {
			t.Fatalf("%s: %v", keys, err)
		}
		var got []string
		for _, job := range p.Jobs {
			got = append(got, fmt.Sprint(job.Name, " ", job.Colors, " ", job.Empty))
			if job.Sweep.Name != "w" || len(job.Sweep.Keys) != len(job.Sweep.Values) {
				t.Errorf("%s: %+v", keys, job.Sweep)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
}

func TestBadSweepsAndBands(t *testing.T) {
	for keys, want := range map[string]string{
		"sweep = 3":                                                "line 5: sweep must give keys",
		"sweep = { colors = 3 }":                                   "a list of values",
		"sweep = { colors = [3, 3] }":                              "a value twice",
		"colors = 3\nsweep = { colors = [4] }":                     "line 6: colors is both swept and set",
		"[job.sweep]\ncolors = [3]\nempy = [1]":                    `line 7: in sweep, unknown key "empy"; did you mean empty?`,
		"sweep = { colors = [3, 99] }":                             "line 5: in sweep, colors must be",
		"colors = 3\ndifficulty = 12":                              `such as "11.5..12.5"`,
		"colors = 3\ndifficulty = '3..2'":                          "a rising band",
		"colors = 3\ndifficulty = '1...2'":                         "a rising band",
		"colors = 3\ndifficulty = 'NaN..2'":                        "a rising band",
		"colors = 3\nmethod = 'search'":                            "a search needs a band",
		"colors = 3\ndifficulty = '1..2'\nmetrics = false":         "drop metrics = false",
		"colors = 3\ndifficulty = '1..2'\nallow_unsolvable = true": "cannot be combined",
		"colors = 3\nlength = 5\nmethod = 'search'\nsteps = 5":     "this job is a search",
	} {
		if _, err := games.Builtin().ReadRecipe(strings.NewReader(sweptJob+keys), "r.toml"); !inputerr.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
