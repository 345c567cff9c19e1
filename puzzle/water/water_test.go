package water_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

func Example() {
	rules, board, err := water.Parse("ABB/BAA/-/-:1", water.Spec{Capacity: 3})
	if err != nil {
		panic(err)
	}
	move := rules.Moves(nil, board)[0]
	fmt.Println(move, rules.Narrate(board, move))
	rules.Apply(board, move)
	fmt.Println(rules.Format(board))
	fmt.Println(rules.Replay(board, "2>1 2>3"))
	// Output:
	// 1>3 pour 2 units of B from tube 1 into tube 3
	// A/BAA/BB/-:1
	// 2 <nil>
}

func TestParseTidies(t *testing.T) {
	for text, want := range map[string]string{
		" abab / BABA /-/ - ": "ABAB/BABA/-/-",
		"AAAA:4/B:1/-: 16":    "AAAA/B:1/-:16",
		"AAAA/AA:2":           "AAAA/AA:2",

		"?ab?ab: In :LOCK = b:lock=2/baba/-:spare:2:only=a": "?AB?AB:lock=2:lock=B:in/BABA/-:2:only=A:spare",
		"?A?A?B?B/?BBA?A/-:lock=99":                         "?A?ABB/?BBAA/-:lock=99",   // the top run shows
		"AAAA/BBB:lock=1:lock=A:lock=B/B:lock=2":            "AAAA/BBB:lock=B/B:lock=2", // some locks are open
		"AA:2/BB:2/BBBB/BB:lock=A:lock=3":                   "AA:2/BB:2/BBBB/BB:lock=3", // BB:2 is not complete
	} {
		if rules, board := watertest.Parse(t, text, water.Spec{}); rules.Format(board) != want {
			t.Errorf("%q: got %s, want %s", text, rules.Format(board), want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "the level is blank",
		"AAAA//-":                      "tube 2 is blank",
		"AAAA/-/":                      "tube 3 is blank",
		"AAAA/--":                      `tube 2 holds "-"`,
		"AA AA":                        `tube 1 holds " "`,
		"1122/2211":                    `tube 1 holds "1"`,
		"ſſſſ":                         `tube 1 holds "ſ"`,
		"AAAA:x":                       `"x" after its colon`,
		"AAAA:ice":                     `"ice" after its colon, which is neither a capacity from 1 to 16, as in AB:3, nor one of the marks`,
		"AAAA:in=1":                    `"in=1" after its colon`,
		"AAAA:lock=AB":                 `"lock=AB" after its colon`,
		"AAAA:4:4":                     "two capacities",
		"AAAA:lock=0":                  "tube 1 has lock=0; a lock waits for 1 or more",
		"AAAA/-:lock=B":                "tube 2 has lock=B, but the level has no unit of B",
		"AAAA/-:only=B":                "tube 2 has only=B, but",
		"AAAA/-:in:in":                 `"in" after a mark of the same kind`,
		"AAAA/-:spare:spare":           "same kind",
		"AAAA/-:lock=A:lock=a":         "same kind",
		"AAAA/-:lock=1:lock=2":         "same kind",
		"AABB/BBAA/-:only=A:only=B":    "same kind",
		"AAAA:spare":                   "tube 1 is spare but holds AAAA",
		"???A":                         "a ? with no colour after it",
		"AAAA?":                        "a ? with no colour after it",
		"AAAA/?-":                      `tube 2 holds "-"`,
		"AAAA/-:0":                     "tube 2 has capacity 0",
		"AAAA/-:17":                    "limit of 16",
		strings.Repeat("A", 17):        "limit of 16",
		strings.Repeat("-/", 32) + "-": "33 tubes",
		"ABABA/BAB/-/-":                "tube 1 holds 5 units but its capacity is 4; set capacity, or write the tube as ABABA:5",
		"ABAB/BABB/CDCD/DCDC/-:2":      "3 of A, 4 each of C D, 5 of B, and 1 tube of capacity 2, 4 tubes of capacity 4",
	} {
		if _, _, err := water.Parse(text, water.Spec{}); !inputerr.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	for key, spec := range map[string]water.Spec{"capacity": {Capacity: 17}, "pour": {Pour: "all"}, "finish": {Finish: "Full"}, "reveal": {Reveal: "all"}} {
		if _, err := water.NewRules(spec); inputerr.KeyOf(err) != key {
			t.Errorf("%+v: got %v", spec, err)
		}
	}
}

func TestCasesAreValidOrNot(t *testing.T) {
	for _, c := range testfiles.Cases(t, "water", "water.jsonl", "field.jsonl") {
		if _, _, err := water.Parse(c.Level, watertest.Spec(t, c)); (err != nil) != (c.Status == "invalid") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// fits tries every way to give each tube to a colour or to none.
func fits(b water.Board, counts []int) bool {
	if len(b) == 0 {
		return slices.Max(counts) == 0
	}
	for color, count := range counts {
		if rest := slices.Clone(counts); count >= b[0].Capacity {
			rest[color] -= b[0].Capacity
			if fits(b[1:], rest) {
				return true
			}
		}
	}
	return fits(b[1:], counts)
}

func TestColorCountsAreJudgedExactly(t *testing.T) {
	rules, _ := water.NewRules(water.Spec{})
	random := rand.New(rand.NewPCG(1, 2))
	for range watertest.Scale(10_000) {
		board, counts := make(water.Board, 1+random.IntN(7)), make([]int, 1+random.IntN(4))
		for i := range board {
			board[i].Capacity = 1 + random.IntN(7)
			for range board[i].Capacity - random.IntN(2) {
				color := random.IntN(len(counts))
				board[i].Units += string(rune('A' + color))
				counts[color]++
			}
		}
		if err := rules.Check(board); (err == nil) != fits(board, counts) {
			t.Fatalf("%s: %v", rules.Format(board), err)
		}
	}
}

func TestPours(t *testing.T) {
	// The run of two fits whole only into the empty tube.
	const level = "BBAA/BBA/A:1/-"
	for pour, want := range map[string]string{
		"fit":   "1>2 BBA/BBAA/A:1/-, 1>4 BB/BBA/A:1/AA, 2>4 BBAA/BB/A:1/A, 3>2 BBAA/BBAA/-:1/-, 3>4 BBAA/BBA/-:1/A",
		"whole": "1>4 BB/BBA/A:1/AA, 2>4 BBAA/BB/A:1/A, 3>2 BBAA/BBAA/-:1/-, 3>4 BBAA/BBA/-:1/A",
		"one":   "1>2 BBA/BBAA/A:1/-, 1>4 BBA/BBA/A:1/A, 2>4 BBAA/BB/A:1/A, 3>2 BBAA/BBAA/-:1/-, 3>4 BBAA/BBA/-:1/A",
	} {
		rules, board := watertest.Parse(t, level, water.Spec{Pour: pour})
		var got []string
		for _, move := range rules.Moves(nil, board) {
			got = append(got, move.String()+" "+rules.Format(watertest.After(rules, board, move)))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q", pour, got)
		}
	}
}

func TestReplay(t *testing.T) {
	rules, board := watertest.Parse(t, "AB/BA/-", water.Spec{Capacity: 2})
	for solution, want := range map[string]string{
		"1>3 2>1 2>3": "<nil>",
		"1>3 2>1":     "the solution ends on AA/B/B, which is not solved",
		"1>3 2>3":     "move 2, 2>3, is not legal on A/BA/B: tube 3 has another colour on top",
		"1>3 1>1":     "move 2, 1>1, is not",
		"3>1":         "move 1, 3>1, is not",
		"1>4":         "move 1, 1>4, is not",
		"0>1":         "is not a move",
	} {
		if _, err := rules.Replay(board, solution); !strings.Contains(fmt.Sprint(err), want) || rules.Format(board) != "AB/BA/-" {
			t.Errorf("%q: got %v, want %q", solution, err, want)
		}
	}
	uniform, _ := water.NewRules(water.Spec{Finish: water.FinishUniform})
	if cost, err := uniform.Replay(board, "1>3 2>1"); cost != 2 || err != nil {
		t.Errorf("under the uniform finish: %d, %v", cost, err)
	}
}

func TestWords(t *testing.T) {
	rules, board := watertest.Parse(t, "ABA/B/-:1", water.Spec{Capacity: 3, Pour: water.PourOne, Finish: water.FinishUniform})
	const want = `A tube holds 3 units unless it is marked otherwise. A pour moves the top unit of a tube, onto the same ` +
		`colour or into an empty tube. The level is finished when every tube is empty or holds one colour, full or not.
|A| | |
|B| | |
|A| |B| | |
+-+ +-+ +-+
 1   2   3`
	if got := rules.Describe() + "\n" + rules.Draw(board); got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("ABAB/BABA/-/-", 0, false)
	f.Add("cbc:3/ CCBB/CAABA:5/-", 4, true)
	f.Add("?A?BAB:lock=1/BABA:only=A/-:2:in:lock=B/-:spare", 4, false)
	f.Fuzz(func(t *testing.T, text string, capacity int, uniform bool) {
		spec := water.Spec{Capacity: capacity}
		if uniform {
			spec.Finish = water.FinishUniform
		}
		rules, board, err := water.Parse(text, spec)
		if err != nil {
			if !inputerr.IsInput(err) {
				t.Fatal(err)
			}
			return
		}
		again, same := watertest.Parse(t, rules.Format(board), rules.Spec())
		if !slices.Equal(board, same) || again.ID(same) != rules.ID(board) {
			t.Fatalf("%v came back as %v", board, same)
		}
	})
}
