package levelfile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/rowtext"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

func read(r io.Reader, d Dialect) iter.Seq2[row.Level, error] {
	return (&Reader{Dialect: d}).Read(context.Background(), sourceOf(r, "f"))
}

func sourceOf(r io.Reader, name string) []Source {
	return []Source{{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}}
}

func readAll(content string, d Dialect) (levels []row.Level, err error) {
	for level, err := range read(strings.NewReader(content), d) {
		if err != nil {
			return levels, err
		}
		levels = append(levels, level)
	}
	return levels, nil
}

// idOf parses a level under its own rules, as the pipeline does.
func idOf(t testing.TB, level row.Level) [16]byte {
	t.Helper()
	if level.Puzzle == "slide" {
		rules, board, err := slide.Parse(level.Board, specOf[slide.Spec](t, level.Rules))
		if err != nil {
			t.Fatalf("%+v: %v", level, err)
		}
		return rules.ID(board)
	}
	rules, board, err := water.Parse(level.Board, specOf[water.Spec](t, level.Rules))
	if err != nil {
		t.Fatalf("%+v: %v", level, err)
	}
	return rules.ID(board)
}

func specOf[Spec any](t testing.TB, rules row.JSON) (spec Spec) {
	t.Helper()
	if err := json.Unmarshal([]byte(rules), &spec); err != nil {
		t.Fatalf("rules %q: %v", rules, err)
	}
	return spec
}

func samples(t testing.TB) []string {
	paths, _ := filepath.Glob(testfiles.Path(t, "testdata/cases/files/*"))
	return paths
}

func dialectOf(path string) Dialect {
	if strings.HasPrefix(filepath.Base(path), "slide") {
		return Slide(slide.Spec{})
	}
	return Water(WaterFlags{TopFirst: strings.Contains(path, "top-first")})
}

func TestEverySampleHoldsTheSameLevels(t *testing.T) {
	for _, path := range samples(t) {
		d := dialectOf(path)
		want, _ := readAll(string(testfiles.Read(t, testfiles.Path(t, "testdata/cases/files/"+d.puzzle()+"-notation.txt"))), dialectOf(d.puzzle()))
		content := string(testfiles.Read(t, path))
		got, err := readAll(strings.ReplaceAll(content, "\xe9", "é"), d) // the sheet is in Windows-1252
		if err != nil || len(got) != 3 {
			t.Errorf("%s: %d levels, %v", path, len(got), err)
			continue
		}
		for i := range got {
			if idOf(t, got[i]) != idOf(t, want[i]) {
				t.Errorf("%s: level %d is %s, want %s", path, i+1, got[i].Board, want[i].Board)
			}
		}
	}
}

// A shapeCase lists what a file holds: for each level "[name] board (par)", with "@line " before it and " rules" after
// it where those are given. "!text" is an invalid level with that text in its reason, and "!!text" an error.
type shapeCase struct {
	why, content string
	want         []string
}

func (c shapeCase) check(t *testing.T, d Dialect) {
	t.Helper()
	levels, err := readAll(c.content, d)
	var got []string
	for i, level := range levels {
		want := ""
		if i < len(c.want) {
			want = c.want[i]
		}
		got = append(got, describe(level, want))
	}
	if err != nil {
		got = append(got, "!!"+err.Error())
		if want := c.want[len(c.want)-1]; inputerr.IsInput(err) && strings.HasPrefix(want, "!!") && strings.Contains(err.Error(), want[2:]) {
			got[len(got)-1] = want
		}
	}
	if !slices.Equal(got, c.want) {
		t.Errorf("%s:\n got %q\nwant %q", c.why, got[:min(len(got), 9)], c.want[:min(len(c.want), 9)])
	}
}

func describe(level row.Level, want string) (got string) {
	if strings.HasPrefix(want, "@") {
		got = fmt.Sprintf("@%d ", level.Line.V)
	}
	if level.Status == row.Invalid {
		if _, part, ok := strings.Cut(want, "!"); ok && strings.Contains(level.Reason.V, part) {
			return got + "!" + part
		}
		return got + "!" + level.Reason.V
	}
	if level.Name.OK {
		got += "[" + level.Name.V + "] "
	}
	got += level.Board
	if level.Par.OK {
		got += fmt.Sprintf(" (%d)", level.Par.V)
	}
	if strings.HasSuffix(want, "}") {
		got += " " + string(level.Rules)
	}
	return got
}

func want(levels ...string) []string { return levels }

