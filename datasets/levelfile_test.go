package datasets_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// readFiles writes files, each a name and then its content, and reads the paths. It describes each level, and then the
// summary or the error.
func readFiles(ctx context.Context, t *testing.T, options datasets.LevelOptions, paths []string, files ...string) (got []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for file := range slices.Chunk(files, 2) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file[0]), 0o700), os.WriteFile(file[0], []byte(file[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	pack := datasets.LevelFiles{Paths: paths, Options: options}
	for level, err := range pack.All(ctx) {
		switch {
		case err != nil:
			return append(got, fmt.Sprint("error ", inputerr.IsInput(err), ": ", err))
		case level.Status == row.Invalid:
			got = append(got, filepath.ToSlash(level.Reason.V))
		default:
			got = append(got, level.Name.V+": "+level.Board+" "+string(level.Colors)+string(level.Rules))
		}
	}
	return append(got, pack.Source().Read)
}

func checkPrefixes(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestAFolderIsOnePack(t *testing.T) {
	const level = "ABAB/BABA/-"
	options := datasets.LevelOptions{Puzzle: "water", FileOptions: datasets.FileOptions{Ignore: []string{"notes.txt"}}}
	checkPrefixes(t, readFiles(t.Context(), t, options, []string{"p"},
		"p/l10.yml", "name: Ten\nboard: "+level, "p/L2.txt", level+"\nAB/-\n"+level, "p/l1.json", `[["red","Dark Blue","red","Dark Blue"],["Dark Blue","red","Dark Blue","red"],[]]`,
		"p/w2/l1.txt", level, "p/pic.png", "\x89PNG\x00", "p/l1.json.meta", "x", "p/.git/x", "x", "p/runs/a/plan.json", "{}", "p/README.md", "x", "p/notes.txt", "x"),
		`l1: ABAB/BABA/- ["red","darkblue"]`, "L2 #1: ", "p/L2.txt: line 2: the colours", "L2 #3: ", "Ten: ", "p/pic.png: line 1: the text is not UTF-8", "w2/l1: ",
		"read 5 levels from 5 files as JSON, plain text and YAML; assumed tubes listed from the bottom up")
	checkPrefixes(t, readFiles(t.Context(), t, options, []string{"10.txt", "9.txt"}, "10.txt", "..AB/BABA/..AB", "9.txt", "ABAB/BABA/...."),
		"9.txt: line 1: the level may be upside down, like the one on line 1 of 10.txt", "10.txt: line 1: tube 1 has empty places under", "read 0 levels")
	checkPrefixes(t, readFiles(t.Context(), t, options, []string{"easy", "hard/1.txt", "hard/1.txt.meta", "README_zh.md", "notes.txt"},
		"easy/1.txt", level, "easy/2.txt", level, "hard/1.txt", level, "hard/1.txt.meta", "x", "README_zh.md", "x", "notes.txt", "x"),
		"easy/1: ", "2: ", "hard/1: ", `read 3 levels from 3 files as plain text; assumed tubes listed from the bottom up and the pour rule fit (--pour one moves one ball at a time); left out "notes.txt"`)
	checkPrefixes(t, readFiles(t.Context(), t, options, []string{"p"}, "p/README", "x"), "error true: p: the folder holds no files of levels")
}

func TestTheSummarySaysWhatWasAssumedAndLeftOut(t *testing.T) {
	options := datasets.LevelOptions{Puzzle: "water", Empty: 1, FileOptions: datasets.FileOptions{SkipLines: 1, Ignore: []string{"locked tubes", "ice"}}}
	checkPrefixes(t, readFiles(t.Context(), t, options, []string{"f"}, "f", "junk\nMy levels\nname,board,moves,author,lockedTubes\n"+
		"é,\"[{colors:[1,2,1,2],ice:1},{colors:[2,1,2,1]}]\",9,me,[1]\nTotal,,9"),
		"é: ABAB/BABA/- ", `read 1 level as CSV; assumed tubes listed from the bottom up, the pour rule fit (--pour one moves one ball at a time), 1 more empty tube and par in "moves"; `+
			`left out "lockedTubes", "ice", "author" and 3 lines (the first is line 1)`)
}

func TestSelect(t *testing.T) {
	t.Setenv("LEVEL", "AAAA/-")
	const file = `{a: {t: [[1,2,1,2],[2,1,2,1],[]], n: 3, ok: true}} // and a comment`
	for expression, want := range map[string][]string{
		`.a | select(.ok) | {tubes: .t, name: (.n + 1)}`: {"4: ABAB/BABA/-", "read 1 level as JSON"},
		`{l10: .a.t, l9: .a.t}`:                          {"l9: ", "l10: ", "read 2 levels"},
		`.b`:                                             {"--select gives null", "read 0"},
		`.a.t.x`:                                         {"--select fails: expected an object", "read 0"},
		`empty`:                                          {"error true: f: --select gives no levels"},
		`.[`:                                             {"error true: --select is not a jq expression"},
		`env.LEVEL // $ENV.LEVEL`:                        {"--select gives null", "read 0"},
		`input`:                                          {"error true: --select is not a jq expression"},
		`import "f" as $f; $f`:                           {"error true: --select is not a jq expression"},
		`reduce range(70) as $i (1; [.])`:                {"error true: f: line 1: --select is past its limit of a million values"},
		`"x" * 1e6 | repeat(.)`:                          {"error true: f: line 1: --select is past its limit of a million values"},
	} {
		checkPrefixes(t, readFiles(t.Context(), t, datasets.LevelOptions{Puzzle: "water", Select: expression}, []string{"f"}, "f", file), want...)
	}
	checkPrefixes(t, readFiles(t.Context(), t, datasets.LevelOptions{Puzzle: "slide", Select: "{board: .from, goal: .to}"}, []string{"f"}, "f", "from,to\n1230,0123"),
		`: 1 2/3 0 {"goal":["0 1/2 3"]}`, "read 1 level as CSV")

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	checkPrefixes(t, readFiles(ctx, t, datasets.LevelOptions{Puzzle: "water", Select: "def f: f; f"}, []string{"f"}, "f", file), "error false: f: line 1: context deadline exceeded")
}

// parseWithEquals takes any word with one = in it for a level.
func parseWithEquals(board string, rules row.JSON) (row.Level, error) {
	if strings.Count(board, "=") != 1 || strings.Contains(board, " ") {
		return row.Level{}, errors.New("no level")
	}
	return row.Level{Board: board, Rules: rules}, nil
}

func TestAPuzzleOfOnesOwn(t *testing.T) {
	options := datasets.LevelOptions{Puzzle: "own", Parse: parseWithEquals}
	for content, want := range map[string][]string{
		"# mine\n[a],b=-\n\n#.:=;\nbad\n":  {": [a],b=- ", ": #.:=; ", "no level", "read 2 levels as plain text"},
		"[1]=[2]\n":                        {": [1]=[2] ", "read 1 level"},
		"name,board,par\na,x=y,3":          {"a: x=y ", "read 1 level as CSV"},
		"level\tstart\tgoal\n0\tAB/-\tA/B": {"0: AB/-=A/B ", "read 1 level as TSV"},
		`{"rules": {"a": 1, "b": [true]}, "levels": ["x=y", {"board": "y=x", "rules": {"a": "2"}}]}`:                               {`: x=y {"a":1,"b":[true]}`, `: y=x {"a":"2","b":[true]}`, "read 2"},
		`[{"id": null, "puzzle": "own", "rules": {}, "board": "x=y"}, {"id": null, "puzzle": "other", "rules": {}, "board": "x"}]`: {": x=y {}", "read 1 level as JSON; left out the rows for other"},
	} {
		checkPrefixes(t, readFiles(t.Context(), t, options, []string{"f"}, "f", content), want...)
	}
}

func TestTheTowerOfLondonTableIsRead(t *testing.T) {
	options := datasets.LevelOptions{Puzzle: "tower", Parse: parseWithEquals}
	rows, got := testfiles.PublicRows(t, "tower-of-london.tsv"), []string{}
	pack := datasets.LevelFiles{Paths: []string{testfiles.Public(t, "tower-of-london.tsv")}, Options: options}
	for level, err := range pack.All(t.Context()) {
		got = append(got, fmt.Sprint(level.Name.V, " ", level.Board, " ", level.Par.V, " ", err))
	}
	var want []string
	for _, r := range rows {
		want = append(want, r["level"]+" "+r["start"]+"="+r["goal"]+" "+r["length"]+" <nil>")
	}
	checkPrefixes(t, got, want...)
}
