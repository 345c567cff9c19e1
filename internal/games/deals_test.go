package games

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/deals"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// runDeals runs one cards job, and returns its plan, its single tables and its stored deals.
func runDeals(t *testing.T, keys string, workers int) (*plan.Plan, *row.Tables, []row.Deal) {
	t.Helper()
	p, err := Builtin().ReadRecipe(strings.NewReader("[[job]]\nname = 'table'\npuzzle = 'cards'\n"+keys), "recipe")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if _, err := pipeline.Run(t.Context(), p, pipeline.Options{Dir: dir, Resources: pipeline.Resources{Workers: workers, Puzzles: Builtin()}}); err != nil {
		t.Fatal(err)
	}
	run, err := datasets.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	tables, err := run.Tables()
	if err != nil {
		t.Fatal(err)
	}
	var deals []row.Deal
	for deal, err := range run.Deals("table") {
		if err != nil {
			t.Fatal(err)
		}
		deals = append(deals, *deal)
	}
	return p, tables, deals
}

func TestDealsDoNotDependOnHowTheyAreSplit(t *testing.T) {
	for _, shuffle := range []string{"fisher-yates", "riffle:2+cut"} {
		keys := "count = 5000\nkeep = 1100\ndeck = 6\nplayers = 2\nkitty = 2\nshuffle = '" + shuffle + "'\n"
		p, want, wantDeals := runDeals(t, keys, 1)
		if len(wantDeals) != 1100 || len(want.Orders) != 720 || len(want.Positions) != 36 {
			t.Fatalf("%d deals, %d orders and %d positions", len(wantDeals), len(want.Orders), len(want.Positions))
		}
		_, got, gotDeals := runDeals(t, keys+"part_rows = 777", 7)
		if !cmp.Equal(got, want) || !cmp.Equal(gotDeals, wantDeals) {
			t.Errorf("%s: parts of 777 give other rows", shuffle)
		}
		if _, _, gotDeals = runDeals(t, keys+"tests = ['parity']", 2); !cmp.Equal(gotDeals, wantDeals) {
			t.Errorf("%s: choosing tests changes the deals", shuffle)
		}
		if got, err := deals.TestShuffle(t.Context(), p.Seed, &p.Jobs[0], pipeline.Resources{Workers: 3}); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: without a folder the rows differ (%v)", shuffle, err)
		}
	}
}

func TestStoredDealsGoRound(t *testing.T) {
	_, tables, deals := runDeals(t, "count = 200\ndecks = 2\nplayers = 4\nkitty = 8", 2)
	deck := strings.Fields(deals[7].Deck)
	if len(deck) != 108 || deals[7].Kitty.V != strings.Join(deck[100:], " ") || strings.Count(deals[7].Deck, "RJ") != 2 {
		t.Fatalf("got %+v", deals[7])
	}
	for position, card := range deck[:100] {
		if got := strings.Fields(deals[7].Hands[position%4])[position/4]; got != card {
			t.Errorf("position %d holds %s, but its player got %s", position+1, card, got)
		}
	}
	onTop := int64(0)
	for _, deal := range deals {
		if strings.HasPrefix(deal.Deck, "2s") {
			onTop++
		}
	}
	want := row.Position{Job: "table", Piece: "2s", Position: 1, Count: onTop, Expected: row.Some(200.0 / 54)}
	if len(tables.Positions) != 54*108 || tables.Positions[0] != want {
		t.Errorf("%d positions, the first %+v; want %+v", len(tables.Positions), tables.Positions[0], want)
	}
}

func TestRealDeals(t *testing.T) {
	for _, c := range []struct {
		file    string
		given   cards.Spec
		count   int64
		verdict string
		seat    float64 // its p-value, to two places
	}{
		{"bermuda-bowl-1974.pbn", cards.Spec{}, 96, row.Pass, 0.51},
		{"bigdeal-2024.txt", cards.Spec{}, 1186, row.Pass, 0.52},
		{"constrained-practice.pbn", cards.Spec{}, 500, row.Fail, 0},
		{"pluribus-hole-cards.txt", cards.Spec{Deck: 52}, 10_000, row.Pass, 0},
	} {
		file, err := os.Open(testfiles.Public(t, c.file))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = file.Close() }()
		log, err := datasets.ReadDeals(file, c.file, c.given)
		if err != nil {
			t.Fatal(err)
		}
		var job plan.Job
		tested, err := deals.TestLog(t.Context(), log, &job, deals.Split{})
		if err != nil {
			t.Fatal(err)
		}
		verdict, reason := analyze.Verdict(tested.Tables.Fairness)
		if seat := tested.Tables.Fairness[1]; verdict != c.verdict || job.Count != c.count || math.Abs(seat.PValue.V-c.seat) > 0.005 {
			t.Errorf("%s: %s after %d deals (%s), with %+v", c.file, verdict, job.Count, reason, seat)
		}
	}
}
