package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tower": main, "faulty": func() {
		puzzlemill.Main(puzzlemill.NewPuzzle("tower", func(struct{}) (faulty, error) { return faulty{}, nil }))
	}})
}

type faulty struct{ rules }

func (faulty) Format(state) string { panic("a slip") }

func (f faulty) Parse(text string) (state, error) {
	if text == "slip" {
		panic("a slip")
	}
	return f.rules.Parse(text)
}

// TestEveryCommand shows that a puzzle of one's own gets all that the built-in ones do.
func TestEveryCommand(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}

func TestTheLevelsThatPeoplePlayed(t *testing.T) {
	dir, played := t.TempDir(), testfiles.PublicRows(t, "tower-of-london.tsv")
	boards, plays := "", "level,attempts,wins\n"
	for _, level := range played {
		boards += level["start"] + "=" + level["goal"] + "\n"
		plays += fmt.Sprintf("%s=%s,%s,%s\n", level["start"], level["goal"], level["attempts"], level["wins"])
	}
	testfiles.Write(t, dir, "boards.txt", boards)
	testfiles.Write(t, dir, "plays.csv", plays)
	tower := func(command string) *json.Decoder {
		process := exec.Command("tower", strings.Fields(command)...)
		process.Dir = dir
		output, err := process.Output()
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		return json.NewDecoder(bytes.NewReader(output))
	}

	answers := tower("solve tower -f boards.txt --metrics --json")
	for _, want := range played {
		var got row.Level
		bits, _ := strconv.ParseFloat(want["random_bits"], 64)
		if err := answers.Decode(&got); err != nil || fmt.Sprint(got.Length.V) != want["length"] || math.Abs(got.Difficulty.V-bits) > 1e-4 {
			t.Errorf("%v: got length %v and difficulty %v (%v)", want, got.Length, got.Difficulty, err)
		}
	}

	tower("audit tower boards.txt -o audited")
	var calibration struct{ Levels, Error float64 }
	if err := tower("calibrate plays.csv audited --json").Decode(&calibration); err != nil || calibration.Levels != 25 || calibration.Error > 0.097 {
		t.Errorf("got %+v, %v", calibration, err)
	}
}
