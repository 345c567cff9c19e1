package row

import "reflect"

// Tables holds a run's single tables: all but levels and deals, which come in parts. Their size does not grow with
// a job's count, findings aside. A field's JSON name is its file's name, and its since tag the first format that has it.
type Tables struct {
	Totals       []Total      `json:"totals"`
	Lengths      []Length     `json:"lengths"`
	Draws        []Draw       `json:"draws"`
	Steps        []Step       `json:"steps"`
	Effort       []Effort     `json:"effort"`
	Difficulties []Difficulty `json:"difficulties"`
	Samples      []Sample     `json:"samples"`
	Positions    []Position   `json:"positions"`
	Fairness     []Test       `json:"fairness"`
	Orders       []Order      `json:"orders"`
	Findings     []Finding    `json:"findings"`
	Ratings      []Rating     `json:"ratings" since:"2"`
	Sets         []SetCount   `json:"sets" since:"2"`
	Subsets      []Subset     `json:"subsets" since:"2"`
}

// A Total sums up one job.
type Total struct {
	Job      string     `json:"job"`
	Count    int64      `json:"count"`    // levels stored, or deals tested
	Distinct Opt[int64] `json:"distinct"` // different ids; null for cards
	GivenUp  int64      `json:"given_up"` // rows that have no level

	// Obstacle says why rows were given up without using all their draws, if any were.
	Obstacle Opt[string] `json:"obstacle"`
}

// A Length counts a job's levels of one status and shortest length.
type Length struct {
	Job    string     `json:"job"`
	Status string     `json:"status"`
	Length Opt[int64] `json:"length"` // null unless optimal
	Count  int64      `json:"count"`
}

// The outcomes of a draw, in the order in which they are tested, and Unsolvable.
const (
	Excluded      = "excluded"
	AlreadySolved = "already_solved"
	Unproved      = "unproved" // a band needs a proved length, or a difficulty
	TooShort      = "too_short"
	TooLong       = "too_long"
	TooEasy       = "too_easy"
	TooHard       = "too_hard"
	Kept          = "kept"

	// TooLongOrUnsolvable is the outcome when the top of the length band ended the search, and no theorem tells which.
	TooLongOrUnsolvable = "too_long_or_unsolvable"
)

// A Draw counts a job's draws with one outcome.
type Draw struct {
	Job     string `json:"job"`
	Outcome string `json:"outcome"`
	Count   int64  `json:"count"`
}

// A Step counts a walk job's levels by the steps walked and the shortest length.
type Step struct {
	Job    string     `json:"job"`
	Steps  int64      `json:"steps"`
	Length Opt[int64] `json:"length"` // null unless optimal
	Count  int64      `json:"count"`
}

// An Effort counts the levels whose search expanded from Nodes (0 or a power of two) up to twice as many states.
type Effort struct {
	Job   string `json:"job"`
	Nodes int64  `json:"nodes"`
	Count int64  `json:"count"`
}

// DifficultyBin is the width of a bin of the difficulties table, in bits.
const DifficultyBin = 0.125

// A Difficulty counts the levels of one length whose difficulty is in the bin that starts at Difficulty.
type Difficulty struct {
	Job        string       `json:"job"`
	Length     Opt[int64]   `json:"length"`
	Difficulty float64      `json:"difficulty"`
	Count      int64        `json:"count"`
	Min        Opt[float64] `json:"min"` // of those levels' own difficulties; null in a run of format 1
	Mean       Opt[float64] `json:"mean"`
	Max        Opt[float64] `json:"max"`
}

// The metrics of the ratings table, which are columns of a level.
const (
	CarefulDifficulty = "careful_difficulty"
	WinCareful        = "win_careful"
	WinSpare          = "win_spare"
	WinBlind          = "win_blind"
	NoGuess           = "no_guess" // as 1 or 0, so that its mean is a share
)

// A Rating sums up one metric over the levels of a job that have it.
type Rating struct {
	Job       string  `json:"job"`
	Metric    string  `json:"metric"`
	Count     int64   `json:"count"`
	Min       float64 `json:"min"`
	Mean      float64 `json:"mean"`
	Max       float64 `json:"max"`
	WinRandom float64 `json:"win_random"` // its mean over the same levels
}

// The picks of the samples table, and Unsolvable and Unknown. A job has up to three distinct levels of each.
const (
	Easiest = "easiest"
	Typical = "typical"
	Hardest = "hardest"
)

