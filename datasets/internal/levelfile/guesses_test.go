package levelfile

import (
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

func TestEmptyTubesAreNeverGuessed(t *testing.T) {
	const sheet, ragged = "n,t1,t2,t3,t4,t5\n", "ABAB,BABA,,,\nCABA,BCCB,AABC,,"
	for _, c := range []struct {
		flags WaterFlags
		shapeCase
	}{
		{WaterFlags{}, shapeCase{"a sheet without a header", ragged, want("!--empty N", "!--empty N")}},
		{WaterFlags{Empty: 2}, shapeCase{"the same, declared", ragged, want(two, three)}},
		{WaterFlags{}, shapeCase{"a count of the empty ones", "name,emptyTubes,t1,t2,t3,t4\na,1,ABAB,BABA,,", want("[a] ABAB/BABA/-")}},
		{WaterFlags{}, shapeCase{"padded tubes", sheet + "a,1200,2121,1200,,", want(half)}},
		{WaterFlags{}, shapeCase{"as pandas saves them", sheet + "a,1212,2121.0,0.0,,", want("ABAB/BABA/-")}},
		{WaterFlags{Empty: 1}, shapeCase{"0 beside added tubes", sheet + "a,1100,1100,,,", want("!--padding none")}},
		{WaterFlags{Empty: 1, Padding: "none"}, shapeCase{"declared a colour", sheet + "a,1100,1100,,,", want("BBAA/BBAA/-")}},
		{WaterFlags{Padding: "0"}, shapeCase{"declared padding", `[[1,2,0,0],[2,1,2,1],[1,2,0,0],[]]`, want(half + "/-")}},
		{WaterFlags{Padding: "e"}, shapeCase{"another mark", "a,b,a,b;b,a,b,a;e,e,e,e;", want("ABAB/BABA/-")}},
		{WaterFlags{}, shapeCase{"0 that an earlier level shows to be a colour", `[[[1,0,1,0],[0,1,0,1],[]], [[1,1,0,0],[1,1,0,0],[]]]`, want("BABA/ABAB/-", "BBAA/BBAA/-")}},
		{WaterFlags{}, shapeCase{"full tubes beside a number", `[{"tubes": [[1,2,1,2],[2,1,2,1],[],[]]}, {"helpers": 2, "tubes": [[1,2,1,2],[2,1,2,1]]}]`, want(two, "!if a field counts")}},
		{WaterFlags{}, shapeCase{"more tubes than are listed", `{"numBottle": 5, "tubes": [[1,2,1],[2,1,2,1],[2]]}`, want("!.numTubes = .numBottle")}},
		{WaterFlags{Empty: 2}, shapeCase{"a column of spare ones", "spare,t1,t2,t3\n1,ABAB,BABA,", want("!.emptyTubes = .spare")}},
		{WaterFlags{}, shapeCase{"a count under the board's name", "tubes,t1,t2,t3,t4\n3,ABAB,BABA,-,", want("ABAB/BABA/-")}},
		{WaterFlags{}, shapeCase{"a count of more tubes is no name", "5\nABAB\nBABA\n-", want("!--skip-lines 1 --empty 2")}},
		{WaterFlags{}, shapeCase{"layers with unknown members", `{"capacity": 2, "tubes": [[{"c":1,"n":2},{"c":2,"n":2}],[{"c":2,"n":2},{"c":1,"n":2}],[]]}`, want("!name its colour")}},
		{WaterFlags{NoEmpty: true}, shapeCase{"none", sheet + "a,AB,BABA,AB,,", want(half)}},
		{WaterFlags{}, shapeCase{"cells that hold the units", "t1_1,t1_2,t2_1,t2_2,t3_1,t3_2,t4_1,t4_2\n1,2,2,1,0,0,,", want("AB/BA/-")}},
		{WaterFlags{}, shapeCase{"full tubes", `[[1,2,1,2],[2,1,2,1]]`, want("!--empty 0")}},
		{WaterFlags{NoEmpty: true}, shapeCase{"that are meant so", `[[1,2,1,2],[2,1,2,1]]`, want("ABAB/BABA")}},
		{WaterFlags{}, shapeCase{"or follow a level that lists empty ones", `[[[1,2,1,2],[2,1,2,1],[],[]], [[1,2,1,2],[2,1,2,1]]]`, want(two, "ABAB/BABA")}},
		{WaterFlags{}, shapeCase{"a count that may be history", `{"emptyTubes": 1, "tubes": [[1,2,0,0],[2,1,2,1],[1,2,0,0]]}`, want("!just that much room")}},
		{WaterFlags{Empty: 1}, shapeCase{"an unknown count against the flag", `{"freeVials": 2, "tubes": [[1,2,1,2],[2,1,2,1]]}`, want("!freeVials")}},
		{WaterFlags{Empty: 2}, shapeCase{"or a count of all the tubes", `[{"bottleNum": 4, "tubes": [[1,2,1,2],[2,1,2,1]]}, {"bottleNum": 3, "tubes": [[1,2,1,2],[2,1,2,1]]}]`, want(two, "!.numTubes = .bottleNum")}},
		{WaterFlags{}, shapeCase{"a bad level beside a good one", `{"easy": [[1,2,1,2],[2,1,2,1],[],[]], "hard": [[1,2,1,2],[2,1,2,2],[],[]]}`, want("[easy] "+two, "!5 of B")}},
		{WaterFlags{}, shapeCase{"flat levels are no tubes", `[{"ids": [1,2,1,2,2,1,2,1,0,0,0,0]}, {"ids": [1,2,2,2,1,1,2,1,0,0,0,0]}]`, want("!.board = .ids", "!.board = .ids")}},
		{WaterFlags{}, shapeCase{"a second shelf of empty ones", `{"upper": [[1,2,1,2],[2,1,2,1],[]], "lower": [[]]}`, want("!more empty tubes")}},
		{WaterFlags{}, shapeCase{"a count of the listed tubes is no name", "4\nABAB\nBABA\n-\n-", want(two)}},
		{WaterFlags{}, shapeCase{"two cases of every letter", "rRrR/RrRr/bBbB/BbBb/-", want("ABAB/BABA/CDCD/DCDC/-")}},
		{WaterFlags{}, shapeCase{"text that is no levels", "Dear Sam,\n\nHELLO\n\nBYE", want("!!no levels in a shape that is read")}},
	} {
		c.check(t, Water(c.flags))
	}
	shapeCase{"boards of two sizes in a sheet", "c1,c2,c3,c4,c5,c6,c7,c8,c9\n4,1,3,7,2,6,0,5,8\n1,2,0,3,,,,,", want(six, "1 2/0 3")}.check(t, Slide(slide.Spec{}))
}

func TestUnityListsOfBytes(t *testing.T) {
	const start = unityStart + "--- !u!114 &1\nMonoBehaviour:\n  m_Name: a\n  seed: 10\n  rack:\n"
	for _, c := range []shapeCase{
		{"bytes", start + "  - fill: 01020102\n  - fill: 02010201\n  - fill: ", want("[a] ABAB/BABA/-")},
		{"bytes that could be integers", start + "  - fill: 01020000\n  - fill: 02010201\n  - fill: 01020000", want("[a] " + half)},
		{"flags or indexes", start + "  - fill: 01020102\n    hidden: 01000000\n  - fill: 02010201\n    hidden: \n  - fill: ", want("!may be flags or indexes")},
	} {
		c.check(t, Water(WaterFlags{}))
	}
}

func TestSelectKeepsRulesAndTypes(t *testing.T) {
	const worlds = `{"pour": "one", "worlds": [{"capacity": 2, "levels": [
		{"n": 1234567.0, "on": False, "t": [[1,2],[2,1],[]]},
		{"n": 2, "on": True, "pour": "whole", "t": [[1,2],[1,2],[]]}]}]}`
	for _, c := range []struct{ content, expression, want string }{
		{worlds, `.worlds[].levels[0] | {board: .t, name: .n}`, `@2 [1234567] AB/BA/- {"capacity":2,"pour":"one","finish":"full"}`},
		{worlds, `[.worlds[].levels[] | select(.on) | .t]`, `@3 AB/AB/- {"capacity":2,"pour":"whole","finish":"full"}`},
		{worlds, `{pour: "fit", board: .worlds[0].levels[0].t}`, `AB/BA/- {"capacity":2,"pour":"fit","finish":"full"}`},
		{`{"lockedTubes": [2], "levels": [{"t": "` + two + `"}]}`, `.levels[] | {board: .t, n: [1]} | {board}`, "!--ignore lockedTubes"},
		{`{"lockedTubes": [2], "levels": [{"t": "` + two + `"}]}`, `del(.lockedTubes) | .levels[].t`, two},
		{`{"b": [{"w": [1,2,1,2], "capacity": 9}, {"w": [2,1,2,1]}, {"w": []}]}`, `[.b[].w]`, `ABAB/BABA/- {"capacity":4,"pour":"fit","finish":"full"}`},
		{"pour,one\nname,board,live,world\na," + two + ",FALSE,10\nb," + two + ",TRUE,10\nc," + two + ",TRUE,2", `select(.live and .world > 9)`,
			"[b] " + two + ` {"capacity":4,"pour":"one","finish":"full"}`},
	} {
		var got []string
		for level, err := range (&Reader{Dialect: Water(WaterFlags{}), Select: c.expression}).Read(t.Context(), sourceOf(strings.NewReader(c.content), "f")) {
			if got = append(got, describe(level, c.want)); err != nil {
				t.Error(err)
			}
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.expression, got, c.want)
		}
	}
}

func TestTheSummaryCountsRowsThatSelectDrops(t *testing.T) {
	reader := &Reader{Dialect: Water(WaterFlags{}), Select: "select(.live)"}
	for range reader.Read(t.Context(), sourceOf(strings.NewReader("board,live\n"+two+",true\n"+two+",false"), "f")) {
		continue
	}
	if summary := reader.Notes.Summary("it"); reader.Count != 1 || !strings.HasSuffix(summary, "and line 3") {
		t.Errorf("got %d levels and %q", reader.Count, summary)
	}
}

func TestALateRuleThatChangesNothingIsAccepted(t *testing.T) {
	content := `{"levels": [` + strings.Repeat(`{"note": [`+strings.Repeat(`"",`, 2000)+`], "board": "`+two+`"},`, maxWeight/2000+2) + `], "pour": "one"}`
	if levels, err := readAll(content, Water(WaterFlags{Spec: water.Spec{Pour: "one"}})); err != nil || levels[0].Status == row.Invalid {
		t.Errorf("with the flag: %v", err)
	}
	if _, err := readAll(content, Water(WaterFlags{})); err == nil || !strings.HasSuffix(err.Error(), "pass --pour=one") {
		t.Errorf("without it: %v", err)
	}
}
