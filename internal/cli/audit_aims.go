package cli

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
)

// packStart matches how a campaign's pack begins, so that no other file is held in memory.
var packStart = regexp.MustCompile(`^\W*"format"\s*:\s*\d+\s*,\s*"(slim|levels)"`)

// maxPackBytes is more than a pack of the most slots takes.
const maxPackBytes = 128 << 20

// collectAims returns what a campaign asked of each level, by id. The map starts empty, and is filled as the files are
// read, from those that are packs. A pipe can be read only once, so they cannot be opened again for it.
func collectAims(files *datasets.LevelFiles) map[string]analyze.Aim {
	aims, open := map[string]analyze.Aim{}, files.Open
	files.Open = func(path string) (io.ReadCloser, error) {
		file, err := open(path)
		if err != nil {
			return nil, err
		}
		rest, seen := bufio.NewReader(file), new(bytes.Buffer)
		// What is wrong with a file is for the reader of levels to say.
		if start, _ := rest.Peek(128); packStart.Match(start) {
			if pack, err := datasets.ReadPack(io.TeeReader(io.LimitReader(rest, maxPackBytes), seen), path); err == nil {
				addAims(aims, pack)
			}
		}
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(seen, rest), file}, nil
	}
	return aims
}

func addAims(aims map[string]analyze.Aim, pack *datasets.Pack) {
	for _, slot := range pack.Levels {
		if slot.Slot > 0 {
			aims[strings.ToLower(slot.ID)] = analyze.Aim{By: slot.By, Target: slot.Target, Missed: !slot.WithinTolerance(), Tier: slot.Tier.V}
		}
	}
}
