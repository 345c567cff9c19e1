package datasets

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// TelemetryOptions say what to take from a file of telemetry.
type TelemetryOptions struct {
	FileOptions

	// Features name the numeric columns to keep for each level, as far as the file has them.
	Features []string

	// Identify, if set, gives a level's name for what the file calls it, so that several spellings can mean one level.
	// It is called once for each spelling.
	Identify func(spelling string) string
}

// Telemetry is what a game's players did, summed by level.
type Telemetry struct {
	Levels []PlayedLevel // in the order of their first rows

	// FirstAttempts has each player's first attempt at each level, player by player. It is nil without player ids.
	FirstAttempts []FirstAttempt

	Impossible []ImpossibleRows
	Read       string // in one line: what was read, what was assumed and what was left out
}

// A PlayedLevel is one level of a file of telemetry.
type PlayedLevel struct {
	Name           string
	Line           int // of its first row; in Parquet, the row's number
	Attempts, Wins int64
	Features       map[string]float64
}

// A FirstAttempt is the first time that a player tried a level.
type FirstAttempt struct {
	Player uint64 // a hash of the id
	Level  int32  // its place in Levels
	Won    bool

	// The player's later attempts at the level, counted as far as the types go.
	LaterWins   uint8
	LaterLosses uint16

	when float64
}

// ImpossibleRows counts the rows that were left out for one reason.
type ImpossibleRows struct {
	Reason string `json:"reason"`
	Count  int64  `json:"count"`
	Lines  []int  `json:"lines"` // of the first few
}

const (
	maxPlayedLevels = 1_000_000
	linesNamed      = 10
)

// ReadTelemetry streams a file of CSV, TSV or JSON Lines, a workbook or Parquet. It has the columns level,
// attempts and wins, or a row for each attempt with level, won and, best of all, player. The name is for messages.
//
// Memory grows with the levels and, where there are player ids, by 24 bytes for each pair of a player and a level.
func ReadTelemetry(ctx context.Context, r io.Reader, name string, options TelemetryOptions) (*Telemetry, error) {
	t := &telemetryReader{options: options, bySpelling: map[string]int32{}, byName: map[string]int32{}}
	rows, err := telemetryRows(r, name, records.Options(options.FileOptions), &t.notes)
	if err != nil {
		return nil, err
	}
	var count int64
	for row, err := range rows {
		if count++; err == nil && count%4096 == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		if err := t.add(row); err != nil {
			return nil, inputerr.At(name, row.Line, err)
		}
	}
	if len(t.Levels) == 0 {
		return nil, inputerr.At(name, 0, inputerr.Inputf("no row can be read%s; give the columns %s", t.firstReason(), telemetryShapes))
	}
	t.keepFirstAttempts()
	t.columns.note(&t.notes)
	t.Read = t.notes.Summary(phrase.Count(count, "row") + " of " + phrase.Count(len(t.Levels), "level"))
	return &t.Telemetry, nil
}

type telemetryReader struct {
	Telemetry
	options TelemetryOptions
	notes   records.Notes
	columns telemetryColumns

	bySpelling, byName map[string]int32
	features           [][]string // by level, as they were written
	compacted          int        // the first attempts that were left when they were last sorted
}

func (t *telemetryReader) add(row *records.Row) error {
	if row.Err != nil {
		t.leaveOut(row, "it cannot be split into its columns")
		return nil //nolint:nilerr // the row is counted and named, and reading goes on
	}
	c := &t.columns
	if len(row.Names) != len(c.names) { // JSON Lines add names as they go
		if err := c.find(row.Names, t.options.Features); err != nil {
			return err
		}
		c.settleTime(row)
	}
	spelling := c.level.of(row)
	if spelling == "" {
		t.leaveOut(row, "it names no level")
		return nil
	}
	if c.totals() && totalRow.MatchString(spelling) {
		t.leaveOut(row, "it is the total of other rows")
		return nil
	}
	attempts, wins, impossible, err := c.outcome(row)
	if err != nil {
		return err
	}
	if impossible != "" {
		// A row with no attempts still tells of a level that is yet to be played.
		if t.leaveOut(row, impossible); impossible != noAttempts {
			return nil
		}
	}
	level, err := t.level(spelling, row)
	if err != nil {
		return err
	}
	t.Levels[level].Attempts += attempts
	t.Levels[level].Wins += wins
	if c.byPlayer() {
		err = t.addAttempt(row, level, wins > 0)
	}
	return cmp.Or(err, t.addFeatures(row, level))
}

