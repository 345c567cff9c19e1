// Package row defines the rows of every table. A field's JSON name is also its column's name, so these types are
// the stored format: add fields, never change one. [Columns] gives their order.
package row

import (
	"cmp"
	"encoding/hex"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Columns returns the fields of a row's type in the order of its table. That is the order of the struct, except that a
// field with a tag such as since:"3" comes after all those of earlier formats, so that no column ever changes its place.
func Columns(rowType reflect.Type) []reflect.StructField {
	fields := slices.DeleteFunc(reflect.VisibleFields(rowType), func(f reflect.StructField) bool { return f.Anonymous })
	slices.SortStableFunc(fields, func(a, b reflect.StructField) int { return cmp.Compare(a.Tag.Get("since"), b.Tag.Get("since")) })
	return fields
}

// The statuses of a level.
const (
	Optimal    = "optimal"
	Solvable   = "solvable"
	Unsolvable = "unsolvable"
	Unknown    = "unknown"
	Invalid    = "invalid"
)

// A Level is a row of the levels table, and a line of solve --json.
type Level struct {
	Job        string      `json:"job"`
	Seq        int64       `json:"seq"`
	Name       Opt[string] `json:"name"`
	Line       Opt[int64]  `json:"line"`
	Par        Opt[int64]  `json:"par"`
	ID         Opt[string] `json:"id"` // null when invalid
	Puzzle     string      `json:"puzzle"`
	Rules      JSON        `json:"rules"` // the puzzle's Spec: with Board, all that is needed to play the level
	Board      string      `json:"board"`
	Steps      Opt[int64]  `json:"steps"`
	Draws      Opt[int64]  `json:"draws"`
	Status     string      `json:"status"`
	Reason     Opt[string] `json:"reason"`
	Length     Opt[int64]  `json:"length"`
	LowerBound Opt[int64]  `json:"lower_bound"`
	UpperBound Opt[int64]  `json:"upper_bound"`
	Solution   Opt[string] `json:"solution"`
	Solver     Opt[string] `json:"solver"`
	Nodes      Opt[int64]  `json:"nodes"`
	Metrics

	Colors JSON `json:"colors"` // for a level from a file that names its colours: the names of A, B and so on

	// The limits that a level's file gives it, as Par is the length that the file claims. Metrics has those that we suggest.
	StatedThreeStars Opt[int64] `json:"stated_three_stars"`
	StatedTwoStars   Opt[int64] `json:"stated_two_stars"`
	StatedMoveLimit  Opt[int64] `json:"stated_move_limit"`

	WinBlind Opt[float64] `json:"win_blind" since:"3"` // the share of the worlds won by the best play that sees nothing hidden
	NoGuess  Opt[bool]    `json:"no_guess" since:"3"`  // whether that share is 1
}

// NeedsLuck reports whether it is proved that no play is sure to win the level, although it may have a solution.
func (l *Level) NeedsLuck() bool { return l.NoGuess == Some(false) && l.Status != Unsolvable }

// Clone returns a copy whose texts share no memory with the level's. A level that is read from a table shares its
// memory with thousands of others, which keeping it would keep too.
func (l *Level) Clone() *Level {
	c := *l
	for _, text := range []*string{
		&c.Job, &c.Name.V, &c.ID.V, &c.Puzzle, (*string)(&c.Rules), &c.Board, &c.Status, &c.Reason.V, &c.Solution.V, &c.Solver.V,
		&c.FatalMove.V, (*string)(&c.Colors),
	} {
		*text = strings.Clone(*text)
	}
	return &c
}

// ParseID reads a level's id: 32 hex digits, in either case.
func ParseID(text string) (id [16]byte, ok bool) {
	if len(text) != hex.EncodedLen(len(id)) {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(text))
	return id, err == nil
}

// Metrics are the difficulty columns of a level.
type Metrics struct {
	Difficulty   Opt[float64] `json:"difficulty"`
	States       Opt[int64]   `json:"states"`
	DeadShare    Opt[float64] `json:"dead_share"`
	WinRandom    Opt[float64] `json:"win_random"`
	WinLow       Opt[float64] `json:"win_low"` // the interval of a sampled WinRandom
	WinHigh      Opt[float64] `json:"win_high"`
	MetricsExact Opt[bool]    `json:"metrics_exact"`
	FatalMove    Opt[string]  `json:"fatal_move"`   // the pours that lead up to the likeliest fatal one, then that one
	FatalChance  Opt[float64] `json:"fatal_chance"` // the chance that the random player loses by it
	Endless      Opt[bool]    `json:"endless"`      // whether a lost game can go on for ever
	Detour       Opt[int64]   `json:"detour"`
	StagedLength Opt[int64]   `json:"staged_length"`
	ThreeStars   Opt[int64]   `json:"three_stars"` // the most moves that earn three stars
	TwoStars     Opt[int64]   `json:"two_stars"`
	MoveLimit    Opt[int64]   `json:"move_limit"` // the most moves that earn one

	WinCareful        Opt[float64] `json:"win_careful"` // the chance of a player who avoids the pours that are seen to lose
	CarefulDifficulty Opt[float64] `json:"careful_difficulty"`
	WinSpare          Opt[float64] `json:"win_spare"` // the random player's chance once the spare tubes are bought

	Width Opt[float64] `json:"width" since:"3"` // the unfinished states on any shortest solution, divided by the length
}

// Round keeps 12 significant digits of a figure that is to be stored. The rest are errors of floating point, which would
// store a sure win as 0.9999999999999999.
func Round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return rounded
}

// RoundBits is Round for a logarithm, whose error does not shrink as it nears 0: that same win has 1.6e-16 bits.
func RoundBits(x float64) float64 { return math.Round(x*1e11) / 1e11 }

// Round rounds every figure of the metrics.
func (m *Metrics) Round() {
	m.Difficulty.V, m.CarefulDifficulty.V = RoundBits(m.Difficulty.V), RoundBits(m.CarefulDifficulty.V)
	fields := reflect.ValueOf(m).Elem()
	for i := range fields.NumField() {
		if figure, ok := fields.Field(i).Addr().Interface().(*Opt[float64]); ok && figure.OK {
			figure.V = Round(figure.V)
		}
	}
}

// A Deal is a row of the deals table.
type Deal struct {
	Job   string      `json:"job"`
	Seq   int64       `json:"seq"`
	Deck  string      `json:"deck"`
	Hands []string    `json:"hands"`
	Kitty Opt[string] `json:"kitty"`
}
