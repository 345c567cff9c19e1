package solve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
)

func mustExplore(t testing.TB, spec slide.Spec, bounds Bounds) Exploration {
	t.Helper()
	e, err := Explore(t.Context(), slidetest.MustRules(t, spec), Options{Bounds: bounds})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestExploreAgreesWithSearch(t *testing.T) {
	for level := range slidetest.Levels(300, 7) {
		level.Spec.Locks = nil
		rules := slidetest.MustRules(t, level.Spec)
		distances, moves := slidetest.Distances(rules), 0
		var depths []int64
		for text, cost := range distances {
			board, _ := rules.Parse(text)
			moves += len(rules.Moves(nil, board, 0))
			depths = append(depths, make([]int64, max(0, cost+1-len(depths)))...)
			depths[cost]++
		}
		p := slidestate.Compile(rules)
		searches := []explorer{newHashedExplorer(rules, p, exploreBytes)}
		if !p.Repeats {
			searches = append(searches, newRankedExplorer(p))
		}
		for _, search := range searches {
			e := exploreInTheory(rules)
			hardest := exploredBoards(rules, p, e.count(t.Context(), search, Options{}).samples)
			if !e.Complete || !slices.Equal(e.Depths, depths) || e.Solvable.Int64() != int64(len(distances)) ||
				math.Abs(e.Branching-float64(moves)/float64(len(distances))) > 1e-12 {
				t.Fatalf("%v: %T gives %+v; want depths %v and %d moves", level, search, e, depths, moves)
			}
			if len(slices.CompactFunc(hardest, slices.Equal)) != int(min(depths[len(depths)-1], exploreSamples)) ||
				slices.ContainsFunc(hardest, func(b slide.Board) bool { return distances[rules.Format(b)] != len(depths)-1 }) {
				t.Fatalf("%v: %T gives the hardest boards %v", level, search, hardest)
			}
		}
	}
}

// explorePublished checks the published counts of the boards that have from fewest to most cells.
func explorePublished(t testing.TB, move string, fewest, most int, bounds Bounds) {
	for _, published := range testfiles.PublicRows(t, "depths.tsv") {
		rules := slidetest.MustRules(t, slide.Spec{Size: published["size"]})
		if published["move"] != move || rules.Cells() < fewest || rules.Cells() > most || most == 12 && published["size"] != "4x3" {
			continue
		}
		_, columns := rules.Size()
		goal, blank := rules.Goals()[0], map[string]int{"corner": 0, "edge": 1, "centre": columns + 1}[published["blank"]]
		goal[blank], goal[len(goal)-1] = slide.Blank, goal[blank]
		e := mustExplore(t, slide.Spec{Goal: []string{rules.Format(goal)}, Move: move}, bounds)
		want := strings.Split(published["counts"], ",")
		if bounds.MaxDepth > 0 {
			want = want[:bounds.MaxDepth+1]
		}
		if fmt.Sprint(e.Depths) != fmt.Sprint(want) || e.Complete != (bounds.MaxDepth == 0) || e.SolvableShare() != 0.5 {
			t.Errorf("%v: got %+v", published, e)
		}
	}
}

func TestExploreGivesPublishedDepths(t *testing.T) {
	most := 10
	if testing.Short() {
		most = 8
	}
	for _, move := range []string{"step", "push"} {
		explorePublished(t, move, 4, most, Bounds{})
		explorePublished(t, move, 14, 16, Bounds{MaxDepth: 8})
	}
}

func BenchmarkExplore4x3(b *testing.B) {
	for b.Loop() {
		explorePublished(b, "step", 12, 12, Bounds{})
	}
}

func TestExploreBounds(t *testing.T) {
	for _, c := range []struct {
		bounds Bounds
		reason Reason
		depths int
	}{
		{Bounds{MaxDepth: 20}, MaxDepth, 21},
		{Bounds{MaxDepth: 21}, "", 22}, // the hardest 2x3 board needs 21 moves
		{Bounds{MaxStates: 11}, MaxStates, 4},
		{Bounds{MaxStates: 10}, MaxStates, 3},
		{Bounds{MaxStates: 360}, "", 22},
		{Bounds{MaxNodes: 6}, MaxNodes, 4},
	} {
		e := mustExplore(t, slide.Spec{Size: "2x3"}, c.bounds)
		if e.Reason != c.reason || e.Complete != (c.reason == "") || len(e.Depths) != c.depths {
			t.Errorf("%+v: got %+v", c.bounds, e)
		}
	}
	if e := mustExplore(t, slide.Spec{Size: "2x3", Costs: []int{500_000}}, Bounds{}); e.Reason != MaxDepth || e.States != 6 {
		t.Errorf("under a large cost: %s after %d states", e.Reason, e.States)
	}
	for _, size := range []string{"2x5", "12x12"} {
		if e := mustExplore(t, slide.Spec{Size: size}, Bounds{Timeout: time.Nanosecond}); e.Reason != Timeout || e.Depths[0] != 1 {
			t.Errorf("%s with no time: got %+v", size, e)
		}
	}
}

func TestExploreFails(t *testing.T) {
	locked := slidetest.MustRules(t, slide.Spec{Size: "2x2", Locks: [][2]int{{1, 1}}})
	if _, err := Explore(t.Context(), locked, Options{}); inputerr.KeyOf(err) != "locks" {
		t.Errorf("under locks: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Explore(ctx, slidetest.MustRules(t, slide.Spec{Size: "4x4"}), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: got %v", err)
	}
}

func TestOrdersKeepTheirRanks(t *testing.T) {
	for n, orders := 1, 1; n <= len(tileOrder{}); n, orders = n+1, orders*(n+1) {
		for rank := orders - 1; rank >= 0; rank -= 1 + orders/5039 {
			var order tileOrder
			order.unrank(rank, n)
			if order.rank(n) != rank {
				t.Fatalf("rank %d of %d tiles gives %v, whose rank is %d", rank, n, order[:n], order.rank(n))
			}
		}
	}
}