func (t *telemetryReader) level(spelling string, row *records.Row) (int32, error) {
	if level, known := t.bySpelling[spelling]; known {
		return level, nil
	}
	if len(t.bySpelling) == maxPlayedLevels {
		return 0, inputerr.Inputf("the file names more than the limit of %s; check that its level column holds levels", phrase.Count(maxPlayedLevels, "level"))
	}
	spelling = strings.Clone(spelling)
	name := spelling
	if t.options.Identify != nil {
		name = t.options.Identify(spelling)
	}
	level, known := t.byName[name]
	if !known {
		level = int32(len(t.Levels))
		t.Levels = append(t.Levels, PlayedLevel{Name: name, Line: row.Line})
		t.features = append(t.features, make([]string, len(t.options.Features)))
	}
	t.bySpelling[spelling], t.byName[name] = level, level
	return level, nil
}

func (t *telemetryReader) addFeatures(row *records.Row, at int32) error {
	level := &t.Levels[at]
	for i, name := range t.options.Features {
		text := t.columns.features[i].of(row)
		if text == t.features[at][i] || isMissing(text) {
			continue
		}
		value, err := parseFeature(name, text)
		if err != nil {
			return err
		}
		if old, given := level.Features[name]; given && old != value {
			return inputerr.Inputf("%s is %s here, and %s in an earlier row of the same level; a feature has one value for each level, so correct it or pass --ignore %[1]s",
				name, phrase.Quote(text), phrase.Quote(t.features[at][i]))
		}
		if level.Features == nil {
			level.Features = map[string]float64{}
		}
		level.Features[name], t.features[at][i] = value, strings.Clone(text)
	}
	return nil
}

func (t *telemetryReader) addAttempt(row *records.Row, level int32, won bool) error {
	when, err := t.columns.when(row)
	player := fnv.New64a()
	_, _ = io.WriteString(player, t.columns.player.of(row))
	t.FirstAttempts = append(t.FirstAttempts, FirstAttempt{Player: player.Sum64(), Level: level, Won: won, when: when})
	if len(t.FirstAttempts) > 3*t.compacted+1<<20 {
		t.keepFirstAttempts()
	}
	return err
}

// keepFirstAttempts folds the retries into the first attempts. Of two attempts at one time the loss came first, since a win ends the tries.
func (t *telemetryReader) keepFirstAttempts() {
	slices.SortFunc(t.FirstAttempts, func(a, b FirstAttempt) int {
		switch {
		case a.Player != b.Player:
			return cmp.Compare(a.Player, b.Player)
		case a.Level != b.Level || a.when != b.when:
			return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.when, b.when))
		case a.Won == b.Won:
			return 0
		case a.Won:
			return 1
		}
		return -1
	})
	kept := t.FirstAttempts[:0]
	for _, attempt := range t.FirstAttempts {
		if last := len(kept) - 1; last >= 0 && kept[last].Player == attempt.Player && kept[last].Level == attempt.Level {
			kept[last].addLater(attempt)
		} else {
			kept = append(kept, attempt)
		}
	}
	t.FirstAttempts, t.compacted = kept, len(kept)
}

func (f *FirstAttempt) addLater(later FirstAttempt) {
	wins, losses := int(f.LaterWins)+int(later.LaterWins), int(f.LaterLosses)+int(later.LaterLosses)
	if later.Won {
		wins++
	} else {
		losses++
	}
	f.LaterWins, f.LaterLosses = uint8(min(wins, math.MaxUint8)), uint16(min(losses, math.MaxUint16))
}

func (t *telemetryReader) leaveOut(row *records.Row, reason string) {
	at := slices.IndexFunc(t.Impossible, func(rows ImpossibleRows) bool { return rows.Reason == reason })
	if at < 0 {
		at, t.Impossible = len(t.Impossible), append(t.Impossible, ImpossibleRows{Reason: reason})
	}
	rows := &t.Impossible[at]
	if rows.Count++; rows.Count <= linesNamed {
		rows.Lines = append(rows.Lines, row.Line)
	}
}

func (t *telemetryReader) firstReason() string {
	if len(t.Impossible) == 0 {
		return ""
	}
	return fmt.Sprintf(" (line %d: %s)", t.Impossible[0].Lines[0], t.Impossible[0].Reason)
}
