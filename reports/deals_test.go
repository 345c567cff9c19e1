package reports_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/deals"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
)

func TestEveryShufflerIsSideBySide(t *testing.T) {
	var lines []string
	for riffles := range 11 {
		lines = append(lines, fmt.Sprintf("puzzle = 'cards';count = 60;deck = 8;shuffle = 'riffle:%d'", riffles+1))
	}
	_, table, _ := strings.Cut(text(reportOf(t, lines...).HTML), `<table class="side-by-side">`)
	if head, _, _ := strings.Cut(table, "</thead>"); strings.Count(head, `scope="col"`) != len(lines) {
		t.Errorf("got %s", head)
	}
}

func TestALogsPageNamesItsTablesAndSeats(t *testing.T) {
	log, random := "table,north,south,flop\nOslo,,1,2 3\n", rand.New(rand.NewPCG(1, 2))
	for i := range 900 {
		table, deck := []string{"St. Petersburg", "Rome", "Bern"}[i%3], random.Perm(12)
		for table == "St. Petersburg" && deck[0] > 2 || table == "Rome" && deck[1] > 2 {
			deck = random.Perm(12)
		}
		log += fmt.Sprintf("%s,%d,%d,%d %d\n", table, deck[0], deck[1], deck[2], deck[3])
	}
	job := plan.Job{Name: "log", Puzzle: "cards", Cards: plan.Cards{Deck: 12, Keep: 5, Tests: []string{"seat"}}}
	reader := must(datasets.DealOptions{By: "table"}.Read(strings.NewReader(log), "log", job.Table()))
	tested := must(deals.TestLog(t.Context(), reader, &job, deals.Split{By: "table"}))
	job.Source = &plan.Source{File: "log", Groups: tested.Groups}
	options := pipeline.Options{Dir: t.TempDir(), Resources: pipeline.Resources{Puzzles: games.Builtin()}}
	page := text(must(tested.Write(t.Context(), plan.New("0", job), options)).HTML)
	_, failing, _ := strings.Cut(page, "<h3>Subsets that fail</h3>")
	failing, _, _ = strings.Cut(failing, "</table>")
	for table, seat := range map[string]string{"St. Petersburg": "north", "Rome": "south"} {
		_, row, _ := strings.Cut(failing, table+" <small>")
		if row, _, _ = strings.Cut(row, "</tr>"); !strings.Contains(row, "goes to "+seat) {
			t.Errorf("%s lacks its own reason: %s", table, failing)
		}
	}
	for _, want := range []string{`"seats":["North","South","Flop"]`, `{"hands":["","1"],"kitty":"2 3"`, "1 subset had too few deals to be judged: Oslo."} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
