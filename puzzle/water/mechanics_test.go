package water_test

import (
	"math/rand/v2"
	"slices"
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
		for game := 0; game < 4; game++ {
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
