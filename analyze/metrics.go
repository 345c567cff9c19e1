package analyze

import "github.com/puzzlemill/puzzlemill/datasets/row"

// Metrics are a level's difficulty columns. Each is a value V that is null unless OK.
type Metrics = row.Metrics
