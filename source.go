package puzzlemill

import (
	"embed"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
)

// source is what tells one build from another when Go has recorded no version, as under go run. The patterns name
// files, since a whole folder would bring its testdata along. A test checks that they miss no package.
//
//go:embed go.mod *.go cmd/*/*.go cluster/*.go internal/*/*.go
//go:embed puzzle/*.go puzzle/*/*.go generate/*.go generate/*.s
//go:embed datasets/*.go datasets/*/*.go datasets/*/*/*.go
//go:embed solve/*.go solve/*/*.go solve/*/*.s solve/*/*/*.go
//go:embed analyze/*.go analyze/*/*.go analyze/*/*.s analyze/*/*/*.go analyze/*/*/*/*.go
//go:embed reports/*.go reports/internal/*/*.go
var source embed.FS

func init() { plan.OwnSource = source }
