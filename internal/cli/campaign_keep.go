package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// slotRange matches "10" or "20-22", also with the dash that a word processor makes or the dots of a recipe.
var slotRange = regexp.MustCompile(`^(\d{1,5})(?:\s*(?:-|–|\.\.)\s*(\d{1,5}))?$`)

// slotsFlag reads a list such as 10,20-22 into slots, in order and once each. The word "off-target" sets offTarget,
// unless that is nil.
func slotsFlag(slots *[]int, offTarget *bool) parsed {
	return parsed{"SLOTS", func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			item = strings.TrimSpace(item)
			if offTarget != nil && strings.EqualFold(item, "off-target") {
				*offTarget = true
				continue
			}
			var first, last int
			if match := slotRange.FindStringSubmatch(item); match != nil {
				first, _ = strconv.Atoi(match[1])
				last, _ = strconv.Atoi(cmp.Or(match[2], match[1]))
			}
			if first < 1 || last < first {
				return fmt.Errorf("%s is not a slot or a rising range of slots; they count from 1, as in 10,20-22", phrase.Quote(item))
			}
			for slot := first; slot <= last; slot++ {
				*slots = append(*slots, slot)
			}
		}
		slices.Sort(*slots)
		*slots = slices.Compact(*slots)
		return nil
	}}
}

// findKeptPack sets the pack that a campaign starts from: that of --keep, or else the one at its output. If the output
// holds another pack than the kept one, it returns that.
func (a *app) findKeptPack(ctx context.Context, r *campaignRequest) (overwritten *datasets.Pack, err error) {
	if !r.force {
		if r.Keep, err = packAt(ctx, r.output); err != nil {
			return nil, err
		}
	}
	if r.keep != "" {
		overwritten = r.Keep
		if r.Keep, err = readFile(a, r.keep, readKeptPack); err != nil {
			return nil, err
		}
	}
	switch {
	case r.Keep != nil || r.Replace == nil && !r.ReplaceOffTarget:
		return overwritten, nil
	case r.force:
		return nil, inputerr.Inputf("--force chooses every slot afresh, and --replace only some; leave one of them out")
	}
	return nil, inputerr.Inputf("--replace needs a pack to start from, and %s does not exist; check the name, or name the pack with --keep", r.output)
}

// packAt returns the pack that a campaign's output would replace, or nil if the file is missing or empty. A file that
// cannot be read as a pack may be a damaged one, so it is an error.
func packAt(ctx context.Context, path string) (*datasets.Pack, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	file, err := store.OpenFile(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(file)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	pack, err := readKeptPack(bytes.NewReader(data), path)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s stays as it is; to write a new pack over it, add --force", err, path)
	}
	if pack.ForeignKey != "" {
		return nil, inputerr.Inputf("%s has the key %s, which is no part of a pack and would be lost; move such notes to a file of your own that "+
			"names levels by id, or leave this pack as it is with --keep %[1]s and another -o", path, pack.ForeignKey)
	}
	return pack, nil
}

// readKeptPack reads a pack that has all that a campaign needs to keep it.
func readKeptPack(r io.Reader, name string) (*datasets.Pack, error) {
	pack, err := datasets.ReadPack(r, name)
	if err != nil {
		return nil, err
	}
	for i, slot := range pack.Levels {
		if slot.Stage == 0 {
			return nil, inputerr.At(name, 0, inputerr.Inputf("a slim pack cannot be kept, since it has no targets or solutions; give the pack that it was exported from"))
		}
		if slot.Slot != i+1 {
			return nil, inputerr.At(name, 0, inputerr.Inputf("level %d of the pack says that it is slot %d; restore the pack as campaign wrote it", i+1, slot.Slot))
		}
	}
	return pack, nil
}

// checkNothingLost returns an error if writing a pack that --keep started would lose a level of the one in its
// place. A retired level counts, since it could come back once it is forgotten.
func checkNothingLost(old, pack *datasets.Pack, path string) error {
	has := map[string]bool{}
	for _, slot := range slices.Concat(pack.Levels, pack.Retired) {
		has[slot.ID] = true
	}
	if slices.ContainsFunc(slices.Concat(old.Levels, old.Retired), func(slot datasets.Slot) bool { return !has[slot.ID] }) {
		return inputerr.Inputf("%s is a pack already, with levels that the new one lacks; leave out --keep to go on from it, or add --force to write over it", path)
	}
	return nil
}
