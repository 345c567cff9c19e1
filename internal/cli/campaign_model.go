package cli

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/internal/campaign"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// readModel returns the model that a campaign names, once it is sure to suit every stage that goes by it.
func (a *app) readModel(path string, runs []*datasets.Run, stages *recipe.Stages) (*calibration.Model, error) {
	if path == "" {
		return nil, nil
	}
	file, name, err := a.open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	model, err := calibration.ReadModel(file, name)
	if err != nil {
		return nil, err
	}
	used := false
	for i, stage := range stages.List {
		if stage.By != campaign.PassRate {
			continue
		}
		used = true
		if !stage.Untargeted && slices.Max(stage.Targets) > 1+stage.Tolerance {
			return nil, stages.Place(&analyze.StageError{Stage: i, Key: "by", Text: fmt.Sprintf(
				"a pass_rate is a share from 0 to 1, and this stage aims at %g; write 80%% as 0.8", slices.Max(stage.Targets))})
		}
		for _, job := range stage.Jobs() {
			for _, run := range runs {
				if drawnOn := run.Plan.Job(job); drawnOn != nil {
					if err := model.Suits(drawnOn); err != nil {
						return nil, inputerr.At(path, 0, err)
					}
				}
			}
		}
	}
	if !used {
		a.progress.Warnf(`No stage has by = "pass_rate", so the model is not used.`)
	}
	return model, nil
}

// warnOfGuesses names the new levels that were chosen by a prediction far outside what the model has seen.
func (a *app) warnOfGuesses(pack *datasets.Pack, model *calibration.Model) {
	var slots []string
	for _, number := range slices.Concat(pack.Changes.Replaced, pack.Changes.Added) {
		slot := &pack.Levels[number-1]
		if slot.By != campaign.PassRate {
			continue
		}
		if what := model.Outside(slot.Row()); what != "" {
			slots = append(slots, fmt.Sprintf("%d in %s", slot.Slot, what))
		}
	}
	if slots != nil {
		a.progress.Warnf("Trust the pass rates less for %s far outside what the model has seen: %s.", phrase.Count(len(slots), "level"), phrase.Some(slots))
	}
}
