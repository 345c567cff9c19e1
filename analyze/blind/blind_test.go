package blind

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

const plenty = 10_000_000

func judge(t *testing.T, rules *water.Rules, level water.Board, views int64) Verdict {
	t.Helper()
	verdict, err := Judge(t.Context(), rules, level, Within(views))
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

func countWorlds(t *testing.T, rules *water.Rules, level water.Board) int {
	s := newSearch(t.Context(), newGame(rules, level), plenty)
	s.budget = plenty
	_, worlds := s.solve(level, 2)
	return int(worlds)
}

func hiddenUnits(level water.Board) (units int) {
	for _, t := range level {
		units += bits.OnesCount16(t.Hidden)
	}
	return units
}

func TestTheCases(t *testing.T) {
	for _, c := range testfiles.Cases(t, "water", "blind.jsonl") {
		rules, level := watertest.Parse(t, c.Level, watertest.Spec(t, c))
		got, worlds := judge(t, rules, level, plenty), countWorlds(t, rules, level)
		if !got.Win.OK || math.Abs(got.Win.V-c.WinBlind) > 1e-8 || got.NoGuess != row.Some(c.NoGuess) || worlds != c.Worlds {
			t.Errorf("%s under %s: %+v of %d worlds, want %v of %d", c.Level, c.Rules, got, worlds, c.WinBlind, c.Worlds)
		}
	}
}

// hiddenLevel returns a small level under any rules and marks, with from two to five hidden units.
func hiddenLevel(random *rand.Rand) (*water.Rules, water.Board) {
	for {
		rules, level := watertest.MarkedLevel(random, 6+random.IntN(4))
		if hidden := hiddenUnits(level); hidden >= 2 && hidden <= 5 && len(level) <= 4 {
			return rules, level
		}
	}
}

func compareWithOracle(t *testing.T, rules *water.Rules, level water.Board) (share float64) {
	t.Helper()
	won, all := slowly(rules, level)
	want := Verdict{row.Some(float64(won) / float64(all)), row.Some(won == all)}
	if got, worlds := judge(t, rules, level, plenty), countWorlds(t, rules, level); got != want || worlds != all {
		t.Fatalf("%s under %+v: %+v of %d worlds, want %d of %d", rules.Format(level), rules.Spec(), got, worlds, won, all)
	}
	return want.Win.V
}

func TestTheSearchAgreesWithListingEveryWorld(t *testing.T) {
	random, risky := rand.New(rand.NewPCG(1, 1)), 0
	cases := watertest.Scale(1000)
	for range cases {
		rules, level := hiddenLevel(random)
		if share := compareWithOracle(t, rules, level); share > 0 && share < 1 {
			risky++
		}
	}
	if risky < cases/20 {
		t.Errorf("only %d of %d levels can be both won and lost", risky, cases)
	}
}

func TestLiftsWinWhatPoursDo(t *testing.T) {
	random, risky := rand.New(rand.NewPCG(4, 4)), 0
	for i := range watertest.Scale(300) {
		rules, _ := water.NewRules(water.Spec{
			Capacity: 3 + random.IntN(2), Seal: random.IntN(2) == 0,
			Pour: []string{water.PourFit, water.PourOne}[random.IntN(2)], Finish: watertest.Finishes[random.IntN(2)],
		})
		empty := water.Tube{Capacity: rules.Spec().Capacity}
		layout := generate.WaterLayout{Colors: 3 + random.IntN(3), Hidden: 0.5, Empty: []water.Tube{empty, empty}, Spread: random.IntN(2)}
		layout.Empty[1].Spare = true
		deals, err := layout.Generator("lifts", "", rules, nil)
		if err != nil {
			t.Fatal(err)
		}
		level, _ := deals.Draw(int64(i), 0)
		lifts, pours := newSearch(t.Context(), newGame(rules, level), plenty), newGame(rules, level)
		pours.lifting = false
		slow := newSearch(t.Context(), pours, plenty)
		lifts.budget, slow.budget = plenty, plenty
		got, worlds := lifts.solve(level, math.Inf(1))
		if want, _ := slow.solve(level, math.Inf(1)); got != want || !lifts.lifting {
			t.Fatalf("%s under %+v: lifts lose %v worlds, and pours %v", rules.Format(level), rules.Spec(), got, want)
		}
		if got > 0 && got < worlds {
			risky++
		}
	}
	if risky < watertest.Scale(300)/10 {
		t.Errorf("only %d levels can be both won and lost", risky)
	}
}

// In these levels, tubes are often complete before they are seen to be.
func TestSealsLocksAndTheFinishTellOfHiddenUnits(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range watertest.Scale(300) {
		rules, _ := water.NewRules(water.Spec{
			Capacity: 2, Reveal: water.RevealOne, Seal: random.IntN(3) == 0,
			Pour: watertest.Pours[random.IntN(3)], Finish: watertest.Finishes[random.IntN(2)],
		})
		units := []byte([]string{"AABBCCDD", "AAAABBCC", "AAABBBCC"}[random.IntN(3)])
		random.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
		var level water.Board
		for len(units) > 0 {
			size := min(len(units), 2+random.IntN(2)*random.IntN(2))
			level, units = append(level, water.Tube{Capacity: size, Units: string(units[:size]), Hidden: 1<<(size-1) - 1}), units[size:]
		}
		level = append(level, water.Tube{Capacity: 1 + random.IntN(2), Marks: water.Marks{In: random.IntN(4) == 0}})
		level[random.IntN(len(level))].LockCount = random.IntN(3)
		level[random.IntN(len(level))].LockColors = uint32(random.IntN(4))
		if rules.Start(level) == nil {
			compareWithOracle(t, rules, level)
		}
	}
}

func TestLevelsThatLookAlikeNeedLuck(t *testing.T) {
	rules, one := watertest.Parse(t, "?C?D?DA/?D?C?AB/?B?A?CA/?D?B?CB/-", water.Spec{})
	_, other := watertest.Parse(t, "?D?B?DA/?A?C?CB/?C?C?BA/?D?A?DB/-", water.Spec{})
	got := judge(t, rules, one, plenty)
	if got.NoGuess != row.Some(false) || !got.Win.OK || got != judge(t, rules, other, plenty) {
		t.Errorf("the verdicts are %+v and %+v", got, judge(t, rules, other, plenty))
	}
}

// Under each top lies the other colour, so the worlds are the ways to deal the bottoms: 30 choose 15. Only one can be won.
func TestWorldsAreCountedExactlyWhereManyPlacesAreBarred(t *testing.T) {
	rules, level := watertest.Parse(t, strings.Repeat("?A?BA/?B?AB/", 15)+"-:1", water.Spec{Capacity: 3})
	if got, worlds := judge(t, rules, level, plenty), countWorlds(t, rules, level); worlds != 155_117_520 || got.Win.V != 1/float64(worlds) {
		t.Errorf("%+v of %d worlds", got, worlds)
	}
}

func TestArrangementsAgreeWithListingThem(t *testing.T) {
	var list func(units pool, barredTo []int) float64
	list = func(units pool, barredTo []int) (ways float64) {
		if len(barredTo) == 0 {
			return 1
		}
		for color, n := range units {
			if rest := units; n > 0 && color != barredTo[0] {
				rest[color]--
				ways += list(rest, barredTo[1:])
			}
		}
		return ways
	}
	random := rand.New(rand.NewPCG(5, 5))
	for range watertest.Scale(500) {
		var units, barred pool
		barredTo := make([]int, random.IntN(9))
		for i := range barredTo {
			units[random.IntN(4)]++
			if barredTo[i] = random.IntN(6) - 1; barredTo[i] >= 0 {
				barred[barredTo[i]]++
			}
		}
		if got, want := arrangements(&units, &barred), list(units, barredTo); got != want {
			t.Fatalf("%v with %v barred: %v ways, want %v", units[:4], barred[:5], got, want)
		}
	}
}

func TestKnowsOnlyWhatItNames(t *testing.T) { watertest.CheckAllowList(t, knows) }

func TestALargeSearchWaitsForMemory(t *testing.T) {
	ctx := membudget.With(t.Context(), 1)
	release, _ := membudget.Reserve(ctx, 1)
	defer release()
	rules, level := watertest.Parse(t, "?A?BAB/?B?ABA/-/-", water.Spec{})
	ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	s := newSearch(ctx, newGame(rules, level), plenty)
	defer s.end()
	s.entries, s.budget = make([]entry, membudget.Allowance/entryBytes), 1025
	if s.solve(level, 1); !s.stopped() {
		t.Error("it went on while another search held all the memory")
	}
}

func TestABoundGivesNullsAndNeverAWrongAnswer(t *testing.T) {
	halfKnown := 0
	for _, c := range testfiles.Cases(t, "water", "blind.jsonl") {
		rules, level := watertest.Parse(t, c.Level, watertest.Spec(t, c))
		want := judge(t, rules, level, plenty)
		for views := int64(1); views < 500; views += 1 + views/4 {
			got := judge(t, rules, level, views)
			if got.Win.OK && got.Win != want.Win || got.NoGuess.OK && got.NoGuess != want.NoGuess || views == 1 && got.NoGuess.OK {
				t.Fatalf("%s within %d views: %+v, want %+v", c.Level, views, got, want)
			}
			if got.NoGuess.OK && !got.Win.OK {
				halfKnown++
			}
		}
	}
	if halfKnown == 0 {
		t.Error("no_guess was never settled without win_blind")
	}
}

func TestHideKeepsAllThatIsSafe(t *testing.T) {
	random, thinned := rand.New(rand.NewPCG(3, 3)), 0
	for range watertest.Scale(400) {
		rules, level := hiddenLevel(random)
		safe, proved, err := Hide(t.Context(), rules, level)
		if err != nil {
			t.Fatal(err)
		}
		name := rules.Format(level)
		if !proved {
			for i := range level {
				level[i].Hidden = 0
			}
			if won, _ := slowly(rules, level); won > 0 {
				t.Fatalf("%s under %+v was given up, but can be solved", name, rules.Spec())
			}
			continue
		}
		if won, all := slowly(rules, safe); won < all || rules.Check(safe) != nil {
			t.Fatalf("%s under %+v became %s, which wins %d of %d", name, rules.Spec(), rules.Format(safe), won, all)
		}
		for i := range level {
			if safe[i].Hidden&^level[i].Hidden != 0 {
				t.Fatalf("%s became %s, which hides another unit", name, rules.Format(safe))
			}
			for shown := level[i].Hidden &^ safe[i].Hidden; shown != 0; shown &= shown - 1 {
				more := slices.Clone(safe)
				more[i].Hidden |= shown & -shown
				if thinned++; judge(t, rules, more, plenty).NoGuess.V {
					t.Fatalf("%s under %+v became %s, but %s is safe too", name, rules.Spec(), rules.Format(safe), rules.Format(more))
				}
			}
		}
	}
	if thinned == 0 {
		t.Error("no level had to show a unit")
	}
}

func TestASearchEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	rules, level := watertest.Parse(t, "?A?B?CD/?E?F?GH/?B?C?DE/?F?G?HA/?C?D?EF/?G?H?AB/?D?E?FG/?H?A?BC/-/-", water.Spec{})
	if _, err := Judge(ctx, rules, level, Within(math.MaxInt64)); !errors.Is(err, context.Canceled) {
		t.Errorf("Judge returned %v", err)
	}
	if _, _, err := Hide(ctx, rules, level); !errors.Is(err, context.Canceled) {
		t.Errorf("Hide returned %v", err)
	}
}
