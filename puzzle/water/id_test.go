package water_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

const twelveColors = "CGDH/KAEI/DIJF/KLCF/ADFL/BAJJ/DIJB/IHLF/BCHH/EKGL/BCEE/GAKG/-/-"

// Ledgers of shipped levels hold ids: these must never change.
func TestIDsAreFrozen(t *testing.T) {
	for _, c := range []struct {
		level string
		spec  water.Spec
		id    string
	}{
		{"ABAB/BABA/-/-", water.Spec{}, "b75b8074fbc9f786596b9d12b0910f0a"},
		{"-:4/XZXZ:4/-:4/ZXZX:4", water.Spec{Capacity: 9, Pour: "fit", Finish: "full"}, "b75b8074fbc9f786596b9d12b0910f0a"},
		{"ABAB/BABA/-/-", water.Spec{Pour: "whole"}, "b1657c6ee692256d90b701f413b22b07"},
		{"ABAB/BABA/-/-", water.Spec{Pour: "one", Finish: "uniform"}, "625963eb3bad766c00be7923e064ee00"},
		{"ABAB/BABA/-/-:1", water.Spec{}, "a122314174b82ccc3983ba185a77596b"},
		{"ABCABCABCABC/CCCCBBBBAAAA/BACBACBACBAC/-", water.Spec{Capacity: 12}, "398db828aa98b1c40b28fa67a8fbe546"},
		{"AB/BC/CA/DE/ED/-", water.Spec{Capacity: 2}, "87962d092aaea88dd5b665b0f5987efe"},
		{"ABAB/BABA/-/-", water.Spec{Reveal: "one"}, "b75b8074fbc9f786596b9d12b0910f0a"}, // nothing is hidden
		{"ABA?B/BABA/-/-", water.Spec{Reveal: "one"}, "b75b8074fbc9f786596b9d12b0910f0a"},
		{"ABAB/BABA/-/-", water.Spec{Seal: true}, "c9f12a978124305d5159bb7629408740"},
		{"?ABAB/BABA/-/-", water.Spec{}, "272dee1e6df80a061f60e23cc589868c"},
		{"?ABAB/BABA/-/-", water.Spec{Reveal: "one"}, "116b28b0c72f1c6d62ab4b0ff3bdcc43"},
		{"ABAB:lock=1:lock=C/BABC:in/CCCA/-:only=B/-:2:spare", water.Spec{}, "a0b5223a68e2e8fbc5d32b0df949ffee"},
		{twelveColors, water.Spec{}, "342a8f75d630bdbb8fa571c7fd05e657"},
	} {
		rules, board := watertest.Parse(t, c.level, c.spec)
		if got := fmt.Sprintf("%x", rules.ID(board)); got != c.id {
			t.Errorf("%s under %+v: got %s, want %s", c.level, c.spec, got, c.id)
		}
	}
}

// leastKey names a level by trying every renaming of its colours.
func leastKey(b water.Board, renamings [][]int) string {
	var keys []string
	for _, names := range renamings {
		keys = append(keys, watertest.Key(watertest.Rename(b, names)))
	}
	return slices.Min(keys)
}

// regular returns a level in which every colour lies once at each height, so that no count tells colours apart.
func regular(random *rand.Rand, colors, capacity int) water.Board {
	board := slices.Repeat(water.Board{{Capacity: capacity}}, colors)
	for range capacity {
		for i, color := range random.Perm(colors) {
			board[i].Units += string(rune('A' + color))
		}
	}
	return board
}

// markAtRandom draws from few marks, so that the same level comes up in many guises.
func markAtRandom(random *rand.Rand, board water.Board) {
	for range 1 + random.IntN(3) {
		tube, color := &board[random.IntN(len(board))], random.IntN(len(board))
		switch random.IntN(5) {
		case 0:
			tube.Hidden = 1
		case 1:
			tube.LockCount = 1 + color%2
		case 2:
			tube.LockColors |= 1 << color
		case 3:
			tube.Only = byte('A' + color)
		case 4:
			tube.In = true
		}
	}
}

func TestIDAgreesWithBruteForce(t *testing.T) {
	rules, _ := water.NewRules(water.Spec{Finish: water.FinishUniform})
	random := rand.New(rand.NewPCG(1, 2))
	keys, ids := map[[16]byte]string{}, map[string][16]byte{}
	for i := range watertest.Scale(3000) {
		colors := 2 + random.IntN(4)
		board := regular(random, colors, 1+random.IntN(3))
		if i%2 == 0 {
			tube := &board[random.IntN(colors)]
			tube.Units, tube.Capacity = tube.Units[random.IntN(2):], tube.Capacity+random.IntN(2)
		}
		if i%2 == 1 && random.IntN(3) > 0 {
			markAtRandom(random, board)
		}
		key, id := leastKey(board, combin.Permutations(colors, colors)), rules.ID(watertest.Disguise(random, board))
		if known, ok := keys[id]; ok && known != key {
			t.Fatalf("%s and %s share an id", key, known)
		}
		if known, ok := ids[key]; ok && known != id {
			t.Fatalf("%s has two ids", key)
		}
		keys[id], ids[key] = key, id
	}
}

// rings returns tubes that link colours in rings of the given sizes, each tube after a prefix.
func rings(prefix string, sizes ...int) (board water.Board) {
	first := 'A'
	for _, size := range sizes {
		for i := range rune(size) {
			board = append(board, water.Tube{Capacity: 16, Units: prefix + string([]rune{first + i, first + (i+1)%rune(size)})})
		}
		first += rune(size)
	}
	return board
}

// symmetric levels are those that refinement alone cannot name. No two are the same.
var symmetric = []water.Board{
	rings("", slices.Repeat([]int{1}, 26)...),
	rings("", slices.Repeat([]int{2}, 13)...),
	rings("", 26),
	rings("", 13, 13),
	rings("", 2, 2, 2, 2, 3, 3, 3, 4, 5),
	rings("", 2, 2, 2, 3, 3, 3, 3, 4, 4),
	rings("ZZZZZZZZZZZZZZ", slices.Repeat([]int{1}, 25)...),
	rings("ZZZZZZZZZZZZZZ", 2, 2, 2, 3, 3, 4, 4, 5),
}

func TestIDOfSymmetricLevels(t *testing.T) {
	rules, _ := water.NewRules(water.Spec{Finish: water.FinishUniform})
	random := rand.New(rand.NewPCG(3, 4))
	boards := slices.Clone(symmetric)
	for range 10 {
		boards = append(boards, regular(random, 26, 3+random.IntN(14)))
	}
	for range 10 {
		boards = append(boards, rings("", 2, 2, 3, 3, 4))
		markAtRandom(random, boards[len(boards)-1])
		boards[len(boards)-1][0].LockCount = len(boards) // so that no two are the same
	}
	seen := map[[16]byte]bool{}
	for _, board := range boards {
		id := rules.ID(board)
		canonical, _ := rules.Canonical(board)
		if seen[id] {
			t.Errorf("%s shares its id", rules.Format(board))
		}
		seen[id] = true
		for range watertest.Scale(10) {
			twin := watertest.Disguise(random, board)
			if same, _ := rules.Canonical(twin); rules.ID(twin) != id || !slices.Equal(same, canonical) {
				t.Fatalf("%s differs from %s", rules.Format(twin), rules.Format(board))
			}
		}
	}
}

func BenchmarkID(b *testing.B) {
	rules, deal := watertest.Parse(b, twelveColors, water.Spec{})
	for i, board := range append([]water.Board{deal}, symmetric...) {
		b.Run(fmt.Sprint(i), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				rules.ID(board)
			}
		})
	}
}
