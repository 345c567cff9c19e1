package watersearch_test

import (
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/solve/internal/watersearch"
)

func TestKnowsOnlyWhatItNames(t *testing.T) {
	watertest.CheckAllowList(t, watersearch.Knows)
}
