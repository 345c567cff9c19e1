package waterstate_test

import (
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
)

func TestKnowsOnlyWhatItNames(t *testing.T) {
	watertest.CheckAllowList(t, waterstate.Knows, "Capacity", "Pour", "Finish", "Units")
}
