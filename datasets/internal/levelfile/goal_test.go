package levelfile

import (
	"testing"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

const spiralRules = ` {"goal":["1 2 3/8 0 4/7 6 5"]}`

var goalCases = []shapeCase{
	{"a named goal", `{"board": "` + six + `", "goal": "spiral"}`, want(six + spiralRules)},
	{"a named goal above the levels", "goal: spiral\n413726058", want(six + spiralRules)},
	{"a second board", `{"start": [4,1,3,7,2,6,0,5,8], "solution": [0,1,2,3,4,5,6,7,8]}`, want("!--ignore solution")},
	{"a pack's second board", `{"win": "123804765", "levels": ["` + six + `"]}`, want("!a second board")},
	{"a second board in a column", "board,want\n" + six + ",1 2 3/8 0 4/7 6 5\n" + six + ",123456780", want("!a second board", six)},
	{"the goal in force, the level again, and moves", `{"board": "` + six + `", "win": [1,2,3,4,5,6,7,8,9], "now": "413726058", "path": [7,4,1,2,5,8,8,5,5]}`, want(six)},
	{"a goal as a block, below the level", "Initial state\n4 1 3\n7 2 6\n0 5 8\nGoal state\n\n1 2 3\n8 0 4\n7 6 5", want(six + spiralRules)},
	{"a goal as a block, above the levels", "Goal:\n1 2 3\n8 0 4\n7 6 5\n\n" + six + "\n413726058", want(six+spiralRules, six+spiralRules)},
	{"a goal under an unknown label", "Start: 413726058\nWin state: 123804765", want("!!may be the goal")},
	{"a goal under an unknown heading", "Desired configuration\n1 2 3\n8 0 4\n7 6 5\n\n413726058", want("!!may be the goal")},
	{"a level whose name only sounds like a goal", "Target practice: 413726058", want("[Target practice] " + six)},
	{"other neighbours", `[{"board": "` + six + `", "wrapAround": true}, {"board": "` + six + `", "wrapAround": false}]`, want("!--ignore wrapAround", six)},
	{"a place for the blank", `{"board": "` + six + `", "goalBlank": 0}`, want("!--ignore goalBlank")},
	{"two such goals", "start:\n1 2\n0 3\ngoal:\n1 2\n3 0\nstart:\n1 2\n0 3\ngoal:\n0 1\n2 3", want("!!heads a second goal")},
	{"a goal below the last level", six + "\ngoal: spiral", want(six, "!!--goal=spiral")},
	{"the only goal, on the last line", "Start: 4 1 3 7 2 6 0 5 8\nEnd: 1 2 3 8 0 4 7 6 5\n", want(six + spiralRules)},
	{"a goal below each level", "413726058\ngoal: blank-first\n413726058\ngoal: spiral", want(six, six, "!!stands below levels")},
	{"a rule there that changes nothing", six + "\nsize: 3x3", want(six)},
	{"a level and its goal under other names", `{"from": [4,1,3,7,2,6,0,5,8], "winTiles": [0,1,2,3,4,5,6,7,8]}`, want("!--ignore winTiles")},
	{"the same with the default goal", `{"to": [1,2,3,4,5,6,7,8,0], "from": [4,1,3,7,2,6,0,5,8]}`, want(six)},
	{"a goal in other words", `[{"board": "` + six + `", "goalType": "Snail"}, {"board": "` + six + `", "goal": "Sort the tiles"}]`, want("!--goal spiral", six)},
	{"a label before the first level", "board: [4,1,3,7,2,6,0,5,8]\nboard: 413726058", want(six, six)},
	{"columns that are only numbered", "id,0,1,2,3\n7,1,2,0,3", want("[7] 1 2/0 3")},
	{"tiles that do not move", `{"board": "` + six + `", "fixedTiles": [3]}`, want("!--ignore fixedTiles")},
	{"a column for each cell, in any order", "c1,c10,c11,c12,c13,c14,c15,c16,c2,c3,c4,c5,c6,c7,c8,c9\n0,9,10,11,12,13,14,15,1,2,3,4,5,6,7,8", want(fifteen)},
	{"columns that give the rows", "id;r1c1;r1c2;r1c3;r2c1;r2c2;r2c3\n7;1;2;3;4;;5", want("[7] 1 2 3/4 0 5")},
	{"columns for the goal too", "s1,s2,s3,s4,goal1,goal2,goal3,goal4\n1,2,3,0,0,1,2,3", want(`1 2/3 0 {"goal":["0 1/2 3"]}`)},
	{"columns for a second board", "a1,a2,a3,a4,b1,b2,b3,b4\n1,2,3,0,0,1,2,3", want("!a second board")},
	{"a slim pack's pairs", `{"id": "", "puzzle": "slide", "board": "1 2/3 0", "columns": 2, "rules": {"goal": ["1 2/3 0"], "locks": [{"list": [1, 2]}]}}`,
		want(`1 2/3 0 {"goal":["1 2/3 0"],"locks":[[1,2]]}`)},
}

func TestGoalsAreReadOrRefused(t *testing.T) {
	for _, c := range goalCases {
		c.check(t, Slide(slide.Spec{}))
	}
	for _, goal := range []string{"spiral", "123804765", "1,2,3,8,0,4,7,6,5", "1 2 3;8 _ 4;7 6 5"} {
		shapeCase{goal, six + "\n413726058\n" + `[4,1,3,7,2,6,0,5,8]`, want(six+spiralRules, six+spiralRules, six+spiralRules)}.check(t, Slide(slide.Spec{Goal: []string{goal}}))
	}
	shapeCase{"a flat goal takes the level's rows", six, want(six + spiralRules)}.check(t, Slide(slide.Spec{Goal: []string{"1 2 3 8 0 4 7 6 5"}}))
	shapeCase{"a named goal excuses no slip", "4 1 3/7 2 6/0 5 9", want("!no tile 8")}.check(t, Slide(slide.Spec{Goal: []string{"spiral"}}))
}
