// Package plan defines plan.json: a recipe with every default filled in, which alone decides what a run's tables hold.
package plan

import (
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Format is the number of the stored format that this build writes, and the newest that it reads.
const Format = 3

// A Plan is the whole of a run's input.
type Plan struct {
	Format      int        `json:"format"`
	Version     string     `json:"version"`           // of puzzlemill
	Program     string     `json:"program,omitempty"` // the path and version of a program that embeds it
	TableFormat string     `json:"table_format"`      // "parquet" or "arrow"
	Seed        string     `json:"seed"`
	Excluded    *Exclusion `json:"excluded"`
	Jobs        []Job      `json:"jobs"`

	// SeedDrawn says that SetSeed has just drawn the seed, so a run that resumes may take its folder's seed instead.
	SeedDrawn bool `json:"-"`
}

// An Exclusion identifies the set of ids that a run may not keep.
type Exclusion struct {
	Count  int    `json:"count"`
	SHA256 string `json:"sha256"`
}

// A Job holds one job's keys. Those that its puzzle does not have are zero.
type Job struct {
	Name     string `json:"name"`
	Puzzle   string `json:"puzzle"`
	Count    int64  `json:"count"`
	PartRows int64  `json:"part_rows"`

	// Sweep is set when the job is one combination of a sweep.
	Sweep *Sweep `json:"sweep,omitempty"`

	// Source is set when the levels or deals come from a user's file, not from the seed.
	Source *Source `json:"source,omitempty"`

	Method            string `json:"method,omitempty"`
	Steps             *Range `json:"steps,omitempty"`
	Backtrack         bool   `json:"backtrack,omitempty"`
	Length            *Range `json:"length,omitempty"`
	Difficulty        *Band  `json:"difficulty,omitempty"`
	CarefulDifficulty *Band  `json:"careful_difficulty,omitempty"`
	AllowUnsolvable   bool   `json:"allow_unsolvable,omitempty"`
	MaxDraws          int    `json:"max_draws,omitempty"`

	Solver    string `json:"solver,omitempty"`
	Tables    string `json:"tables,omitempty"`
	MaxDepth  int    `json:"max_depth,omitempty"`
	MaxStates int64  `json:"max_states,omitempty"`
	MaxNodes  int64  `json:"max_nodes,omitempty"`
	Timeout   string `json:"timeout,omitempty"` // as time.ParseDuration reads it
	Metrics   bool   `json:"metrics,omitempty"`
	Model     string `json:"difficulty_model,omitempty"`

	Slide

	Water
	Colors int   `json:"colors,omitempty"`
	Empty  []int `json:"empty,omitempty"` // the capacity of each empty tube

	EmptyMarks []string `json:"empty_marks,omitempty"` // of each empty tube, in the notation; nil if none has any
	Marks      []string `json:"marks,omitempty"`       // of the first filled tubes, such as "lock=1:in"
	Fills      []int    `json:"fills,omitempty"`
	Spread     int      `json:"spread,omitempty"`
	Hidden     float64  `json:"hidden,omitempty"`
	NoGuess    bool     `json:"no_guess,omitempty"`
	Blind      bool     `json:"blind,omitempty"`

	Cards

	// Custom holds the keys of a program's own puzzle, but for those at their defaults.
	Custom row.JSON `json:"custom,omitempty"`
}

// Slide holds the rules of a sliding puzzle.
type Slide = slide.Spec

// Water holds the rules of water sort.
type Water = water.Spec

// Cards holds the keys of a cards job.
type Cards struct {
	Deck    int      `json:"deck,omitempty"`
	Decks   int      `json:"decks,omitempty"`
	Players int      `json:"players,omitempty"`
	Kitty   int      `json:"kitty,omitempty"`
	Hand    int      `json:"hand,omitempty"`
	Shuffle string   `json:"shuffle,omitempty"`
	Tests   []string `json:"tests,omitempty"`
	Alpha   float64  `json:"alpha,omitempty"`
	Expect  string   `json:"expect,omitempty"`
	Keep    int64    `json:"keep,omitempty"`

	CardList string `json:"cards,omitempty"` // as cards.Spec's Cards
	Groups   string `json:"groups,omitempty"`
	Look     int    `json:"look,omitempty"`

	WithReplacement bool `json:"with_replacement,omitempty"`
}

// Table returns the keys that are rules.
func (c *Cards) Table() cards.Spec {
	return cards.Spec{
		Deck: c.Deck, Decks: c.Decks, Players: c.Players, Kitty: c.Kitty, Hand: c.Hand,
		Cards: c.CardList, Groups: c.Groups, WithReplacement: c.WithReplacement,
	}
}

// SetTable sets the keys that are rules.
func (c *Cards) SetTable(s cards.Spec) {
	c.Deck, c.Decks, c.Players, c.Kitty, c.Hand = s.Deck, s.Decks, s.Players, s.Kitty, s.Hand
	c.CardList, c.Groups, c.WithReplacement = s.Cards, s.Groups, s.WithReplacement
}

// A Sweep says which combination of swept keys a job is.
type Sweep struct {
	Name   string   `json:"name"` // of the job as the recipe has it
	Keys   []string `json:"keys"`
	Values []string `json:"values"` // of each key, in this job
}

// A Source identifies a user's file.
type Source struct {
	File   string `json:"file"` // the name without its folder
	SHA256 string `json:"sha256"`

	TopFirst bool `json:"top_first,omitempty"` // its tubes were read from the top down

	// Flags holds the other flags that said how to read it, such as --skip-lines, as they would be typed.
	Flags string `json:"flags,omitempty"`
	// Read says in one line what was read, what was assumed and what was left out.
	Read string `json:"read,omitempty"`
	// Groups names the hands of a log's stored deals, in their order, and then any kitty.
	Groups []string `json:"groups,omitempty"`
	// Par names, in quotes, the field or column that was taken as the levels' par.
	Par string `json:"par,omitempty"`
}

// Dealt reports whether the job makes card deals; all others make levels.
func (j *Job) Dealt() bool { return j.Puzzle == "cards" }

// Parts returns the number of parts that the job's rows fill.
func (j *Job) Parts() int64 { return (j.Count + j.PartRows - 1) / j.PartRows }

// Job returns the job of that name, whatever the case, or nil.
func (p *Plan) Job(name string) *Job {
	for i := range p.Jobs {
		if strings.EqualFold(p.Jobs[i].Name, name) {
			return &p.Jobs[i]
		}
	}
	return nil
}
