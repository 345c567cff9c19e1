package analyze

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// slowAssignment returns the least cost of giving each row a column of its own. It adds one row at a time along the
// cheapest chain, which it finds by trying every cell until nothing improves (Bellman and Ford).
func slowAssignment(costs [][]float64) (total float64) {
	holder := map[int]int{} // of each column
	for start := range costs {
		distance, previous := append([]float64(nil), costs[start]...), map[int]int{}
		for changed := true; changed; {
			changed = false
			for held, r := range holder {
				for column, cost := range costs[r] {
					if d := distance[held] - costs[r][held] + cost; d < distance[column]-1e-10 {
						distance[column], previous[column], changed = d, held, true
					}
				}
			}
		}
		end := -1
		for column, d := range distance {
			if _, held := holder[column]; !held && (end < 0 || d < distance[end]) {
				end = column
			}
		}
		if total += distance[end]; math.IsInf(total, 1) {
			return total
		}
		for from, more := previous[end]; more; from, more = previous[end] {
			holder[end], end = holder[from], from
		}
		holder[end] = start
	}
	return total
}

// The shortcuts of the matching matter only in crowds, which are too large for TestCampaignIsTheBestOfAllChoices.
func TestCrowdedMatchingCostsAsLittleAsASlowOne(t *testing.T) {
	const ids = 70
	r, names, complete := rand.New(rand.NewPCG(10, 10)), []string{"a", "b", "c"}, 0
	for trial := range 150 {
		jobs, grain := campaignJobs{}, []float64{4, 1000}[trial%2] // a coarse grain makes ties
		for range ids {
			job := names[r.IntN(3)]
			jobs[job] = append(jobs[job], campaignRow(r.IntN(ids), 1, math.Round(grain*r.ExpFloat64())/grain))
		}
		stages := make([]Stage, 4)
		for i := range stages {
			order := r.Perm(3)
			stages[i] = Stage{Job: names[order[0]], By: "difficulty", Tolerance: float64(2 + r.IntN(2))}
			for _, k := range order[1 : 1+r.IntN(3)] {
				stages[i].OtherJobs = append(stages[i].OtherJobs, names[k])
			}
			for range 8 {
				stages[i].Targets = append(stages[i].Targets, math.Round(grain*2.5*r.Float64())/grain)
			}
		}
		penalty := func(slot int, job string) float64 { return float64(trial % 3 * ((slot + int(job[0])) % 3)) }
		c, err := readCampaign(t.Context(), stages, jobs.supply(), ids)
		if err != nil {
			t.Fatal(err)
		}
		m, err := c.match(t.Context(), penalty)
		if err != nil {
			t.Fatal(err)
		}
		var costs [][]float64
		got := 0.0
		for _, stage := range stages {
			for _, target := range stage.Targets {
				slot, cells := len(costs), make([]float64, ids)
				for n := range cells {
					cells[n] = math.Inf(1)
				}
				for _, job := range stage.Jobs() {
					for _, level := range jobs[job] {
						n, miss := campaignNumber(level), (level.Difficulty.V-target)/stage.Tolerance
						if math.Abs(miss) <= 1+1e-12 {
							cells[n] = min(cells[n], miss*miss+penalty(slot, job))
						}
					}
				}
				costs = append(costs, cells)
				chosen := m.chosen(slot)
				if chosen.Job == "" {
					got = math.Inf(1)
				} else {
					got += campaignSquare((chosen.Value-target)/stage.Tolerance) + penalty(slot, chosen.Job)
				}
			}
		}
		if want := slowAssignment(costs); got != want && math.Abs(got-want) > 1e-7 {
			t.Fatalf("trial %d: the matching costs %v, and the least possible is %v", trial, got, want)
		}
		if m.empty == 0 {
			complete++
		}
	}
	if complete < 75 {
		t.Errorf("only %d problems could be filled", complete)
	}
}

// campaignNumber is the inverse of campaignID.
func campaignNumber(level row.Level) int {
	id, _ := row.ParseID(level.ID.V)
	return int(binary.BigEndian.Uint64(id[8:]))
}
