package datasets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Pack is a campaign's levels as a game loads them.
type Pack struct {
	Format int    `json:"format"`
	Levels []Slot `json:"levels"` // in playing order

	// Retired holds each level that was replaced, oldest first, in the slot that it had and without its alternates.
	Retired []Slot `json:"retired"`

	// Changes is not stored, so that a campaign that changes nothing writes the same bytes again.
	Changes PackChanges `json:"-"`

	// ForeignKey is the first key of the file, if any, that is no part of a pack, and that Write would therefore lose.
	ForeignKey string `json:"-"`
}

// PackChanges lists the slots, by their numbers, that a campaign kept, added and replaced.
type PackChanges struct {
	Kept     []int `json:"kept"`
	Added    []int `json:"added"`
	Replaced []int `json:"replaced"`
}

// String says what was done in a sentence, such as "Kept 49 slots (1-9 and 11-50), added none and replaced 1 slot (10)."
func (c PackChanges) String() string {
	which := func(slots []int) string {
		if len(slots) == 0 {
			return "none"
		}
		return fmt.Sprintf("%s (%s)", phrase.Count(len(slots), "slot"), phrase.Some(phrase.Ranges(slots)))
	}
	return fmt.Sprintf("Kept %s, added %s and replaced %s.", which(c.Kept), which(c.Added), which(c.Replaced))
}

// A Slot is one place in a campaign, with the level that fills it.
type Slot struct {
	Slot      int     `json:"slot"`       // from 1, through the whole pack
	Stage     int     `json:"stage"`      // from 1
	StageSlot int     `json:"stage_slot"` // from 1, within the stage, as its pins and adjust count
	Job       string  `json:"job"`
	By        string  `json:"by"` // the column that Target and Value are in
	Target    float64 `json:"target"`
	Adjust    float64 `json:"adjust"` // the part of Target that comes from the stage's adjust
	Tolerance float64 `json:"tolerance"`
	Pinned    bool    `json:"pinned"` // the designer chose the level, so its Value may be outside the Tolerance

	Tier row.Opt[string] `json:"tier"` // such as "hard", from the stage's every
	PackLevel

	// Alternates are up to three other levels within the Tolerance, nearest first, that are nowhere else in the pack.
	Alternates []PackLevel `json:"alternates"`
}

// WithinTolerance reports whether the level meets its target, but for rounding. Only a pinned or a kept one can
// fail to.
func (s Slot) WithinTolerance() bool {
	return math.Abs(s.Value-s.Target) <= s.Tolerance+1e-9*(math.Abs(s.Target)+s.Tolerance)
}

// A PackLevel is all that a game needs to offer one level.
type PackLevel struct {
	Value  float64  `json:"value"` // what the level has in its slot's column
	ID     string   `json:"id"`
	Puzzle string   `json:"puzzle"`
	Rules  row.JSON `json:"rules"`
	Board  string   `json:"board"`
	PlainBoard

	Length     row.Opt[int64]   `json:"length"` // null if Solution is not proved shortest
	Solution   string           `json:"solution"`
	Difficulty row.Opt[float64] `json:"difficulty"`
	MoveLimit  row.Opt[int64]   `json:"move_limit"`
	Stars      []int64          `json:"stars"` // the most moves that earn three, two and one star; the last is MoveLimit

	CarefulDifficulty row.Opt[float64] `json:"careful_difficulty"`
	Width             row.Opt[float64] `json:"width"`
	WinBlind          row.Opt[float64] `json:"win_blind"`
	NoGuess           row.Opt[bool]    `json:"no_guess"`
	Made              bool             `json:"made"` // it is in no run: the campaign searched for it
}

// A PlainBoard is a level as plain arrays, for a game that would rather not read the notation.
type PlainBoard struct {
	Tiles      [][]int `json:"tiles"`      // slide: the rows, with 0 for a blank and -1 for a wall
	Pockets    []int   `json:"pockets"`    // slide: what each pocket holds
	Tubes      [][]int `json:"tubes"`      // water: each tube from the bottom up, with 1 for colour A
	Capacities []int   `json:"capacities"` // water: of each tube

	Marks []TubeMarks `json:"marks"` // water: of each tube; nil if the level has no mark and no hidden unit
}

// TubeMarks are the mechanics of one tube. Colours are numbered as in [PlainBoard.Tubes].
type TubeMarks struct {
	Hidden     []int `json:"hidden,omitempty"`      // the places of its hidden units, with 0 for the bottom
	LockCount  int   `json:"lock_count,omitempty"`  // it is shut until so many tubes are complete at once
	LockColors []int `json:"lock_colors,omitempty"` // it is shut until a tube of each has been completed
	Only       int   `json:"only,omitempty"`        // the one colour that it takes
	In         bool  `json:"in,omitempty"`          // it is never a source
	Spare      bool  `json:"spare,omitempty"`       // it is shut for the whole game
}

