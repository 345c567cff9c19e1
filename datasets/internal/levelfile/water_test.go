package levelfile

import (
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

const (
	two   = "ABAB/BABA/-/-"
	three = "CABA/BCCB/AABC/-/-"
	half  = "AB/BABA/AB"
)

var waterCases = []shapeCase{
	// Plain text
	{"case and spaces", " abab / BABA/-/ - \nCA BA/BCCB/AABC/–/-", want(two, three)},
	{"bad lines among good", two + "\nABAB/BABB/-/-\nnonsense\nAB1!/-\n" + three, want(two, "@2 !5 of B", "@3 !not a level", "@4 !", three)},
	{"capacities", "ABAB/BABA/-/-:1\nABA:3/BAB:3/-:3", want("ABAB/BABA/-/-:1", "ABA:3/BAB:3/-:3")},
	{"other separators", "ABAB,BABA,-,-\nABAB BABA - -\nABAB|BABA||\nABAB\tBABA\t\t\nABAB/BABA//\nABAB;BABA;-;-;;", want(two, two, two, two, two, two)},
	{"a spreadsheet's margin", two + ",,\n" + three + ",,\n,,", want(two, three)},
	{"the same line twice", "CABA;BCCB;AABC;;\nCABA;BCCB;AABC;;", want(three, three)},
	{"names between slashes", "red,blue,red,blue/blue,red,blue,red/-/-\nred blue red blue;blue red blue red;;", want(two, two)},
	{"digits", "1212/2121/-/-\n1212;2121;0000;0000\n0101/1010/-/-", want(two, two, two)},
	{"padded letters", "AB../BABA/AB..\nAB--/BABA/AB--\nAB00/BABA/AB00", want(half, half, half)},
	{"both cases as colours", "BbBb/bBbB/RRRR/-", want("ABAB/BABA/CCCC/-")},
	{"a block of letters", "ABAB\nBABA\n-\n-\n\nCABA\nBCCB\nAABC\n----\n....", want("@1 "+two, "@6 "+three)},
	{"a block of names", "Red, light blue, red, Light_Blue\nlight blue, red, light blue, RED\nempty\n-", want(two)},
	{"a block in German", "rot blau rot blau\nblau rot blau rot\n-\n-", want(two)},
	{"a block from a spreadsheet", "rouge;bleu;;\nbleu;rouge;bleu;rouge\nrouge;bleu;;\n;;;\nrouge;bleu;rouge;bleu\nbleu;rouge;bleu;rouge\n-;;;\n-;;;", want(half, two)},
	{"a block of numbers", "1 2 1 2\n2 1 2 1\n0 0 0 0\n0 0 0 0", want(two)},
	{"a block of web colours", "#f00 #00f #F00 #00f\n#00f #f00 #00f #f00\n-\n-", want(two)},
	{"labelled tubes", "Level 4\nTube 1: red blue red blue\nTube 2: blue red blue red\nTube 3:\nTube 4: -", want("[Level 4] " + two)},
	{"printed tubes", "['red', 'blue', 'red', 'blue']\n['blue', 'red', 'blue', 'red']\n[]\n[]", want(two)},
	{"empty tubes as blank lines", "ABAB\nBABA\n\n\n", want("!write - for an empty tube")},
	{"a blank line before the empty tubes", "ABAB\nBABA\n\n-\n-", want("!every tube is full", "!every tube is empty")},
	{"words", "Water levels\n" + two + "\nabab baba - -", want("!start a comment with #", two, two)},
	{"a sliding puzzle", six, want("!looks like a slide level")},
	{"a capacity line", "capacity = 2\nAB/BA/-", want(`AB/BA/- {"capacity":2,"pour":"fit","finish":"full"}`)},
	{"other heights", "ABABA/BABAB/-\nABA/BAB/-", want("!--capacity 5", "!--capacity 3")},
	{"weak marks", "r b r b\nb r b r\nx x x x\n\nABAB/BABA/****", want("RBRB/BRBR/-", "ABAB/BABA/-")},
	{"X in the notation", "AAXX/AAXX", want("AAXX/AAXX")},
	{"padding in other languages", "rouge bleu vide vide\nbleu rouge bleu rouge\nrouge bleu vide vide\n-\n\n红 蓝 红 蓝\n蓝 红 蓝 红\n空 空 空 空", want(half+"/-", "ABAB/BABA/-")},
	{"emoji with a variation selector", "❤\ufe0f💙❤\ufe0f💙/💙❤\ufe0f💙❤\ufe0f/-/-", want(two)},
	{"a word or a number above a block", "Easy\nABAB\nBABA\n-\n-\n\n2\nABAB\nBABA\n-\n-\n\nabab\nBABA\n-\n-", want("@2 [Easy] "+two, "[2] "+two, two)},
	{"a finished tube is no name", "1111\nABAB\nBABA\n-", want("AAAA/BCBC/CBCB/-")},
	{"a word or a number beside a level", "easy " + two + "\nL2 " + two + "\n" + two + " 7", want("!a space in it", "!a space in it", "!a space in it")},
	{"a title above a single column", "My levels\nboard\n" + two, want(two)},

	// JSON
	{"more marks of padding", `[[[1,2,false,false],[2,1,2,1],[1,2,false,false]],[["a","b","x","x"],["b","a","b","a"],["a","b","x","x"]]]`, want(half, half)},
	{"x as a colour or padding", `[["a","a","x","x"],["a","a","x","x"],[]]`, want("!--padding x")},
	{"fields in a group", `{"settings":{"capacity":2},"meta":{"name":"pack"},"levels":[{"meta":{"name":"a","par":3},"tubes":[[1,2],[2,1],[]]},
		{"config":{"capacity":4},"board":"` + two + `"}]}`, want("[a] AB/BA/- (3)", two)},
	{"a stated order", `[{"topFirst":true,"board":"` + two + `"},{"order":"Top to bottom","board":"` + two + `"},{"order":3,"topFirst":false,"board":"` + two + `"}]`,
		want("!pass --top-first", "!pass --top-first", two)},
	{"a lone level", `[["red","blue","red","blue"],["blue","red","blue","red"],[],[]]`, want(two)},
	{"tubes as texts", `["ABAB","BABA","",""]`, want(two)},
	{"levels of tubes as texts", `[["ABAB","BABA","",""],["CABA","BCCB","AABC","-","-"]]`, want(two, three)},
	{"levels as texts", `["` + two + `", null, "` + three + `"]`, want(two, "!blank", three)},
	{"0 as a colour or padding", `[[1,1,0,0],[1,1,0,0],[],[]]`, want("!BBAA/BBAA/-/- if 0 is a colour, and AA/AA/-/- if")},
	{"0 as padding", `[[1,2,0,0],[2,1,2,1],[1,2,0,0]]`, want(half)},
	{"0 as an empty tube", `[[1,2,1,2],[2,1,2,1],[0],[0]]`, want(two)},
	{"0 as a colour beside null", `[[0,1,null,null],[1,0,1,0],[0,1,null,null]]`, want(half)},
	{"likewise where empty tubes are counted", `{"tubes":[[1,1,0,0],[1,1,0,0]],"emptyTubes":2}`, want("!--padding none")},
	{"padding gives the capacity", `[[1,2,1],[2,1,2],[-1,-1,-1]]`, want(`ABA/BAB/- {"capacity":3,"pour":"fit","finish":"full"}`)},
	{"padding against the field", `{"capacity":4,"tubes":[[1,2,1],[2,1,2],[0,0,0]]}`, want("!padded to 3")},
	{"uneven padding", `[[1,2,null,null],[2,1,2,1],[1,2,null]]`, want("!tube 3 is padded to 3")},
	{"a slip in a tube", `[[[1,"n/a",1,2],[2,1,2,1],[]]]`, want("!B is n/a")},
	{"a gap", `[[1,null,2,null],[2,1,2,1],[1,2,null,null]]`, want("!gap")},
	{"an unknown mark", `[["r","b","r","b"],["b","r","b","r"],["e","e","e","e"]]`, want("!--padding e")},
	{"hidden units", `[["?","?","r","b"],["?","?","b","r"],[]]`, want("!hidden")},
	{"a message about names has a legend", `[["red","blue","red","red"],["blue","red","blue","red"],[]]`, want("!(A is red, B is blue)")},
	{"a flat list", `{"tubes":[1,2,1,2,2,1,2,1,0,0,0,0]}`, want("!one list of colours")},
	{"tube objects", `{"levelId":3,"colors":["x"],"moves":0,"minMoves":7,"tubes":[{"id":0,"balls":[1,2,1,2],"capacity":4},{"balls":[2,1,2,1],"capacity":4},{"balls":[],"capacity":1}]}`,
		want("[3] ABAB/BABA/-:1 (7)")},
	{"bare tube objects", `[{"colors":[1,2,1,2]},{"colors":[2,1,2,1]},{"colors":[]},{"colors":[]}]`, want(two)},
	{"layers", `{"bottles":[[{"color":"r","amount":2},{"color":"b","amount":2}],[{"color":"b","amount":2},{"color":"r","amount":2}],[]]}`, want("RRBB/BBRR/-")},
	{"colours as triples", `{"capacity":2,"tubes":[[[255,0,0],[0,0,255]],[[0,0,255],[255,0,0]],[]]}`, want("AB/BA/-")},
	{"tubes by name", `{"tubes":{"a":[1,2,1,2],"b":[2,1,2,1],"c":[],"d":[]}}`, want(two)},
	{"a table saved column by column", `{"par":{"0":7},"tubes":{"0":[[1,2,1,2],[2,1,2,1],[],[]]}}`, want("!holds whole levels")},
	{"a list of capacities", `{"tubes":[[1,2,1,2],[2,1,2,1],[]],"capacities":[4,4,2]}`, want("ABAB/BABA/-:2")},
	{"counts that describe", `{"tubes":[[1,2,1,2],[2,1,2,1],[],[]],"emptyTubes":2,"numTubes":4}`, want(two)},
	{"counts that conflict", `{"tubes":[[1,2,1,2],[2,1,2,1],[]],"emptyTubes":2}`, want("!--ignore emptyTubes")},
	{"a pack's field after its levels", `{"levels":[{"tubes":[[1,2],[2,1],[]]}],"name":"pack","palette":[[1,2,3]],"capacity":2}`, want("AB/BA/-")},
	{"rules of a pack and of a level", `{"rules":{"pour":"one","capacity":3},"levels":[{"rules":{"capacity":2},"board":"AB/BA/-"}]}`,
		want(`AB/BA/- {"capacity":2,"pour":"one","finish":"full"}`)},
	{"worlds", `{"worlds":[{"name":"w","levels":[{"level":1,"board":"` + two + `"},{"level":"` + three + `","id":"x"}]}]}`, want("[1] "+two, "[x] "+three)},
	{"levels by name", `{"version":1,"first":"` + two + `","bad":"ABAB/-","meta":{"by":"me"}}`, want("[first] "+two, "!2 each")},
	{"objects by name", `{"levels":{"a":{"tubes":"` + two + `"},"b":{"par":3}}}`, want("[a] "+two, "!no board")},
	{"groups", `{"easy":[[[1,2,1,2],[2,1,2,1],[],[]]],"hard":[{"board":"` + three + `"}]}`, want(two, three)},
	{"a board under any name", `{"name":"a","par":7,"mystery":[[1,2,1,2],[2,1,2,1],[],[]]}`, want("[a] " + two + " (7)")},
	{"no board", `[{"name":"a"},{"board":"` + two + `"}]`, want("!no board", two)},
	{"a key twice", `{"board":"` + two + `","Board":"` + three + `"}`, want("!twice")},
	{"JavaScript", "/* made\nby hand */\nexport const levels = [\n  {name: 'it\\'s', tubes: [[1,2,1,2],[2,1,2,1],[],[],],}, // first\n];", want("@4 [it's] " + two)},
	{"a typed variable", "const all: Level[] = ['" + two + "'];", want(two)},
	{"escapes", `{"name":"\u00e9\ud83d\ude00\"\\","board":"ABAB\/BABA\/-\/-"}`, want(`[é😀"\] ` + two)},
	{"broken lines", "{\"board\":\"AB\n{\"board\":\"" + two + "\"}\n{\"tubes\":[[1],\noops\n{\"board\":\"" + three + "\"}", want("@1 !closing", two, "@3 !never closed", "@4 !", three)},
	{"a broken document", "[\n{\"board\":\"" + two + "\"}\n{\"board\":\"" + two + "\"}\n]", want("!!line 3: a comma or ] is missing")},
	{"a document cut short", "[\n{\"board\":\"" + two + "\"},\n", want("!!never closed")},
	{"mixed puzzles", `[{"puzzle":"slide","board":"1 2/3 0"},{"puzzle":"water","board":"` + two + `"},{"deck":"As","hands":[]}]`, want(two)},
	{"the other puzzle", `{"puzzle":"slide","board":"1 2/3 0"}`, want("!!only rows for slide")},

	// Tables
	{"notes above the header", "Tubes,3,\nCapacity,2,\npour = one\nname,board,par\na,AB/BA/-,3", want(`[a] AB/BA/- (3) {"capacity":2,"pour":"one","finish":"full"}`)},
	{"a title and a sep line", "sep=;\nMy levels, March\n\n NAME ; Board ; Min Moves ;\na ; " + two + " ; 7,0 ;\n;;;\nTotal;;7;", want("@5 [a] " + two + " (7)")},
	{"pars", "board,par\n" + two + ",8.0\n" + two + ",n/a\n" + two + ",\n" + two + ",about 8\n" + two + ",8.5", want(two+" (8)", two, two, "!whole number", "!whole number")},
	{"par before length", "board,length,par\n" + two + ",7,9\n" + two + ",7,", want(two+" (9)", two+" (7)")},
	{"comments, and names like them", "# name,board\n# note\n#1," + two + "\n#2,", want("[#1] "+two, "!no board")},
	{"Markdown", "| Level | Board |\n|---|---|\n| 1 | " + two + " |", want("[1] " + two)},
	{"vague names", "id,level\nx," + two, want("[x] " + two)},
	{"joined files", "name,board\na," + two + "\nname,board\nb," + three, want("[a] "+two, "[b] "+three)},
	{"guarded cells", "name,board\n'=1+1,'-/ABAB/BABA\n'tis," + two, want("[=1+1] -/ABAB/BABA", "['tis] "+two)},
	{"an export with its header in capitals", "ID,PUZZLE,RULES,BOARD,LENGTH\n" + strings.Repeat("a", 32) + ",water,{},AAAA/-,0", want("AAAA/- (0)")},
	{"no board column", "name,layout2,par\na," + two + ",7", want(`!!named "board"`)},
}

func TestWaterShapes(t *testing.T) {
	for _, c := range waterCases {
		c.check(t, Water(WaterFlags{}))
	}
}

func TestWaterFlags(t *testing.T) {
	for _, c := range []struct {
		flags water.Spec
		shapeCase
	}{
		{water.Spec{Capacity: 5}, shapeCase{"the flag gives the capacity", "ABABA/BABAB/-", want("ABABA/BABAB/-")}},
		{water.Spec{Capacity: 5}, shapeCase{"against the field", `{"capacity":4,"board":"` + two + `"}`, want("!--capacity is 5")}},
		{water.Spec{Capacity: 5}, shapeCase{"against the padding", "AB../BABA/AB..", want("!--capacity is 5")}},
		{water.Spec{Capacity: 5}, shapeCase{"against each tube's", `[{"colors":[1],"capacity":1},{"colors":[],"capacity":1}]`, want("!--capacity is 5")}},
		{water.Spec{Pour: "one"}, shapeCase{"against the rules", `{"rules":{"pour":"fit"},"board":"` + two + `"}`, want("!--pour")}},
		{water.Spec{Pour: "one"}, shapeCase{"a par for each pour", "board\tfit\tone\n" + two + "\t7\t10", want(two + " (10)")}},
		{water.Spec{Finish: "uniform"}, shapeCase{"0 pads even tubes", `[[1,2,0],[2,1,0]]`, want(`AB/BA {"capacity":3,"pour":"fit","finish":"uniform"}`)}},
		{water.Spec{Finish: "uniform"}, shapeCase{"uneven colours", "CAB;BCCB;AAB;;\nAB;CBA;CB;", want("CAB/BCCB/AAB/-/-", "AB/CBA/CB/-")}},
		{water.Spec{Finish: "uniform"}, shapeCase{"words are no level", "AB/BA/-\nno", want("AB/BA/-", "!not a level")}},
	} {
		c.check(t, Water(WaterFlags{Spec: c.flags}))
	}
}

func TestNoLevelIsReadUpsideDown(t *testing.T) {
	sample := string(testfiles.Read(t, testfiles.Path(t, "testdata/cases/files/water-top-first.txt")))
	shapeCase{"top first", sample, want("!like the one on line 7; pass --top-first", "!pass --top-first", "!pass --top-first")}.check(t, Water(WaterFlags{}))
	shapeCase{"zeros first", "[[0,0,2,1],[1,2,1,2],[0,0,2,1]]", want("!pass --top-first")}.check(t, Water(WaterFlags{}))
	shapeCase{"bottom first", "AB../BABA/AB..", want("!leave out --top-first")}.check(t, Water(WaterFlags{TopFirst: true}))
	shapeCase{"an export", `{"id":null,"puzzle":"water","rules":{},"board":"` + two + `"}`, want("!leave out --top-first")}.check(t, Water(WaterFlags{TopFirst: true}))
	shapeCase{"the notation", "BA/ABAB/BA", want(half)}.check(t, Water(WaterFlags{TopFirst: true}))
	shapeCase{"a stated order", `{"order":"bottom-up","levels":[{"board":"` + two + `"},{"topFirst":true,"board":"BA/ABAB/BA"}]}`,
		want("!leave out --top-first", half)}.check(t, Water(WaterFlags{TopFirst: true}))
	slip := strings.Join([]string{"ABAB/BABA/..../....", "..AB/BABA/..AB", "AB../BABA/AB.."}, "\n")
	shapeCase{"one slip", slip, want(two, "!pass --top-first", half)}.check(t, Water(WaterFlags{}))
}
