package solve

import (
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// slideBench times whole passes over some boards, once the tables are ready, and reports the mean for a board.
// Large tables come from the user's cache, and go to it.
func slideBench(b *testing.B, rules *slide.Rules, boards []slide.Board, options Options) []Result[slide.Move] {
	s, results := slideSolver(b, rules, options), make([]Result[slide.Move], len(boards))
	slideSolve(b, s, rules, boards[0])
	var nodes int64
	for b.Loop() {
		for i, board := range boards {
			result, err := s.Solve(b.Context(), board)
			if err != nil {
				b.Fatal(err)
			}
			results[i], nodes = result, nodes+result.Nodes
		}
	}
	solved := float64(b.N * len(boards))
	b.ReportMetric(solved/b.Elapsed().Seconds(), "boards/s")
	b.ReportMetric(float64(nodes)/solved, "nodes/board")
	return results
}

func BenchmarkSlide(b *testing.B) {
	short, shuffled := generate.Walk{Min: 30, Max: 30, Backtrack: true}, generate.Walk{Min: 2000, Max: 2001}
	for _, job := range []struct {
		name   string
		spec   slide.Spec
		walk   generate.Walk
		count  int
		tables string
	}{
		{"3x3", slide.Spec{Size: "3x3"}, shuffled, 5000, "small"},
		{"3x5", slide.Spec{Size: "3x5"}, shuffled, 100, "small"},
		{"4x4", slide.Spec{Size: "4x4"}, shuffled, 100, "small"},
		{"4x4-large-tables", slide.Spec{Size: "4x4"}, shuffled, 1000, "large"},
		{"two-blanks", slide.Spec{Size: "4x4", Blanks: 2}, short, 100_000, "small"},
		{"three-blanks", slide.Spec{Size: "4x4", Blanks: 3}, short, 100_000, "small"},
		{"three-blanks-shuffled", slide.Spec{Size: "4x4", Blanks: 3}, shuffled, 10, "small"},
		{"push", slide.Spec{Size: "4x4", Move: "push"}, short, 5000, "small"},
		{"push-shuffled", slide.Spec{Size: "4x4", Move: "push"}, shuffled, 5, "large"},
		{"12x12", slide.Spec{Size: "12x12"}, generate.Walk{Min: 100_000, Max: 100_000}, 2, "small"},
	} {
		b.Run(job.name, func(b *testing.B) {
			rules := slidetest.MustRules(b, job.spec)
			slideBench(b, rules, slideWalks(b, rules, job.count, job.walk), Options{Tables: job.tables, Levels: 1e6, Steps: job.walk.Max})
		})
	}
}

func BenchmarkSlide80Moves(b *testing.B) {
	rules, boards, lengths := slidePublic(b, "fifteen80.tsv")
	for i, got := range slideBench(b, rules, boards, Options{Tables: "large"}) {
		if got.Status != Optimal || got.Upper != lengths[i] {
			b.Errorf("board %d: got %+v", i+1, got)
		}
	}
}

func BenchmarkSlideKorfFelner50(b *testing.B) {
	rules, boards, lengths := slidePublic(b, "korf-felner50.tsv")
	var lower, upper float64
	for i, got := range slideBench(b, rules, boards, Options{Levels: 50}) {
		lower, upper = lower+float64(got.Lower)/float64(lengths[i]), upper+float64(got.Upper)/float64(lengths[i])
	}
	b.ReportMetric(lower/float64(len(boards)), "lower/shortest")
	b.ReportMetric(upper/float64(len(boards)), "upper/shortest")
}
