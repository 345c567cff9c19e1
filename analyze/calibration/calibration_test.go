package calibration

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func mustFit(t testing.TB, r io.Reader, features string) (*Model, *Result) {
	t.Helper()
	model, result, err := Fit(t.Context(), r, "plays", Options{Features: strings.Fields(features)})
	if err != nil {
		t.Fatal(err)
	}
	return model, result
}

func TestRealPeoplesPlay(t *testing.T) {
	for _, c := range []struct {
		file, features         string
		most, constant, length float64
	}{
		{"tower-of-london.tsv", "length random_bits", 0.097, 0.259, 0.120},
		{"sokoban-plays.tsv", "length random_bits win_random_bits detour hill_k2_b1", 0.086, 0.097, 0.093},
	} {
		_, got := mustFit(t, bytes.NewReader(testfiles.Read(t, testfiles.Public(t, c.file))), c.features)
		if got.Error > c.most || math.Abs(got.Baselines.Constant-c.constant) > 0.001 || math.Abs(got.Baselines.Length.V-c.length) > 0.001 ||
			got.Coverage < 0.85 || got.Coverage > 0.95 {
			t.Errorf("%s: error %.4f, baselines %+v, coverage %.3f", c.file, got.Error, got.Baselines, got.Coverage)
		}
	}
}

func TestTheDefaultFeaturesOnRealPeoplesPlay(t *testing.T) {
	sets := map[string]string{}
	for _, r := range testfiles.PublicRows(t, "human-play.tsv") {
		sets[r["set"]] += fmt.Sprintf("%s,%s,%s,%s,%s,%s\n", r["level"], r["attempts"], r["wins"], r["length"], r["width"], r["difficulty"])
	}
	most := map[int]float64{25: 0.086, 24: 0.171, 436: 0.089} // by the number of levels
	for name, rows := range sets {
		_, got := mustFit(t, lines("level,attempts,wins,length,width,difficulty", rows), "")
		t.Logf("%s: error %.4f, baselines %+v, coverage %.3f", name, got.Error, got.Baselines, got.Coverage)
		if got.Error > most[got.Levels] || strings.Join(got.Features, " ") != "log(length) log(width) difficulty" {
			t.Errorf("%s: error %.4f on %d levels by %v", name, got.Error, got.Levels, got.Features)
		}
	}
}

// byLength returns telemetry in which the pass rate falls with length alone, with one more column.
func byLength(column string, value func(level int) float64) []string {
	random, rows := rand.New(rand.NewPCG(4, 1)), []string{"level,attempts,wins,length," + column}
	for level := range 30 {
		chance := logistic(2*math.Log(20/float64(5+level)) + 0.3*random.NormFloat64())
		rows = append(rows, fmt.Sprintf("L%d,1000,%.0f,%d,%g", level, 1000*chance, 5+level, value(level)))
	}
	return rows
}

func TestAFeatureThatHardlyVariesDoesNotDecideAPrediction(t *testing.T) {
	for _, size := range []float64{1.6e-16, 1e-9, 1e-4, 0.03, 0.1} {
		rows := byLength("careful_difficulty", func(level int) float64 { return size * float64(level%2) })
		model, result := mustFit(t, lines(append(rows, "new,0,0,20,0.3")...), "")
		if rate := result.Predictions[30].Predicted.V; math.Abs(rate-0.5) > 0.1 || (len(model.Features) == 2) != (size > 0.05) {
			t.Errorf("varying by %g: predicted %.3f by %v, want 0.5", size, rate, model.Features)
		}
	}
}

func TestALevelWithoutAWidthIsPredictedByTheOtherFeatures(t *testing.T) {
	rows := byLength("width", func(level int) float64 { return float64(3 + level + level%3) })
	model, result := mustFit(t, lines(append(rows, "large,0,0,20,")...), "")
	var file bytes.Buffer
	if err := model.Write(&file); err != nil {
		t.Fatal(err)
	}
	stored, err := ReadModel(&file, "model")
	if err != nil {
		t.Fatal(err)
	}
	rate, ok := stored.Predictor()(&row.Level{Length: row.Some[int64](20)})
	if !ok || math.Abs(rate-0.5) > 0.05 || math.Abs(rate-result.Predictions[30].Predicted.V) > 1e-9 || !slices.Contains(model.Features, logWidth) {
		t.Errorf("by %v the model gives %v and the result %+v, want 0.5", model.Features, rate, result.Predictions[30])
	}
}

