package recipe_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

const (
	slideJob = "[[job]]\nname = 'a'\npuzzle = 'slide'\ncount = 5\n"
	waterJob = "[[job]]\nname = 'a'\npuzzle = 'water'\ncount = 5\n"
	cardsJob = "[[job]]\nname = 'a'\npuzzle = 'cards'\ncount = 5\n"
)

func TestABadRecipeGetsItsLineAndARemedy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                         "r.toml: the file needs at least one job",
		"[job]\nname = 'a'":                                        "line 1: the file needs at least one job; start each with a line [[job]]",
		"[[jobs]]\nname = 'a'":                                     `line 1: unknown key "jobs"; did you mean job?`,
		"count = 5\n" + slideJob:                                   "line 1: count belongs to a job",
		"seed = 1.5\n" + slideJob:                                  "line 1: seed must be a whole number or text",
		slideJob + "seed = 1":                                      "line 5: seed belongs to the whole recipe",
		slideJob + "size = 4x4":                                    `line 5: "size = 4x4" is not valid TOML`,
		slideJob + "size = “4x4”":                                  "straight quotes",
		slideJob + "max_nodes = 1,000":                             "digits alone",
		slideJob + "max_nodes = 10k":                               "digits alone",
		slideJob + "max_nodes = '10'":                              `not the text "10"; leave out the quotes`,
		slideJob + "wrap = True":                                   "small letters",
		slideJob + "costs = 1, 3":                                  "square brackets",
		slideJob + "size =\u00a0'3x3'":                             "no-break space",
		slideJob + "count = 6":                                     "give each key once",
		slideJob + "size = 4":                                      `line 5: size must be rows x columns in quotes, such as "4x4", not 4`,
		slideJob:                                                   "line 1: a sliding puzzle needs a size",
		slideJob + "size = '13x12'":                                "144",
		slideJob + "colors = 3":                                    "line 5: colors is a key of water jobs, and this is a slide job",
		slideJob + "max-states = 3":                                "did you mean max_states?",
		slideJob + "[job.rules]\nwrap=true":                        `line 5: unknown key "rules"; the keys here are name,`,
		slideJob + "wrap = 'yes'":                                  `line 5: wrap must be true or false, not "yes"`,
		slideJob + "steps = '40..20'":                              "line 5: steps must be a whole number from 0 or a rising range",
		slideJob + "edges = [[1, 2, 3]]":                           "line 5: edges must be pairs of cells",
		slideJob + "costs = [1, 0]":                                "line 5: costs must be a list of whole numbers from 1, not [1, 0]",
		slideJob + "timeout = 'soon'":                              "line 5: timeout must be a time",
		slideJob + "size = '2x2'\nlocks = [\n[9, 1]]":              "line 6: locks names cell 9",
		slideJob + "size = '3x3'\nmove = 'push'\nwrap = true":      "line 6: move push",
		slideJob + "size = '3x3'\nlength=3\nallow_unsolvable=true": "line 7: allow_unsolvable cannot be combined with length",
		slideJob + "size = '2x2'\n[[job]]\npuzzle='cards'\nname='A'\ncount=1": "line 8: another job is named a",
		waterJob:                                                "line 1: a water job needs its number of colours",
		waterJob + "colours = 3":                                "did you mean colors?",
		waterJob + "colors = 27":                                "line 5: colors must be from 1 to the limit of 26",
		waterJob + "colors = 3\nempty = 1e12":                   "limit of 32",
		waterJob + "colors = 3\ncapacity = 17":                  "line 6: ",
		waterJob + "colors = 3\nsteps = 9":                      `line 6: steps is for a walk`,
		cardsJob + "deck = 1025":                                "line 5: deck is 1025",
		cardsJob + "alpha = nan":                                "line 5: alpha must be a number above 0 and below 1",
		"[[job]]\nname = '../a'\npuzzle = 'cards'\ncount = 1":   "line 2: name",
		"[[job]]\nname = 'a'\npuzzle = 'cards'\ncount = 2e12":   "line 4: count is past the limit of 10^12",
		"[[job]]\nname = 'a'\npuzzle = 'cards'\ncount = 0":      "line 4: count must be a whole number from 1, not 0",
		"[[job]]\nname = 'a'\npuzzle = 'chess'":                 `line 3: puzzle must be "cards", "slide" or "water"`,
		"[[job]]\nname = 'a'\npuzle = 'cards'":                  "line 3: unknown key \"puzle\"; did you mean puzzle?",
		"\njob = [{name = 'a', puzzle = 'cards', count = '1'}]": "line 2: count must be",
		"a = " + strings.Repeat("[", 100_000):                   "line 1: this is nested past the limit of 64",
		strings.Repeat("a.", 100_000) + "a = 1":                 "limit of 64",
		strings.Repeat("# padding\n", 110_000):                  "limit of 1 MB",
	} {
		if _, err := games.Builtin().ReadRecipe(strings.NewReader(text), "r.toml"); !inputerr.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestARecipeThatIsNotUTF8IsRefusedWithItsLine(t *testing.T) {
	_, err := games.Builtin().ReadRecipe(strings.NewReader("seed = 7\n# caf\xe9\n"+waterJob+"colors = 3\n"), "r.toml")
	if want := "r.toml: line 2: the text is not UTF-8; save the file as UTF-8"; !inputerr.IsInput(err) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestARecipeReadsTheSameHoweverItIsSavedOrSpelled(t *testing.T) {
	const clean = "seed = '7'\n" + waterJob + "colors = 3\nempty = [4, 4]\nlength = '8..8'\ntimeout = '1.5s'\n"
	want, err := games.Builtin().ReadRecipe(strings.NewReader(clean), "r.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"# café [[[\n" + clean,
		"seed = 7\n" + waterJob + "colors = 3.0\nlength = 8\ntimeout = 1.5\npour = 'Fit'\nmax_draws = 1e3",
	} {
		if got, err := games.Builtin().ReadRecipe(strings.NewReader(text), "r.toml"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

// A plan that changed would stop a run from resuming, so the defaults are frozen here.
func TestDefaults(t *testing.T) {
	for text, want := range map[string]string{
		slideJob + "size = '4x4'":                    `"part_rows":65536,"method":"walk","steps":"20..40","max_draws":1000,"solver":"auto","tables":"auto","size":"4x4","blanks":1}`,
		slideJob + "size = '4x4'\nlength = '0..40'":  `"part_rows":65536,`,
		slideJob + "size = '4x4'\nlength = '30..40'": `"part_rows":4096,`,
		waterJob + "colors = 9":                      `"part_rows":4096,"method":"deal","max_draws":1000,"solver":"auto","capacity":4,"pour":"fit","finish":"full","colors":9,"empty":[4,4]}`,
		waterJob + "colors = 2\nempty = 0":           `"colors":2}`,
		cardsJob + "players = 3\nkitty = 3":          `"deck":54,"decks":1,"players":3,"kitty":3,"hand":17,"shuffle":"fisher-yates",`,
	} {
		p, err := games.Builtin().ReadRecipe(strings.NewReader(text), "r.toml")
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(p.Jobs[0]); !strings.Contains(string(got), want) || p.Seed != "0" {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(recipe.Builtin)
	f.Add(slideJob + "goal = ['1 2/# 0']\nedges = [[1, 2], [2, 4]]\nlocks = [[1, 2]]\n[job.a.b]\n[[job.c]]")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := games.Builtin().ReadRecipe(strings.NewReader(text), "r.toml"); err == nil && len(p.Jobs) == 0 || err != nil && !inputerr.IsInput(err) {
			t.Errorf("got %+v, %v", p, err)
		}
	})
}
