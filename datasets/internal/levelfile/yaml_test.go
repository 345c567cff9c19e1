package levelfile

import (
	"fmt"
	"strings"
	"testing"
)

const unityStart = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"

// unityLevel is ABAB/BABA/-, with more lines for its first tube.
func unityLevel(name, more string) string {
	return "--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {fileID: 11500000, guid: 96fc202634f853d4ca15a2647d0c4b82, type: 3}\n  m_Name: " + name +
		"\n  seed: 12345678\n  m_Bottles:\n  - water: 01000000020000000100000002000000\n" + more +
		"  - water: 02000000010000000200000001000000\n    item: 00000000000000000000000000000000\n  - water: \n"
}

func aliasBomb() string {
	text := "%YAML 1.1\n---\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

var yamlCases = []shapeCase{
	{"a pack", "# mine\ncapacity: 2\nlevels:\n  - name: a\n    par: 3\n    tubes:\n      - [1, 2]\n      - - 2\n        - 1\n      - ~\n  - board: AB/BA/-", want("@4 [a] AB/BA/- (3)", "@11 AB/BA/-")},
	{"tubes as texts", "tubes:\n- ABAB\n- BABA\n- ''\n- '-'", want(two)},
	{"documents", "%YAML 1.2\n---\nboard: " + two + "\n---\n\nboard: " + three + "\n...\n", want("@3 "+two, "@6 "+three)},
	{"aliases and merges", "base: &base {capacity: 2, name: x}\nlevels:\n- {<<: *base, name: a, tubes: [[1, 2], [2, 1], &none [], *none]}", want("[a] AB/BA/-/-")},
	{"a syntax error", "tubes:\n- [1, 2]\n- [2, 1]\n---\na: b\n\tc: d", want("!has 2 units", "!!line 5: this is not YAML")},
	{"aliases that explode", aliasBomb(), want("!!its aliases repeat it")},
	{"an alias of itself", "- [x]\n- &a [*a]", want("!!nests past the limit")},
	{"padded tubes are no list", "Level 1:\n- - - -\n- - - -\nA B A B\nB A B A", want("[Level 1] -/-/ABAB/BABA")},
	{"Unity's documents", unityStart + unityLevel("a", "") + unityLevel("00000001", ""), want("[a] ABAB/BABA/-", "[00000001] ABAB/BABA/-")},
	{"Unity's flags", unityStart + unityLevel("a", "    isHide: 01000000\n"), want("[a] ?ABAB/BABA/-")},
	{"Unity's indexes", unityStart + unityLevel("a", "    hiddenIndexes: 01000000\n"), want("[a] A?BAB/BABA/-")},
	{"a mechanic in Unity", unityStart + unityLevel("a", "    isFreeze: 1\n"), want("!--ignore isFreeze")},
}

func TestYAML(t *testing.T) {
	for _, c := range yamlCases {
		c.check(t, Water(WaterFlags{}))
	}
}
