package pipeline

import (
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/internal/levels"
)

const exclusionCheckpoint = "excluded"

// shareExclusion leaves an exclusion in the folder, for workers who cannot see the files that it came from.
func shareExclusion(draft *folder.Draft, e *levels.Exclusion) error {
	if e == nil {
		return nil
	}
	return draft.WriteCheckpoint(exclusionCheckpoint, e)
}

func sharedExclusion(draft *folder.Draft) (*levels.Exclusion, error) {
	if draft.Plan.Excluded == nil {
		return nil, nil
	}
	e := new(levels.Exclusion)
	return e, draft.ReadCheckpoint(exclusionCheckpoint, e)
}
