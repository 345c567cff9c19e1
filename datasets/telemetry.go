package datasets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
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

	Columns []string // each is ROLE=NAME, and says which of the file's columns has a role or a feature
	Order   string   // OldestFirst or NewestFirst, for rows that no column orders
	Dates   string   // DayFirst or MonthFirst, for dates that do not show it

	// Identify, if set, gives a level's name for what the file calls it, so that several spellings can mean one level.
	// It returns the spelling itself if it does not know the level.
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
	Line           int   // of its first row; in Parquet, the row's number
	Attempts, Wins int64 // only first attempts, where there are player ids
	Features       map[string]float64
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
	columns, err := newTelemetryColumns(options)
	if err != nil {
		return nil, err
	}
	t := &telemetryReader{options: options, columns: columns, bySpelling: map[string]int32{}, byName: map[string]int32{}}
	t.log = attemptLog{columns: columns, order: options.Order, clock: clock{dates: options.Dates, declared: options.Dates != ""}}
	file, err := records.Open(r, name, records.Options(options.FileOptions), &t.notes)
	if err != nil {
		return nil, err
	}
	var count int64
	for row, err := range t.rows(file) {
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
	if err := t.finish(); err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	t.Read = t.notes.Summary(phrase.Count(count, "row") + " of " + phrase.Count(len(t.Levels), "level"))
	return &t.Telemetry, nil
}

type telemetryReader struct {
	Telemetry
	options TelemetryOptions
	notes   records.Notes
	columns *telemetryColumns
	log     attemptLog // where there are player ids
	retries retryCount // where there are none

	bySpelling, byName map[string]int32
	features           [][]string // by level, as they were written
}

// rows returns the rows under the first line that names the columns. If no line does, it lists the columns of the widest.
func (t *telemetryReader) rows(file *records.File) iter.Seq2[*records.Row, error] {
	var widest []string
	headed := false
	rows := file.Rows(func(names []string) bool {
		if len(names) > len(widest) {
			widest = names
		}
		trial := *t.columns
		headed = trial.find(names) == nil && trial.lacking() == nil
		return headed
	}, telemetryShapes)
	if headed || widest == nil {
		return rows
	}
	err := cmp.Or(t.columns.find(widest), t.columns.lacking())
	return func(yield func(*records.Row, error) bool) {
		yield(nil, file.Errorf(0, "%w%s", err, file.OtherSheets()))
	}
}

func (t *telemetryReader) finish() (err error) {
	c := t.columns
	switch lacking := c.lacking(); {
	case lacking != nil && c.names != nil: // JSON Lines have no header to refuse
		return lacking
	case len(t.Levels) == 0:
		return inputerr.Inputf("no row can be read%s; give the columns %s", t.firstReason(), telemetryShapes)
	}
	for _, name := range c.unread() {
		t.notes.LeaveOut(name)
	}
	if !c.byPlayer() {
		return t.retries.check(c)
	}
	t.FirstAttempts, err = t.log.finish(&t.notes)
	for _, attempt := range t.FirstAttempts {
		t.Levels[attempt.Level].Attempts++
		if attempt.Won {
			t.Levels[attempt.Level].Wins++
		}
	}
	return err
}

func (t *telemetryReader) add(row *records.Row) error {
	if row.Err != nil {
		t.leaveOut(row, "it cannot be split into its columns")
		return nil //nolint:nilerr // the row is counted and named, and reading goes on
	}
	c := t.columns
	if len(row.Names) != len(c.names) { // JSON Lines add names as they go
		before := *c
		if err := c.find(row.Names); err != nil {
			return err
		}
		switch {
		case t.Levels == nil:
			c.suspect(row)
		case c.player != before.player || c.attempt != before.attempt:
			return inputerr.Inputf("this row names a player or numbers an attempt, and those before it do not; give every row the same fields")
		default:
			c.time = before.time
		}
	}
	spelling := c.level.of(row)
	if spelling == "" {
		t.leaveOut(row, "it names no level")
		return nil
	}
	if c.totals() && totalRow.MatchString(spelling) && t.identify(spelling) == spelling {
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
	if c.byPlayer() {
		return cmp.Or(t.log.add(row, level, wins > 0), t.addFeatures(row, level))
	}
	t.Levels[level].Attempts += attempts
	t.Levels[level].Wins += wins
	if !c.totals() {
		t.retries.add(c.maybeAttempt.of(row), wins > 0)
	}
	return t.addFeatures(row, level)
}

func (t *telemetryReader) identify(spelling string) string {
	if t.options.Identify == nil {
		return spelling
	}
	return t.options.Identify(spelling)
}

func (t *telemetryReader) level(spelling string, row *records.Row) (int32, error) {
	if level, known := t.bySpelling[spelling]; known {
		return level, nil
	}
	if len(t.bySpelling) == maxPlayedLevels {
		return 0, inputerr.Inputf("the file names more than the limit of %s; check that its level column holds levels", phrase.Count(maxPlayedLevels, "level"))
	}
	spelling = strings.Clone(spelling)
	name := t.identify(spelling)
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