// Row returns the columns that a pack keeps of a level.
func (p *PackLevel) Row() *row.Level {
	level := &row.Level{
		ID: row.Some(p.ID), Puzzle: p.Puzzle, Rules: p.Rules, Board: p.Board, Length: p.Length, Solution: row.Some(p.Solution),
		Metrics:  row.Metrics{Difficulty: p.Difficulty, CarefulDifficulty: p.CarefulDifficulty, Width: p.Width},
		WinBlind: p.WinBlind, NoGuess: p.NoGuess,
	}
	if len(p.Stars) == 3 {
		level.ThreeStars, level.TwoStars, level.MoveLimit = row.Some(p.Stars[0]), row.Some(p.Stars[1]), row.Some(p.Stars[2])
	}
	return level
}

// Write writes the pack as JSON, indented so that two packs can be compared line by line.
func (p *Pack) Write(w io.Writer) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(p); err != nil {
		return err
	}
	_, err := w.Write(joinNumberLists(out.Bytes()))
	return err
}

// joinNumberLists puts each array of whole numbers that an encoder has spread over lines back on one, in place. No
// string holds a line end, so a bracket before one starts an array.
func joinNumberLists(text []byte) []byte {
	joined := text[:0]
	for {
		at := bytes.Index(text, []byte("[\n"))
		if at < 0 {
			return append(joined, text...)
		}
		joined, text = append(joined, text[:at+1]...), text[at+1:]
		if rest := bytes.TrimLeft(text, "-0123456789, \n"); bytes.HasPrefix(rest, []byte("]")) {
			for _, c := range text[:len(text)-len(rest)] {
				if c != ' ' && c != '\n' {
					joined = append(joined, c)
				}
			}
			text = rest
		}
	}
}

// ReadPack reads a full or a slim pack of this release's format or an older one, from a file of that name.
func ReadPack(r io.Reader, name string) (*Pack, error) {
	data, err := io.ReadAll(textfile.NewReader(r))
	if err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	// A slim pack or a newer format gives the levels other shapes, so their keys count even if the rest does not fit.
	var file struct {
		Pack
		Slim bool
	}
	if file.ForeignKey, err = decodePack(data, &file); err != nil {
		_ = json.Unmarshal(data, &struct{ Format, Slim any }{&file.Format, &file.Slim})
	}
	pack := file.Pack
	if pack.Format > plan.Format {
		return nil, inputerr.At(name, 0, inputerr.Inputf("the pack has format %d, and this puzzlemill reads up to %d; install a newer release", pack.Format, plan.Format))
	}
	if file.Slim {
		pack.Levels, err = readSlim(data)
	}
	if err != nil {
		return nil, packFault(name, data, err)
	}
	if pack.Format < 1 || len(pack.Levels) == 0 {
		return nil, inputerr.At(name, 0, inputerr.Inputf("this is not a pack, which has a format and levels; %s", packRemedy))
	}
	if _, err := pack.ids(); err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	inStage := map[int]int{}
	for i := range pack.Levels {
		if slot := &pack.Levels[i]; slot.Stage > 0 && slot.StageSlot == 0 { // formats 1 and 2 did not store it
			inStage[slot.Stage]++
			slot.StageSlot = inStage[slot.Stage]
		}
	}
	return &pack, nil
}

// decodePack is json.Unmarshal that also returns the first key for which there is no field, in quotes.
func decodePack(data []byte, into any) (foreignKey string, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if err == nil && len(bytes.TrimSpace(data[decoder.InputOffset():])) == 0 {
		return "", nil
	}
	_, foreignKey, _ = strings.Cut(fmt.Sprint(err), "json: unknown field ") // the error has no type of its own
	return foreignKey, json.Unmarshal(data, into)
}

const packRemedy = "give the file that puzzlemill campaign wrote"

// packFault words an error of the JSON decoder, whose own text names Go types.
func packFault(name string, data []byte, err error) error {
	what, offset := "it is not valid JSON", int64(0)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what, offset = "a value is of the wrong kind", mismatch.Offset
	}
	line := 1 + bytes.Count(data[:max(0, min(offset, int64(len(data)))-1)], []byte("\n"))
	return inputerr.At(name, line, inputerr.Inputf("this is not a pack: %s; %s", what, packRemedy))
}

// ids returns the ids of the pack's levels in playing order, without the alternates.
func (p *Pack) ids() ([][16]byte, error) {
	ids := make([][16]byte, len(p.Levels))
	for i, slot := range p.Levels {
		var ok bool
		if ids[i], ok = row.ParseID(slot.ID); !ok {
			return nil, inputerr.Inputf("level %d has the id %.40q, which is not 32 hex digits; %s", i+1, slot.ID, packRemedy)
		}
	}
	return ids, nil
}