func TestSeveralHardLevelsDoNotHideEachOther(t *testing.T) {
	rows := []string{"level,attempts,wins,length"}
	for level := range 20 {
		wins := 800 - 5*level + 10*(level%3)
		if level%4 == 1 {
			wins = 250
		}
		rows = append(rows, fmt.Sprintf("L%d,1000,%d,%d", level, wins, 10+level))
	}
	_, result := mustFit(t, lines(rows...), "")
	if len(result.Surprises) != 5 || slices.ContainsFunc(result.Surprises, func(s Surprise) bool { return s.Verdict != TooHard }) {
		t.Errorf("got %+v, want the 5 hard levels", result.Surprises)
	}
}

func TestARetiredLevelIsLearntFromAndNotReplacedAgain(t *testing.T) {
	var pack datasets.Pack
	rows := []string{"level,attempts,wins"}
	for i := range 12 {
		level := datasets.PackLevel{ID: fmt.Sprintf("%032x", 0xa0+i), Length: row.Some(int64(10 + i))}
		pack.Levels = append(pack.Levels, datasets.Slot{Slot: i + 1, Stage: 1, StageSlot: i + 1, PackLevel: level})
		rows = append(rows, fmt.Sprintf("%s,1000,%d", level.ID, 800-20*i))
	}
	retired := pack.Levels[4]
	retired.ID = strings.Repeat("f", 32)
	pack.Retired, rows = []datasets.Slot{retired}, append(rows, retired.ID+",1000,100")
	catalog := NewCatalog(nil)
	catalog.AddPack(&pack, "pack.json")
	_, result, err := Fit(t.Context(), lines(rows...), "plays", Options{Catalog: catalog})
	if err != nil || result.Levels != 13 || len(result.Surprises) > 0 || result.Mend != nil {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAModelWithANumberMissingIsRefused(t *testing.T) {
	const whole = `{"format":2,"features":["length"],"intercept":1,"coefficients":[2],"ranges":[[1,9]],"played":{"a":0.5}}`
	if _, err := ReadModel(strings.NewReader(whole), "model"); err != nil {
		t.Fatal(err)
	}
	for _, edit := range [][2]string{{`"intercept":1,`, ""}, {`:1,`, ":null,"}, {"[2]", "[null]"}, {"[2]", "[]"}, {"0.5", "null"}, {"0.5", "50"}} {
		if _, err := ReadModel(strings.NewReader(strings.Replace(whole, edit[0], edit[1], 1)), "model"); !inputerr.IsInput(err) {
			t.Errorf("with %q for %q: got %v", edit[1], edit[0], err)
		}
	}
}

// A game's levels get harder on the whole. Its players retry until they win, and may leave after each loss.
type game struct {
	hardness []float64
	random   *rand.Rand
}

const abilityDeviation = 1.2

func newGame(seed uint64, levels int) *game {
	g := &game{random: rand.New(rand.NewPCG(seed, 0))}
	for level := range levels {
		g.hardness = append(g.hardness, 2*float64(level)/float64(levels)-1.5+0.7*g.random.NormFloat64())
	}
	return g
}

// share is the truth: of all who start, the share that would win at their first attempt.
func (g *game) share(level int) (sum float64) {
	const steps = 400
	for i := range steps {
		z := 10 * ((float64(i)+0.5)/steps - 0.5)
		sum += logistic(abilityDeviation*z-g.hardness[level]) * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi) * 10 / steps
	}
	return sum
}

// play writes a row for each attempt. Only the even levels are played.
func (g *game) play(w io.Writer, attempts int, leaving float64) {
	out := bufio.NewWriter(w)
	defer func() { _ = out.Flush() }()
	fmt.Fprintln(out, "player,level,won,length")
	for player := 0; attempts > 0; player++ {
		ability := abilityDeviation * g.random.NormFloat64()
		for level := 0; level < len(g.hardness); attempts-- {
			won := g.random.Float64() < logistic(ability-g.hardness[level])
			fmt.Fprintf(out, "user-%d,%d,%v,%.3f\n", player, level, won, g.hardness[level])
			if won {
				level += 2
			} else if g.random.Float64() < leaving {
				level = len(g.hardness)
			}
		}
	}
}

func TestPlayersWhoLeaveDoNotMakeLevelsLookEasy(t *testing.T) {
	for seed := range uint64(2) {
		g := newGame(seed, 120)
		var telemetry bytes.Buffer
		g.play(&telemetry, 100_000, 0.06)
		model, result := mustFit(t, &telemetry, "length")
		var miss, uncorrected float64
		for level := 1; level < len(g.hardness); level += 2 {
			miss += math.Abs(logistic(model.Intercept+model.Coefficients[0]*g.hardness[level])-g.share(level)) / 60
			uncorrected += (result.Predictions[level/2].Observed.V - g.share(level-1)) / 60
		}
		t.Logf("seed %d: unplayed levels are %.1f points off; uncorrected rates are %.1f too high", seed, 100*miss, 100*uncorrected)
		if miss > 0.01 || uncorrected < 0.08 || result.PassRate != FirstAttemptShare {
			t.Errorf("seed %d: %.3f off, and %.3f without the correction", seed, miss, uncorrected)
		}
		var file bytes.Buffer
		if err := model.Write(&file); err != nil || strings.Contains(file.String(), "user-") {
			t.Errorf("%v: %s", err, &file)
		}
	}
}

// totals returns telemetry in which the log odds of a win follow x, with a spread of 0.5.
func totals(seed uint64, levels int, slope float64) []string {
	random, rows := rand.New(rand.NewPCG(seed, 1)), []string{"level,attempts,wins,x,length"}
	for level := range levels {
		x, attempts, wins := random.NormFloat64(), 20+random.IntN(300), 0
		chance := logistic(slope*x + 0.5*random.NormFloat64())
		for range attempts {
			if random.Float64() < chance {
				wins++
			}
		}
		rows = append(rows, fmt.Sprintf("L%d,%d,%d,%.4f,%d", level, attempts, wins, x, 10+random.IntN(9)))
	}
	return rows
}

func lines(rows ...string) io.Reader { return strings.NewReader(strings.Join(rows, "\n")) }

func TestALevelHasNoPartInItsOwnTest(t *testing.T) {
	rows := totals(1, 30, 1)
	_, before := mustFit(t, lines(rows...), "x")
	rows[1] = "L0,1000,0," + strings.SplitN(rows[1], ",", 4)[3]
	_, after := mustFit(t, lines(rows...), "x")
	if before.HeldOut[0].Predicted != after.HeldOut[0].Predicted || before.HeldOut[1].Predicted == after.HeldOut[1].Predicted {
		t.Errorf("got %+v, then %+v", before.HeldOut[:2], after.HeldOut[:2])
	}
	if len(after.Surprises) == 0 || after.Surprises[0].Level != "L0" || after.Predictions[0].Predicted.V >= after.HeldOut[0].Predicted {
		t.Errorf("L0 should be a surprise, and its prediction heed its losses: %+v, %+v", after.Surprises, after.Predictions[0])
	}
}

func TestIntervalsHoldAndUselessFeaturesAreCalledSo(t *testing.T) {
	_, useful := mustFit(t, lines(totals(2, 300, 1)...), "x")
	if useful.Beats != BeatsClearly || math.Abs(useful.Coverage-0.9) > 0.04 {
		t.Errorf("%s, with coverage %.3f", useful.Beats, useful.Coverage)
	}
	for features, want := range map[string]string{"x": BeatsWithinNoise, "length": DoesNotBeat} {
		if _, useless := mustFit(t, lines(totals(2, 40, 0)...), features); useless.Beats != want {
			t.Errorf("by %s, got %s, want %s", features, useless.Beats, want)
		}
	}
}

func TestUnplayedLevelsArePredictedAndFlaggedWhenFarOutside(t *testing.T) {
	_, result := mustFit(t, lines(append(totals(3, 20, 1), "near,0,0,0.1,12", "far,,,9,12", "bare,0,0,,12", "L1,5,9,,")...), "x")
	near, far, bare := result.Predictions[20], result.Predictions[21], result.Predictions[22]
	if near.Outside.OK || near.Observed.OK || !(near.Low.V < near.Predicted.V && near.Predicted.V < near.High.V) || far.Outside.V != "x" || bare.Predicted.OK {
		t.Errorf("got %+v", result.Predictions[20:])
	}
	for _, want := range []string{"3 rows, where it has no attempts: line 22, 23 and 24", "more wins than attempts: line 25", "Below 25", `"far" in x`, `"bare"`, "weak players"} {
		if !slices.ContainsFunc(result.Warnings, func(w string) bool { return strings.Contains(w, want) }) {
			t.Errorf("no warning has %q: %q", want, result.Warnings)
		}
	}
}

func TestWhatCannotBeFittedIsRefused(t *testing.T) {
	for want, c := range map[string]struct {
		rows     []string
		features []string
	}{
		"needs at least 5":        {totals(1, 4, 1), nil},
		`has the feature "y"`:     {totals(1, 30, 1), []string{"y"}},
		"nothing to predict from": {[]string{"level,attempts,wins", "a,3,1"}, nil},
	} {
		if _, _, err := Fit(t.Context(), lines(c.rows...), "plays", Options{Features: c.features}); !inputerr.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkTenMillionAttempts reports the most memory that the process has taken from the system.
func BenchmarkTenMillionAttempts(b *testing.B) {
	file, err := os.Create(filepath.Join(b.TempDir(), "plays.csv"))
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	newGame(1, 1000).play(file, 10_000_000, 0.06)
	for b.Loop() {
		mustFit(b, io.NewSectionReader(file, 0, math.MaxInt64), "length")
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}
