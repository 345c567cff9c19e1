package reports_test

import (
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/reports"
)

// surprising has a level that is harder than predicted, with one alternate, and one that only the telemetry knows.
func surprising() reports.Calibration {
	candidate := func(id, name, board string, predicted float64) calibration.Candidate {
		return calibration.Candidate{Level: id, Name: name, Board: board, Predicted: predicted, Puzzle: "water", Rules: "{}"}
	}
	const large = "ABCD/EFGH/IJAB/CDEF/GHIJ/ABCD/EFGH/IJAB/CDEF/GHIJ/-/-/-:only=A/-:spare"
	return reports.Calibration{Result: &calibration.Result{
		Levels: 2, Error: 0.05, Baselines: calibration.Baselines{Constant: 0.2}, Beats: calibration.BeatsClearly,
		HeldOut:     []calibration.HeldOut{{Level: "01", Observed: 0.25, Predicted: 0.8, Low: 0.6, High: 0.9}},
		Predictions: []calibration.Prediction{{Level: "01", Name: "<b>level 8"}},
		Surprises: []calibration.Surprise{
			{
				Candidate: candidate("01", "<b>level 8", large, 0.8), Verdict: calibration.TooHard, Attempts: 1200, Observed: 0.25,
				Alternates: []calibration.Candidate{candidate("02", "an alternate", "AAAB/BBBA/-", 0.77)},
			},
			{Candidate: calibration.Candidate{Level: "boss", Name: "boss", Predicted: 0.3}, Verdict: calibration.TooEasy, Attempts: 1, Observed: 1},
		},
	}}
}

func TestACalibrationsPageNamesAndDrawsItsSurprises(t *testing.T) {
	page := text(surprising().HTML)
	wantIn(t, "page", page, "<title>&lt;b&gt;level 8: 25% observed, 80% predicted</title>", "&lt;b&gt;level 8 is harder than predicted",
		"25% from 1,200 attempts, and the other levels predict 80%", "77% predicted", `<p class="id">02</p>`,
		"boss is easier than predicted", "100% from 1 attempt, and the other levels predict 30%.</p>")
	wantIn(t, "page", page, "2 levels are far off: 1 too hard and 1 too easy.</h1>")
	if got := strings.Count(page, `<svg class="board"`); got != 2 {
		t.Errorf("the page draws %d boards, want 2", got)
	}
}

func testCalibrationPage(b *browser) {
	b.open(340, surprising().HTML)
	b.wantSoundPage()
	// It has no stored solution, so the page must find one.
	b.click(`[data-level="1"]`, action("step"), action("step"), action("step"))
	b.wantText(status, "Solved.")
}

func TestACalibrationSaysWhenItsModelIsUseless(t *testing.T) {
	for beats, want := range map[string]string{calibration.BeatsWithinNoise: "could be noise", calibration.DoesNotBeat: "does not beat"} {
		useless := surprising()
		useless.Beats = beats
		var text strings.Builder
		if err := useless.Terminal(&text); err != nil || !strings.Contains(text.String(), want) {
			t.Errorf("%v: %s", err, &text)
		}
	}
}
