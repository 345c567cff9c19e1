package calibration

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A level is one that a pass rate may be predicted for.
type level struct {
	id, label, job, puzzle, board string
	rules                         row.JSON
	length                        row.Opt[int64]
	solution                      string
	features                      []float64 // by candidate; NaN where it has none
	alternates                    []*level
	slot                          int // in a pack, from 1; otherwise 0
	retired                       bool

	played   *datasets.PlayedLevel // nil if nobody has played it
	playedAt int                   // its place among the telemetry's levels
	seen     *observation          // nil if nobody has played it
	held     *estimate             // what the other levels predict for it; nil unless it is in the fit
}

// A Catalog holds the levels of a run or a pack, and finds the one that a row of telemetry means.
type Catalog struct {
	// Models gives the model of each puzzle's difficulties.
	Models map[string]string

	// Identify returns the id of a board under some rules, if it is a level of that puzzle.
	Identify func(puzzle string, rules row.JSON, board string) (id string, ok bool)

	candidates []string
	read       func(*row.Level) []float64
	listed     []*level       // in order; a level that comes twice is one *level
	pack       *datasets.Pack // nil for a run
	packPath   string

	byID     map[string]*level
	byName   map[string]*level // nil for a name that two levels have
	slots    map[int]*level    // from 1
	numbered bool              // whether any name is a number, so that numbers do not mean slots
	kinds    []kind

	matchedBy map[string]bool
	refilled  bool // whether a number was left unmatched because its slot has had several levels
}

type kind struct {
	puzzle string
	rules  row.JSON
}

// NewCatalog returns an empty catalog that keeps what a calibration on these features needs. None means the default ones.
func NewCatalog(features []string) *Catalog {
	return &Catalog{
		Models: map[string]string{}, candidates: candidates(features), read: newFeatureReader(candidates(features)),
		byID: map[string]*level{}, byName: map[string]*level{}, slots: map[int]*level{}, matchedBy: map[string]bool{},
	}
}

// AddRun adds the levels of every job.
func (c *Catalog) AddRun(ctx context.Context, run *datasets.Run) error {
	for _, job := range run.Plan.Jobs {
		if job.Model != "" {
			c.Models[job.Puzzle] = job.Model
		}
		for stored, err := range run.Levels(job.Name) {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			label := fmt.Sprintf("row %d of %s", stored.Seq, job.Name)
			if job.Source != nil {
				label = cmp.Or(strings.Clone(stored.Name.V), fmt.Sprint("level ", stored.Seq+1))
			}
			l := c.add(stored, job.Name, label)
			if stored.ID.OK {
				c.listed = append(c.listed, l)
			}
			if job.Source != nil { // a file's levels are in playing order
				c.slots[len(c.slots)+1] = l
			}
		}
	}
	return nil
}

// AddPack adds a pack's levels, with their alternates and the retired ones. The path is for the command that mends it.
func (c *Catalog) AddPack(pack *datasets.Pack, path string) {
	c.pack, c.packPath = pack, path
	for i, slot := range pack.Levels {
		number := cmp.Or(slot.Slot, i+1) // a pack may hold only some of the slots
		l := c.add(slot.Row(), slot.Job, fmt.Sprint("level ", number))
		for _, alternate := range slot.Alternates {
			l.alternates = append(l.alternates, c.add(alternate.Row(), slot.Job, fmt.Sprint("an alternate of level ", number)))
		}
		l.slot, c.listed, c.slots[number] = number, append(c.listed, l), l
	}
	for _, slot := range pack.Retired {
		if l := c.add(slot.Row(), slot.Job, fmt.Sprint("a retired level of slot ", slot.Slot)); l.slot == 0 {
			l.retired, c.listed = true, append(c.listed, l)
		}
	}
}

// add clones the texts, which share their memory with those of thousands of other rows.
func (c *Catalog) add(stored *row.Level, job, label string) *level {
	l := c.byID[stored.ID.V]
	if l == nil {
		k := c.kind(stored)
		l = &level{
			id: strings.Clone(stored.ID.V), label: label, job: job, puzzle: k.puzzle, rules: k.rules, board: strings.Clone(stored.Board),
			length: stored.Length, solution: strings.Clone(stored.Solution.V), features: c.read(stored),
		}
	}
	if stored.ID.OK {
		c.byID[l.id] = l
	}
	if name := strings.Clone(stored.Name.V); stored.Name.OK {
		_, err := strconv.Atoi(name)
		c.numbered = c.numbered || err == nil
		if other, taken := c.byName[name]; taken && other != l {
			c.byName[name] = nil
		} else {
			c.byName[name] = l
		}
	}
	return l
}

func (c *Catalog) kind(stored *row.Level) kind {
	for _, k := range c.kinds {
		if k == (kind{stored.Puzzle, stored.Rules}) {
			return k
		}
	}
	k := kind{strings.Clone(stored.Puzzle), row.JSON(strings.Clone(string(stored.Rules)))}
	if len(c.kinds) < maxKinds && stored.ID.OK {
		c.kinds = append(c.kinds, k)
	}
	return k
}

// maxKinds bounds the sets of rules under which a board is tried.
const maxKinds = 200

// identify returns the id of the one level that a spelling means, or else the spelling.
func (c *Catalog) identify(spelling string) string {
	named, isName := c.byName[spelling]
	slot, err := strconv.Atoi(strings.TrimSuffix(spelling, ".0"))
	found, how := c.byID[strings.ToLower(spelling)], "id"
	switch {
	case found != nil:
	case isName:
		found, how = named, "name"
	case err == nil && c.pack != nil && slices.ContainsFunc(c.pack.Retired, func(s datasets.Slot) bool { return s.Slot == slot }):
		c.refilled = true
	case err == nil && !c.numbered && c.slots[slot] != nil:
		found, how = c.slots[slot], bySlot
	default:
		found, how = c.byBoard(spelling), "board"
	}
	if found == nil || found.id == "" {
		return spelling
	}
	c.matchedBy[how] = true
	return found.id
}

const bySlot = "slot, counted from 1"

// byBoard returns nil if the catalog has the board under two sets of rules.
func (c *Catalog) byBoard(board string) (found *level) {
	for _, k := range c.kinds {
		if id, ok := c.Identify(k.puzzle, k.rules, board); ok && c.byID[id] != nil && c.byID[id] != found {
			if found != nil {
				return nil
			}
			found = c.byID[id]
		}
	}
	return found
}
