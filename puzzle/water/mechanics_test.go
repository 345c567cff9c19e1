package water_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// The cases come from an independent search, so their lengths and counts of states check every rule.
func TestRulesGiveTheStatesOfTheCases(t *testing.T) {
	for _, c := range testfiles.Cases(t, "water", "mechanics.jsonl") {
		if c.States > 2000 {
			continue // the solvers' and the meter's tests take these
		}
		states := watertest.Explore(watertest.Parse(t, c.Level, watertest.Spec(t, c)))
		if c.Status == "unsolvable" {
			c.Length, c.States = -1, len(states)
		}
		if states[0].Distance != c.Length || len(states) != c.States {
			t.Errorf("%s under %s: got length %d and %d states, want %d and %d", c.Level, c.Rules, states[0].Distance, len(states), c.Length, c.States)
		}
	}
}

// Random games check, board by board, that the methods agree with one another.
func TestRandomGames(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range watertest.Scale(300) {
		rules, level := watertest.MarkedLevel(random, 6+random.IntN(30))
		keys, packs := map[string]string{}, map[string]string{}
		for range 4 {
			for board, left := level, 12; left > 0; left-- {
				if again, err := rules.Parse(rules.Format(board)); err != nil || !slices.Equal(again, board) {
					t.Fatalf("%v came back as %v, %v", board, again, err)
				}
				shuffled := slices.Clone(board)
				random.Shuffle(len(board), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
				key, pack := watertest.Key(board), string(rules.Pack(nil, shuffled))
				if keys[pack] == "" && packs[key] == "" {
					keys[pack], packs[key] = key, pack
				}
				if keys[pack] != key || packs[key] != pack || len(pack) != len(rules.Pack(nil, level)) {
					t.Fatalf("from %s, %s packs to %q, and %s to %q", rules.Format(level), key, pack, keys[pack], packs[key])
				}
				moves := rules.Moves(nil, board)
				tried := water.Move{From: random.IntN(len(board)), To: random.IntN(len(board))}
				if why := rules.Refusal(board, tried); (why == "") != slices.Contains(moves, tried) {
					t.Fatalf("%v on %s: %q", tried, rules.Format(board), why)
				}
				if len(moves) == 0 {
					break
				}
				board = rules.Play(nil, board, moves[random.IntN(len(moves))])
			}
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	const level = "ABAB:lock=2:lock=D/BAB:in/CCCC/DAA/DDD/B/-:only=A/-:spare"
	rules, board := watertest.Parse(t, level, water.Spec{Pour: water.PourWhole, Finish: water.FinishUniform, Seal: true})
	board = append(board, water.Tube{Capacity: 1})
	for move, want := range map[[2]int]string{
		{1, 6}:  "tube 1 is shut until 2 tubes are complete and a tube of D is complete",
		{6, 1}:  "tube 1 is shut until 2 tubes are complete and a tube of D is complete",
		{6, 8}:  "tube 8 is spare: shut for the whole game",
		{2, 6}:  "tube 2 only fills: nothing is poured from it",
		{3, 9}:  "tube 3 is complete, and so sealed",
		{6, 7}:  "tube 7 takes only A",
		{7, 6}:  "tube 7 is empty",
		{6, 3}:  "tube 3 is full",
		{6, 5}:  "tube 5 has another colour on top",
		{4, 9}:  "tube 9 has no room for the whole run",
		{6, 6}:  "a tube cannot be poured into itself",
		{6, 10}: "there is no tube 10",
		{6, 2}:  "",
	} {
		if got := rules.Refusal(board, water.Move{From: move[0] - 1, To: move[1] - 1}); got != want {
			t.Errorf("%v: got %q, want %q", move, got, want)
		}
	}
}

func ExampleMarks() {
	rules, board, err := water.Parse("?B?BA/AA/B:lock=A/-:lock=1:lock=B:in", water.Spec{Capacity: 3, Seal: true})
	if err != nil {
		panic(err)
	}
	fmt.Println(rules.Draw(board))
	fmt.Println(rules.Refusal(board, water.Move{From: 0, To: 3}))
	fmt.Println(rules.Narrate(board, water.Move{From: 0, To: 1}))
	// Output:
	// |A| | | # # # #
	// |?| |A| # # # #
	// |?| |A| #B# # #
	// +-+ +-+ +-+ +-+
	//  1   2   3   4
	// A ? is a hidden unit. The shortest solution is that of a player who could see every unit.
	// Tube 3 is shut until a tube of A is complete.
	// Tube 4 is shut until a tube is complete and a tube of B is complete, and only fills.
	// tube 4 is shut until a tube is complete and a tube of B is complete
	// pour 1 unit of A from tube 1 into tube 2, which shows 2 units of B in tube 1, seals tube 2, opens tube 3 and opens a lock of tube 4 (still shut until a tube of B is complete)
}

func TestCheckWantsABoardThatHasBeenStarted(t *testing.T) {
	rules, level := watertest.Parse(t, "AAAA/BBB/B", water.Spec{})
	for want, tube := range map[string]water.Tube{
		"pass the board to Start":      {Capacity: 4, Marks: water.Marks{LockCount: 1}},
		"a unit that it does not hold": {Capacity: 4, Hidden: 1},
		"not a colour from A to Z":     {Capacity: 4, Marks: water.Marks{Only: 1}},
		"lock=-1":                      {Capacity: 4, Marks: water.Marks{LockCount: -1}},
	} {
		if err := rules.Check(append(level, tube)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want %q", tube, err, want)
		}
	}
}

// A field that is added to Tube must tell levels apart wherever they are compared.
func TestEveryFieldOfATubeIsWrittenAndIdentified(t *testing.T) {
	rules, level := watertest.Parse(t, "ABAB/BABA/-/-", water.Spec{})
	for _, field := range reflect.VisibleFields(reflect.TypeFor[water.Tube]()) {
		if field.Anonymous || field.Name == "Units" || field.Name == "Capacity" {
			continue
		}
		board := slices.Clone(level)
		watertest.SetField(t, reflect.ValueOf(&board[0]).Elem().FieldByIndex(field.Index))
		if field.Name == "Only" {
			board[0].Only = 'A'
		}
		if rules.Format(board) == rules.Format(level) || rules.ID(board) == rules.ID(level) || bytes.Equal(rules.Pack(nil, board), rules.Pack(nil, level)) {
			t.Errorf("Format, ID or Pack leaves out Tube.%s", field.Name)
		}
	}
}