// A Sample is a level worth showing, ranked by difficulty where the job has it, and then by length. A level that is
// solved before the first move is none.
type Sample struct {
	Pick string `json:"pick"`
	Level
}

// A Position counts how often a tile, colour or card lay in a place. Places count from 1: a board's cells, a deck
// from the top, or the units of tube 1 from the bottom, then those of tube 2, and so on up to each tube's capacity.
type Position struct {
	Job      string       `json:"job"`
	Piece    string       `json:"piece"`
	Position int64        `json:"position"`
	Count    int64        `json:"count"`
	Expected Opt[float64] `json:"expected"`
}

// The verdicts of a test (Pass, Fail, Skipped) and of a job (Pass, Fail, Inconclusive). The row that counts a log's
// unread lines may be Inconclusive too.
const (
	Pass         = "pass"
	Fail         = "fail"
	Skipped      = "skipped"
	Inconclusive = "inconclusive"
)

// A Test is a row of the fairness table.
type Test struct {
	Job       string       `json:"job"`
	Test      string       `json:"test"`
	Count     int64        `json:"count"`
	Statistic Opt[float64] `json:"statistic"`
	PValue    Opt[float64] `json:"p_value"`
	Verdict   string       `json:"verdict"`
	Margin    Opt[float64] `json:"margin"` // the relative bias that a pass rules out: 0.034 is ±3.4%
	Reason    Opt[string]  `json:"reason"`
}

// An Order counts one whole order of a small deck.
type Order struct {
	Job         string `json:"job"`
	Permutation string `json:"permutation"`
	Count       int64  `json:"count"`
}

// A SetCount counts the deals with so many sets, or bombs: ranks of which one group holds every copy.
type SetCount struct {
	Job      string  `json:"job"`
	Sets     int64   `json:"sets"`
	Count    int64   `json:"count"`
	Expected float64 `json:"expected"` // by the exact law of a fair deal
}

// A Subset is the verdict on some of a log's deals: those with one value of a column, or one stretch of the file.
type Subset struct {
	Job     string       `json:"job"`
	By      string       `json:"by"` // the column's name, or "window"
	Value   string       `json:"value"`
	Count   int64        `json:"count"`
	PValue  Opt[float64] `json:"p_value"` // corrected for the number of tests, but not for that of the subsets
	Verdict string       `json:"verdict"`
	Reason  string       `json:"reason"`
}

// The findings of an audit, and Invalid, Unsolvable, AlreadySolved and Unproved.
const (
	Duplicate    = "duplicate"
	WrongPar     = "wrong_par"
	WrongLimit   = "wrong_limit"
	NearCopy     = "near_copy"
	CannotBeLost = "cannot_be_lost"
	NeedsLuck    = "needs_luck"
	Spike        = "spike"
	Dip          = "dip"
)

// A Finding is what an audit has to say of one level.
type Finding struct {
	Job     string      `json:"job"`
	Seq     int64       `json:"seq"`
	Finding string      `json:"finding"`
	Detail  string      `json:"detail"`
	Name    Opt[string] `json:"name"`
	Line    Opt[int64]  `json:"line"`
	ID      Opt[string] `json:"id"` // the level's
}

// Serious reports whether the finding fails the audit; the others are advice.
func (f Finding) Serious() bool {
	switch f.Finding {
	case Invalid, Unsolvable, AlreadySolved, Duplicate, WrongPar, WrongLimit:
		return true
	}
	return false
}

// Of returns the rows of one job.
func (t *Tables) Of(job string) *Tables {
	var of Tables
	from, to := reflect.ValueOf(t).Elem(), reflect.ValueOf(&of).Elem()
	for i := range from.NumField() {
		rows := from.Field(i)
		name, _ := rows.Type().Elem().FieldByName("Job")
		// A job's rows stand together, and there can be a million, so each run of them is copied at once.
		for start, end := 0, 0; end < rows.Len(); start = end {
			for end < rows.Len() && rows.Index(end).FieldByIndex(name.Index).String() == job {
				end++
			}
			if end == start {
				end++
				continue
			}
			to.Field(i).Set(reflect.AppendSlice(to.Field(i), rows.Slice(start, end)))
		}
	}
	return &of
}

// Dropped counts the rows of a log of deals that were not tested.
type Dropped struct {
	Unreadable  int64 `json:"unreadable"`
	LoggedTwice int64 `json:"logged_twice"`
	SameBoard   int64 `json:"same_board"` // bridge boards that were played again at another table
}
