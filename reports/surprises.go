package reports

import (
	"fmt"
	"html/template"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A shownSurprise is a surprise on the page of a calibration.
type shownSurprise struct {
	Title, Facts string
	Cards        []template.HTML // the level and then its alternates; none if only the telemetry has it
}

// showSurprises returns as many of the first surprises as take no more than so many bytes, and adds their levels to a set.
func showSurprises(surprises []calibration.Surprise, set *levelSet, room int) (shown []shownSurprise, err error) {
	for _, s := range surprises {
		way := "easier"
		if s.Verdict == calibration.TooHard {
			way = "harder"
		}
		next := shownSurprise{
			Title: fmt.Sprintf("%s is %s than predicted", clip(s.Name), way),
			Facts: fmt.Sprintf("Its pass rate is %s from %s, and the other levels predict %s.",
				percent(s.Observed), phrase.Count(s.Attempts, "attempt"), percent(s.Predicted)),
		}
		levels := len(set.levels)
		if s.Board != "" {
			if len(s.Alternates) > 0 {
				next.Facts += " The levels beside it should come nearer."
			}
			if next.Cards, err = surpriseCards(s, set); err != nil {
				return nil, err
			}
		}
		room -= len(next.Title) + len(next.Facts)
		for _, card := range next.Cards {
			room -= len(card)
		}
		if set.size() > room {
			set.truncate(levels)
			break
		}
		shown = append(shown, next)
	}
	return shown, nil
}

func surpriseCards(s calibration.Surprise, set *levelSet) (cards []template.HTML, err error) {
	for i, c := range slices.Concat([]calibration.Candidate{s.Candidate}, s.Alternates) {
		level, err := set.add(&row.Level{
			ID: row.Some(c.Level), Puzzle: c.Puzzle, Rules: c.Rules, Board: c.Board,
			Length: c.Length, Solution: row.Opt[string]{V: c.Solution, OK: c.Solution != ""},
		}, clip(c.Name))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			level.Caption += "\n" + percent(s.Observed) + " observed"
		} else {
			level.Caption += "\n" + percent(c.Predicted) + " predicted"
		}
		card, err := render("slot", map[string]any{"Level": level, "Pictured": true})
		if err != nil {
			return nil, err
		}
		cards = append(cards, card)
	}
	return cards, nil
}
