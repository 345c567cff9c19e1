package levelfile

import (
	"fmt"
	"testing"
)

// withTubes returns a level of tube objects, ABAB, BABA and two empty ones, with more members for the first and third.
func withTubes(first, third string) string {
	return fmt.Sprintf(`{"tubes": [{"colors": [1,2,1,2], %s}, {"colors": [2,1,2,1]}, {"colors": [], %s}, {"colors": []}]}`, first, third)
}

// beside returns the same level with more members of its own.
func beside(members string) string { return `{"tubes": [[1,2,1,2],[2,1,2,1],[],[]], ` + members + `}` }

var mechanicsCases = []shapeCase{
	{"the notation", "?A?BAB:lock=B/BABA:in/-:2:only=A/-:spare/-:lock=1", want("?A?BAB:lock=B/BABA:in/-:2:only=A/-:spare/-:lock=1")},
	{"marks in a block", "?red blue red blue:lock=Blue\nblue red blue red\n-:only=red\n-", want("?ABAB:lock=B/BABA/-:only=A/-")},
	{"marks between other separators", "?ABAB BABA -:lock=1 -\nABAB;BABA;-:spare;-;", want("?ABAB/BABA/-:lock=1/-", "ABAB/BABA/-:spare/-")},
	{"a mark that is not built in", "ABAB:ice/BABA/-\nABAB:only=C/BABA/-\nABAB:in:in/BABA/-", want("!built in", "!no unit of that colour", "!each mark once")},
	{"rules", `{"reveal": "one", "seal": "Y", "board": "?A?ABB/BBAA/-"}`, want(`?A?ABB/BBAA/- {"capacity":4,"pour":"fit","finish":"full","reveal":"one","seal":true}`)},
	{"a seal that is neither", `{"seal": "gold", "board": "` + two + `"}`, want("!true or false")},

	{"a hidden count", withTubes(`"hideCnt": 2`, `"hideCnt": 0`), want("?A?BAB/BABA/-/-")},
	{"hidden indexes", withTubes(`"hiddenLayerIndexes": [0, 2]`, `"hiddenLayerIndexes": []`), want("?AB?AB/BABA/-/-")},
	{"hidden flags", withTubes(`"hidden": [false, true, false, false]`, ``), want("A?BAB/BABA/-/-")},
	{"hidden flags as numbers", withTubes(`"isHide": [0, 1, 1, 0]`, ``), want("A?B?AB/BABA/-/-")},
	{"hidden layers", `{"tubes": [[{"color":"r","isHidden":true,"amount":2},{"color":"b","amount":2}],[{"color":"b","revealed":false},{"color":"b"},{"color":"r","amount":2}],[]]}`,
		want("?R?RBB/?BBRR/-")},
	{"an index past the tube", withTubes(`"hiddenIndexes": [4]`, ``), want("!--ignore hiddenIndexes")},
	{"a hidden tube", withTubes(`"isHidden": true`, ``), want("!--ignore isHidden")},
	{"a lock by count", withTubes(`"isLocked": false, "unlockCompletedBottleCount": 1`, `"isLocked": true, "unlockCompletedBottleCount": 2`), want("ABAB/BABA/-:lock=2/-")},
	{"a lock by colour", withTubes(``, `"isLocked": true, "unlockColor": 2`), want("ABAB/BABA/-:lock=B/-")},
	{"a lock without a flag", withTubes(`"lock_count": 1, "lock_colors": [1, 2]`, ``), want("ABAB:lock=1:lock=A:lock=B/BABA/-/-")},
	{"a lock that nothing opens", withTubes(``, `"isLocked": true`), want("!nothing says what opens")},
	{"a flag that is neither", withTubes(``, `"isLocked": "later"`), want("!true or false")},
	{"one colour, an ad and a tube that only fills", withTubes(`"fillOnly": 1, "targetColor": 2`, `"ad": true, "targetColor": -1`), want("ABAB:only=B:in/BABA/-:spare/-")},
	{"0 as no colour, and as a colour that a flag confirms", `{"bottles": [
		{"colorsBottomToTop": [0,1,0,1], "targetColor": 0, "isColorLocked": false, "unlockRequiredColor": 0, "unlockCompletedColorBottleCount": 1, "gridPosition": {"x": 1}},
		{"colorsBottomToTop": [1,0,1,0], "targetColor": 0, "isColorLocked": false, "unlockRequiredColor": 0, "unlockCompletedColorBottleCount": 1, "gridPosition": {"x": 4}},
		{"colorsBottomToTop": [], "targetColor": 1, "isColorLocked": true, "unlockRequiredColor": 0, "unlockCompletedColorBottleCount": 1, "gridPosition": {"x": 2}}]}`,
		want("ABAB/BABA/-:lock=A:only=B")},
	{"units named for their order", `{"tubes": [{"paintTopToBottom": [1,2,1,2]}, {"paintTopToBottom": [2,1,2,1]}, {"paintTopToBottom": []}]}`, want("!pass --top-first")},
	{"two lists", `{"tubes": [{"a": [1,2,1,2], "b": [3]}, {"a": [2,1,2,1]}, {"a": []}]}`, want("!the lists a and b")},
	{"tubes under any name", `{"par": 7, "cupsData": [{"paint": [1,2,1,2]}, {"paint": [2,1,2,1]}, {"paint": [], "spare": true}]}`, want("ABAB/BABA/-:spare (7)")},

	{"a member that marks one tube", withTubes(``, `"premium": true`), want("!in tube 3, premium")},
	{"a member that marks every empty tube", `{"tubes": [{"colors": [1,2,1,2]}, {"colors": [2,1,2,1]}, {"colors": [], "vip": true}]}`, want("!--ignore vip")},
	{"a no on one tube", withTubes(``, `"enabled": false`), want("!in tube 3, enabled")},
	{"a colour's name is no tube's name", withTubes(``, `"wantedColorName": "1"`), want("!--ignore wantedColorName")},
	{"a count without a flag, where another tube's is false", withTubes(`"isLocked": false`, `"lockCount": 1`), want("ABAB/BABA/-:lock=1/-")},
	{"a default count where false is never written", withTubes(`"lockCount": 1`, `"isLocked": true, "lockCount": 2`), want("ABAB/BABA/-:lock=2/-")},
	{"a size that counts the units", `[{"colors": [1,2,1,2], "size": 4, "freeSpace": 0}, {"colors": [2,1,2], "size": 3, "freeSpace": 1}, {"colors": [1], "size": 1, "freeSpace": 3}]`,
		want("ABAB/BAB/A")},
	{"the only list with content", `[{"drops": [1,2,1,2], "items": [], "point": [1,2]}, {"drops": [2,1,2,1], "items": [], "point": [2,2]}, {"drops": [], "items": [], "point": [3,2]}]`,
		want("ABAB/BABA/-")},
	{"tubes under any name, in a level", `{"level": {"id": 3, "map": [{"values": [1,2,1,2]}, {"values": [2,1,2,1]}, {"values": []}]}}`, want("[3] ABAB/BABA/-")},
	{"two tubes under any name", `{"no": 2, "map": [{"values": [1,1,1]}, {"values": [1]}]}`, want("[2] AAA/A")},
	{"a mechanic on every tube", `{"tubes": [{"colors": [1,2,1,2], "ice": 1}, {"colors": [2,1,2,1], "ice": 1}, {"colors": [], "ice": 1}]}`, want("!--ignore ice")},
	{"a kind of tube", withTubes(`"typeId": 3`, ``), want("!--ignore typeId")},
	{"members that mark nothing", `{"tubes": [{"colors": [1,2,1,2], "no": 1, "name": "a", "posX": -3, "ballCount": 4, "isFull": true, "skin": 2, "frozen": false},
		{"colors": [2,1,2,1], "no": 2, "name": "b", "posX": 0, "ballCount": 4, "isFull": true, "skin": 2},
		{"colors": [], "no": 3, "name": "c", "posX": 3, "ballCount": 0, "isFull": false, "skin": 2}]}`, want("ABAB/BABA/-")},
	{"a size beside the capacity", `[{"size": 4, "capacity": 4, "colors": [1,2,1,2]}, {"colors": [2,1,2,1], "size": 4, "cap": 4}, {"size": 0, "capacity": 2, "colors": []}]`,
		want("ABAB/BABA/-:2")},
	{"keys and places", `[{"colors": [1,2,1,2], "key": "a", "left": 9}, {"colors": [2,1,2,1], "key": "b", "left": 9}, {"colors": [], "key": "c", "left": 5}]`, want("ABAB/BABA/-")},
	{"a member that marks a layer", `{"capacity": 2, "tubes": [[{"color":1,"bomb":3},{"color":2}],[{"color":2},{"color":1}],[]]}`, want("!--ignore bomb")},
	{"a layer's shade", `{"capacity": 2, "tubes": [[{"color":1,"hex":"#f00"},{"color":2,"hex":"#00f"}],[{"color":2,"hex":"#00f"},{"color":1,"hex":"#f00"}],[]]}`, want("AB/BA/-")},

	{"the first tube, locked", beside(`"locked_tubes": [0]`), want("!--ignore locked_tubes")},
	{"words run together", beside(`"lockedtubes": [2]`), want("!--ignore lockedtubes")},
	{"a level's hidden count", beside(`"hideCnt": 2`), want("!--ignore hideCnt")},
	{"a list of each tube's kind", beside(`"tubeTypes": [0, 0, 1, 0]`), want("!--ignore tubeTypes")},
	{"how mechanics look", beside(`"lockedTubeSprite": "a", "hiddenColor": "#333", "tubeTypes": [1, 1, 1, 1], "hidden": true`), want(two)},
	{"locks by tube", beside(`"locks": {"2": 1}`), want("!--ignore locks")},
	{"the index of a locked one", beside(`"lockedIndex": 0`), want("!--ignore lockedIndex")},
	{"tubes that only fill", beside(`"fillOnlyTubes": [2]`), want("!--ignore fillOnlyTubes")},
	{"each tube's only colour", beside(`"tubeTargetColors": [0, 0, 1, 0]`), want("!--ignore tubeTargetColors")},
	{"each tube's capacity", beside(`"tubeSizes": [4, 4, 2, 4]`), want("ABAB/BABA/-:2/-")},
	{"an order in other words", beside(`"listedFromTop": true`), want("!pass --top-first")},
	{"a second board in an object", beside(`"target": {"tubes": [[1,1,2,2],[2,2,1,1],[],[]]}`), want("!a second board")},
	{"a mechanic's line below the last level", two + "\nLocked tubes: 3", want(two, "!!stands below levels")},
	{"a tube's member as a list", beside(`"isAd": [false, false, true, false]`), want("!--ignore isAd")},
	{"or in the plural", beside(`"unlockCounts": [0, 0, 1, 0]`), want("!--ignore unlockCounts")},
	{"an object for each tube", beside(`"marks": [{}, {}, {"in": true}, {}]`), want("!--ignore marks")},
	{"an object that names its tube", beside(`"modifiers": [{"index": 2, "locked": true}]`), want("!--ignore modifiers")},
	{"a shop", beside(`"skins": [{"index": 2, "locked": true}], "rewards": [{"id": 1, "ad": true}], "ads": [3, 6]`), want(two)},
	{"a list of frozen ones", beside(`"frozen": [2]`), want("!--ignore frozen")},
	{"a mechanic inside another field", beside(`"extras": [{"type": "ice", "bottle": 2}]`), want("!--ignore extras")},
	{"a mechanic among settings", beside(`"settings": {"capacity": 4, "hiddenLayers": true}`), want("!--ignore hiddenLayers")},
	{"a pack's mechanic", `{"hiddenLayers": 2, "levels": ["` + two + `"]}`, want("!--ignore hiddenLayers")},
	{"a mechanic round the board", `{"lockedTubes": [2], "board": {"tubes": "` + two + `"}}`, want("!--ignore lockedTubes")},
	{"a mechanic's column", "board,Locked Tubes\n" + two + ",3\n" + two + ",", want(`!--ignore "Locked Tubes"`, two)},
	{"a mechanic's line", "Locked tubes: 3\n" + two, want("!Locked tubes")},
	{"mechanics without content", beside(`"lockedTubes": [], "hiddenLayers": [0,0,0,0], "frozenBottles": false, "clockTubes": 3, "blockSize": 3`), want(two)},
	{"a level-select screen", beside(`"locked": true, "unlocks": [4, 5], "unlock": {"stars": 3}, "hint": "Unlock the tube"`), want(two)},
	{"a count of empty tubes", `{"tubes": [[1,2,1,2],[2,1,2,1]], "freeVials": 2}`, want("!.emptyTubes = .freeVials")},
	{"a sorted board", beside(`"solvedState": [[1,1,1,1],[2,2,2,2],[],[]]`), want(two)},
	{"a second board", beside(`"winState": [[1,1,2,2],[2,2,1,1],[],[]]`), want("!a second board")},

	{"a closing semicolon", "1,2,1,2;2,1,2,1;0,0,0,0;\nA,B,A,B;B,A,B,A;-,-,-,-;\nABAB;BABA;empty;\nABAB;BABA;\nAAAA;BCBC;CBCB;", want("ABAB/BABA/-", "ABAB/BABA/-", "ABAB/BABA/-", "ABAB/BABA/-", "AAAA/BCBC/CBCB/-")},
	{"an order that is neither", "board,topFirst\n" + two + ",maybe\n" + two + ",N", want("!true or false", two)},
	{"a heading, and a last line", "# mine\nv2\nharbour\nred\tblue\tred\tblue\nblue\tred\tblue\tred\n-\n\nred blue red blue\nblue red blue red\n-\nend", want("!--skip-lines 3", `!"end" on line 11`)},
	{"short codes", `[["og","w","w","o"],["og","o","g","og"],["w","g","g","g"],["w","o","og","o"],[]]`, want("ABBC/ACDA/BDDD/BCAC/-")},
	{"numbered tubes, and numbered levels", "1: ABAB\n2: BABA\n3:\n\n7: ABAB BABA - -\n8: CABA BCCB AABC - -", want("ABAB/BABA/-", "[7] "+two, "[8] "+three)},
	{"a column for each tube", "name,tube1,tube2,tube3,tube4\na,ABAB,BABA,-,\nb,ABAB,BABA,,", want("[a] ABAB/BABA/-", "!--empty N")},
	{"other numbered columns first", "star1,star2,star3,tube1,tube2,tube3\n9,8,7,ABAB,BABA,-", want("ABAB/BABA/-")},
	{"a heading of numbers", "4 2\n1 2 1 2\n2 1 2 1\n-", want("!--skip-lines 1 if")},
	{"TOML", "[[level]]\nname = 'a'\ntubes = [[1,2,1,2],[2,1,2,1],[]]", want("!!this is TOML")},
	{"a column for each unit", "t1_1,t1_2,t2_1,t2_2,t3_1,t3_2,par\nred,blue,blue,red,-,-,3", want("AB/BA/- (3)")},
	{"source code", "\n\ndef main():\n    levels = [1]\n", want("!!line 3: \"def main():\" is source code")},
	{"prose", "Pour the water until all tubes are sorted.\nTap a tube to lift it.\nThe game ends when you are stuck.", want("!is not a level")},
}

func TestMechanicsAreReadOrRefused(t *testing.T) {
	for _, c := range mechanicsCases {
		c.check(t, Water(WaterFlags{}))
	}
	shapeCase{"hiding follows the units, and a count is from the bottom", "B?AB?A/ABAB/-\n", want("?AB?AB/BABA/-")}.check(t, Water(WaterFlags{TopFirst: true}))
	shapeCase{"a count is from the bottom", withTubes(`"hideCnt": 1`, ``), want("?BABA/ABAB/-/-")}.check(t, Water(WaterFlags{TopFirst: true}))
	shapeCase{"0 is a colour beside added tubes", `[[1,1,0,0],[1,1,0,0]]`, want("BBAA/BBAA/-/-")}.check(t, Water(WaterFlags{Empty: 2, Padding: "none"}))
}
