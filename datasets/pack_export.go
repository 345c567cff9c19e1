package datasets

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/rowtext"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A sheetRow is a slot as a line of a spreadsheet, for a designer to review.
type sheetRow struct {
	Slot              int64            `json:"slot"`
	Stage             row.Opt[int64]   `json:"stage"` // a slim pack has no stages, jobs or targets
	Tier              row.Opt[string]  `json:"tier"`
	Job               string           `json:"job"`
	By                string           `json:"by"`
	Target            row.Opt[float64] `json:"target"`
	Value             row.Opt[float64] `json:"value"`
	Length            row.Opt[int64]   `json:"length"`
	ThreeStars        row.Opt[int64]   `json:"three_stars"`
	TwoStars          row.Opt[int64]   `json:"two_stars"`
	MoveLimit         row.Opt[int64]   `json:"move_limit"`
	Difficulty        row.Opt[float64] `json:"difficulty"`
	CarefulDifficulty row.Opt[float64] `json:"careful_difficulty"`
	WinBlind          row.Opt[float64] `json:"win_blind"`
	NoGuess           row.Opt[bool]    `json:"no_guess"`
	Pinned            bool             `json:"pinned"`
	Made              bool             `json:"made"`
	ID                string           `json:"id"`
	Puzzle            string           `json:"puzzle"`
	Rules             row.JSON         `json:"rules"`
	Board             string           `json:"board"`
	Solution          string           `json:"solution"`
}

func (s *Slot) sheetRow() *sheetRow {
	level, targeted := s.Row(), s.Stage > 0
	return &sheetRow{
		Slot: int64(s.Slot), Stage: unlessZero(int64(s.Stage)), Tier: s.Tier, Job: s.Job, By: s.By,
		Target: row.Opt[float64]{V: s.Target, OK: targeted}, Value: row.Opt[float64]{V: s.Value, OK: targeted},
		Length: s.Length, ThreeStars: level.ThreeStars, TwoStars: level.TwoStars, MoveLimit: s.MoveLimit,
		Difficulty: s.Difficulty, CarefulDifficulty: s.CarefulDifficulty, WinBlind: s.WinBlind, NoGuess: s.NoGuess,
		Pinned: s.Pinned, Made: s.Made,
		ID: s.ID, Puzzle: s.Puzzle, Rules: s.Rules, Board: s.Board, Solution: s.Solution,
	}
}

// Export writes the pack's slots as "csv" (a sheet without the alternates), "json" (one array) or "jsonl" (one object
// a line). [ReadLevels] reads the levels back.
func (p *Pack) Export(w io.Writer, format string) error {
	switch format {
	case formatJSON:
		return writeLines(w, "[\n", p.Levels, ",\n", "\n]\n")
	case formatLines:
		return writeLines(w, "", p.Levels, "\n", "\n")
	}
	sheet := rowtext.New[sheetRow]()
	text := sheet.AppendHeader(nil)
	for i := range p.Levels {
		text = sheet.AppendCSV(text, p.Levels[i].sheetRow())
	}
	_, err := w.Write(text)
	return err
}

// writeLines writes each item as JSON on one line, with a separator between two items.
func writeLines[T any](w io.Writer, head string, items []T, separator, tail string) error {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for i := range items {
		if err := encoder.Encode(&items[i]); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, head+strings.ReplaceAll(strings.TrimSpace(lines.String()), "\n", separator)+tail)
	return err
}

// Select returns the pack with only the slots of these numbers, which are in order.
func (p *Pack) Select(numbers []int) (*Pack, error) {
	part := &Pack{Format: p.Format}
	var all []int
	for _, slot := range p.Levels {
		all = append(all, slot.Slot)
		if _, wanted := slices.BinarySearch(numbers, slot.Slot); wanted {
			part.Levels = append(part.Levels, slot)
		}
	}
	if len(part.Levels) < len(numbers) {
		return nil, inputerr.Inputf("the pack lacks some of the slots %s; it has %s", phrase.Some(phrase.Ranges(numbers)), phrase.Some(phrase.Ranges(all)))
	}
	return part, nil
}