func TestRuleCasesReadWithTheirOwnRules(t *testing.T) {
	loneGoal := regexp.MustCompile(`"goal": ("[^"]*")`)
	for _, puzzle := range []string{"slide", "water"} {
		levels, err := readAll(string(testfiles.Read(t, testfiles.Path(t, "testdata/cases/"+puzzle+".jsonl"))), dialectOf(puzzle))
		cases := testfiles.Cases(t, puzzle, puzzle+".jsonl")
		if err != nil || len(levels) != len(cases) {
			t.Fatalf("%s: %d levels, %v", puzzle, len(levels), err)
		}
		for i, c := range cases {
			if !strings.Contains(c.Level, "/") { // in a file, one row is a flat list
				continue
			}
			rules := row.JSON(loneGoal.ReplaceAll(c.Rules, []byte(`"goal": [$1]`)))
			if levels[i].Status == row.Invalid || levels[i].Par.V != int64(c.Length) ||
				idOf(t, levels[i]) != idOf(t, row.Level{Puzzle: puzzle, Board: c.Level, Rules: rules}) {
				t.Errorf("%s under %s: got %+v", c.Level, c.Rules, levels[i])
			}
		}
	}
}

func TestPublicTables(t *testing.T) {
	for _, c := range []struct {
		name, par string
		dialect   Dialect
	}{
		{"korf100.tsv", "length", Slide(slide.Spec{})},
		{"water-levels.tsv", "fit", Water(WaterFlags{})},
		{"water-levels.tsv", "whole", Water(WaterFlags{Spec: water.Spec{Pour: "whole"}})},
	} {
		rows := testfiles.PublicRows(t, c.name)
		levels, err := readAll(string(testfiles.Read(t, testfiles.Public(t, c.name))), c.dialect)
		if err != nil || len(levels) != len(rows) {
			t.Fatalf("%s: %d levels, %v", c.name, len(levels), err)
		}
		for i, want := range rows {
			par, _ := strconv.ParseInt(want[c.par], 10, 64)
			if got := levels[i]; got.Status != "" || got.Board != want["board"] || got.Name.V != want["name"] || got.Par.V != par {
				t.Errorf("%s: got %+v, want %v", c.name, got, want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []shapeCase{
		{"empty", "", want("!!holds no levels")},
		{"only comments", "# nothing\n\n", want("!!holds no levels")},
		{"an empty list", "[]", want("!!holds no levels")},
		{"an empty pack", `{"levels": []}`, want("!!holds no levels")},
		{"only a header", "name,board\n", want("!!holds no levels")},
		{"nesting", strings.Repeat("[", 65), want("!!limit of 64")},
		{"nesting at the limit", strings.Repeat("[", 63) + `{"board": "AB/BA/-", "capacity": 2}` + strings.Repeat("]", 63), want("AB/BA/-")},
		{"a long line", strings.Repeat("A", 1<<20+1), want("!!line 1: the line is longer than the limit of 1 MB")},
		{"a long text in JSON", `{"picture": "` + strings.Repeat("A", 2<<20) + `", "board": "ABAB/BABA/-"}`, want("ABAB/BABA/-")},
		{"a long line among JSON Lines", strings.Repeat(`{"board": "ABAB/BABA/-"}`+"\n", 2) + `{"picture": "` + strings.Repeat("A", 1<<17) + `", "board": "ABAB/BABA/-"}`, want("@1 ABAB/BABA/-", "@2 ABAB/BABA/-", "@3 ABAB/BABA/-")},
		{"a list without end", "[" + strings.Repeat("1,", maxWeight+1), want("!!far past the limits")},
		{"tubes", strings.Repeat("-/", 32) + "AAAA", want("!limit of 32")},
		{"a workbook", "PK\x03\x04", want("!!damaged")},
	} {
		if len(c.content) < 1<<16 || !testing.Short() {
			c.check(t, Water(WaterFlags{}))
		}
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEveryShapeStreams(t *testing.T) {
	for start, level := range map[string]string{
		"#\n":       "ABABA/BABAB/-\n",
		"\n":        "A B A B A\nB A B A B\n- - - - -\n\n",
		"n,board\n": "1,ABABA/BABAB/-\n",
		"":          `{"board": "ABABA/BABAB/-"}` + "\n",
		"[":         `[[1,2,1,2,1],[2,1,2,1,2],[]],`,
		`{"worlds": [{"capacity": 5, "levels": [`: `{"tubes": [[1,2,1,2,1],[2,1,2,1,2],[]]},`,
	} {
		flags, count := water.Spec{Capacity: 5}, 0
		if strings.Contains(start, "capacity") {
			flags.Capacity = 0
		}
		for got, err := range read(io.MultiReader(strings.NewReader(start), &endless{text: level}), Water(WaterFlags{Spec: flags})) {
			if err != nil || got.Board != "ABABA/BABAB/-" || got.Status != "" {
				t.Fatalf("%q, level %d: %+v, %v", level, count, got, err)
			}
			if count++; count == 10_000 || testing.Short() {
				break
			}
		}
	}
}

// stalled is a pipe whose writer waits for an answer.
type stalled struct{ t *testing.T }

func (s stalled) Read([]byte) (int, error) {
	s.t.Error("the reader waits for more than it needs")
	return 0, io.EOF
}

func TestLevelsFromAPipeComeOneByOne(t *testing.T) {
	for line, puzzle := range map[string]string{
		six + "\n": "slide", "[4,1,3,7,2,6,0,5,8]\n": "slide", "# a comment\r\n" + two + "\r\n": "water", `{"board": "` + two + "\"}\n": "water",
	} {
		count := 0
		for level, err := range read(io.MultiReader(strings.NewReader(line), strings.NewReader(line), stalled{t}), dialectOf(puzzle)) {
			if err != nil || level.Status != "" {
				t.Errorf("%q: %+v, %v", line, level, err)
			}
			if count++; count == 2 {
				break
			}
		}
	}
}

func TestALargeDocumentLosesNoLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("reads twenty thousand levels")
	}
	const n = maxWeight/13 + 2 // the last few are read after the rest were handed on
	levels := `{"levels": [` + strings.Repeat(`[[1,2,1,2],[2,1,2,1],[],[]],`, n) + "]"
	got, err := readAll(levels+`, "title": "late"}`, Water(WaterFlags{}))
	if err != nil || len(got) != n || got[n-1].Board != "ABAB/BABA/-/-" {
		t.Errorf("got %d levels of %d, %v", len(got), n, err)
	}
	got, _ = readAll(`{"lockedTubes": [2], `+levels[1:]+"}", Water(WaterFlags{}))
	if len(got) != n || got[n-1].Status != row.Invalid {
		t.Errorf("a pack's mechanic did not reach the last of %d levels", len(got))
	}
	if _, err := readAll(levels+`, "pour": "one"}`, Water(WaterFlags{})); err == nil || !strings.Contains(err.Error(), "move it above") {
		t.Errorf("a rule that came too late gave %v", err)
	}
}

func TestAFailedReadIsNoFaultOfTheFile(t *testing.T) {
	broken := errors.New("disk")
	for start, level := range map[string]string{"": "ABAB/BABA/-\n", "[": `"ABAB/BABA/-",`} {
		var last error
		in := io.MultiReader(strings.NewReader(start+strings.Repeat(level, 6000)), iotest.ErrReader(broken))
		for _, last = range read(in, Water(WaterFlags{})) {
			continue
		}
		if !errors.Is(last, broken) || inputerr.IsInput(last) {
			t.Errorf("%q: got %v", level, last)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, path := range samples(f) {
		f.Add(testfiles.Read(f, path))
	}
	for _, c := range slices.Concat(slideCases, waterCases, mechanicsCases, goalCases, yamlCases) {
		f.Add([]byte(c.content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, d := range []Dialect{Slide(slide.Spec{}), Slide(slide.Spec{Size: "2x3"}), Water(WaterFlags{Spec: water.Spec{Finish: "uniform"}}), Water(WaterFlags{TopFirst: true})} {
			for level, err := range read(bytes.NewReader(content), d) {
				switch {
				case err != nil && !inputerr.IsInput(err):
					t.Fatalf("the error %v does not blame the file", err)
				case err != nil:
				case level.Line.V < 1 || level.Status == row.Invalid && level.Reason.V == "":
					t.Fatalf("%+v lacks a line or a reason", level)
				case level.Status != row.Invalid:
					idOf(t, level)
				}
			}
		}
	})
}

// FuzzJSON checks that all which encoding/json reads is read alike.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e3, null, true], "b\\": "\u00e9\"'\\'"}`, "[[1 2], // c\n('a\\'', None),]", `"\\'\ud83d\ude00"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var standard any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		v, err := parseJSON(text)
		if !json.Valid([]byte(text)) || decoder.Decode(&standard) != nil || !utf8.ValidString(text) || strings.Count(text, "[")+strings.Count(text, "{") > maxDepth {
			return
		}
		if quoted, isText := standard.(string); err != nil || isText && len(text) < maxText && v.text != quoted {
			t.Errorf("got %q, %v", v, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const levels = 10_000
	for _, c := range []struct{ name, level string }{
		{"slide-notation", "13 6 8 12/15 14 0 10/11 7 4 5/9 1 3 2\n"},
		{"slide-json", `{"name": "a", "par": 57, "tiles": [13,6,8,12,15,14,0,10,11,7,4,5,9,1,3,2]}` + "\n"},
		{"slide-export", string(rowtext.New[row.Level]().AppendJSON(nil, &row.Level{Puzzle: "slide", Board: six, Rules: `{"goal":["1 2 3/4 5 6/7 8 0"]}`})) + "\n"},
		{"water-objects", `{"tubes": [{"id": 0, "colors": [1,2,1,2], "hideCnt": 2}, {"id": 1, "colors": [2,1,2,1]}, {"id": 2, "colors": []}], "author": "x"}` + "\n"},
		{"water-notation", "ABCD/EFGH/DGCE/HBBC/ABFA/EIFF/HDIG/IADE/GIHC/-/-\n"},
		{"water-json", `{"name": "a", "capacity": 4, "tubes": [[4,2,1,3],[1,4,4,2],[3,3,1,2],[2,4,1,3],[],[]]}` + "\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			content := strings.Repeat(c.level, levels)
			for b.Loop() {
				for range read(strings.NewReader(content), dialectOf(c.name)) {
					continue
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*levels), "ns/level")
		})
	}
}
