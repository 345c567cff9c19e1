package datasets

import (
	"cmp"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const telemetryShapes = "level, attempts and wins, or player, level and won"

func telemetryRows(r io.Reader, name string, options records.Options, notes *records.Notes) (iter.Seq2[*records.Row, error], error) {
	file, err := records.Open(r, name, options, notes)
	if err != nil {
		return nil, err
	}
	return file.Rows(func(names []string) bool {
		var c telemetryColumns
		return c.find(names, nil) != nil || c.level.found() && (c.won.found() || c.totals())
	}, telemetryShapes), nil
}

// A column is a place in a row, counted from 1, or 0 for one that the file lacks.
type column int

func (c column) found() bool { return c > 0 }

func (c column) of(row *records.Row) string {
	if c == 0 {
		return ""
	}
	return row.Cells[c-1]
}

// telemetryColumns are those of a file's columns that are read.
type telemetryColumns struct {
	level, attempts, wins, player, won column
	attempt, time                      column // either tells which attempt came first
	features                           []column

	names []string
}

func (c *telemetryColumns) find(names, features []string) (err error) {
	// Of the spellings, the first that the file has counts.
	named := func(spellings ...string) column {
		for _, spelling := range spellings {
			is := func(name string) bool { return records.SameName(name, spelling) }
			if at := slices.IndexFunc(names, is); at >= 0 {
				if slices.ContainsFunc(names[at+1:], is) {
					err = inputerr.Inputf("two columns are named %s; rename one", phrase.Quote(spelling))
				}
				return column(at + 1)
			}
		}
		return 0
	}
	*c = telemetryColumns{
		level: named("level", "level_id", "level_name"), attempts: named("attempts", "plays"), wins: named("wins"),
		player: named("player", "player_id", "user", "user_id"), won: named("won", "win"),
		attempt: named("attempt", "attempt_number"), time: named("timestamp", "time"),
		names: slices.Clone(names),
	}
	for _, feature := range features {
		c.features = append(c.features, named(feature))
	}
	if c.won.found() && c.attempts.found() {
		return inputerr.Inputf("the file has both %s and %s, so a row may be one attempt or several; leave one out with --ignore",
			phrase.Quote(names[c.won-1]), phrase.Quote(names[c.attempts-1]))
	}
	return err
}

func (c *telemetryColumns) totals() bool   { return c.attempts.found() && c.wins.found() }
func (c *telemetryColumns) byPlayer() bool { return c.player.found() && !c.totals() }

// note says which columns were left out, and what decided the order of a player's attempts.
func (c *telemetryColumns) note(notes *records.Notes) {
	used := append([]column{c.level, c.won}, c.features...)
	switch order := cmp.Or(c.attempt, c.time); {
	case c.totals():
		used = append(used, c.attempts, c.wins)
	case c.byPlayer() && order.found():
		used = append(used, c.player, order)
		notes.Assume("that " + phrase.Quote(c.names[order-1]) + " orders a player's attempts")
	case c.byPlayer():
		used = append(used, c.player)
		notes.Assume("that the rows are in the order played")
	}
	for i, name := range c.names {
		if !slices.Contains(used, column(i+1)) {
			notes.LeaveOut(name)
		}
	}
}

const noAttempts = "it has no attempts"

// outcome returns what a row adds to its level, or why it is impossible.
func (c *telemetryColumns) outcome(row *records.Row) (attempts, wins int64, impossible string, err error) {
	if !c.totals() {
		text := c.won.of(row)
		won, ok := records.YesOrNo(text)
		switch {
		case isMissing(text):
			return 0, 0, "it does not say who won", nil
		case !ok:
			return 0, 0, "", inputerr.Inputf("won is %s, which is neither yes nor no; write 1 or 0, or true or false", phrase.Quote(text))
		case c.byPlayer() && c.player.of(row) == "":
			return 0, 0, "it names no player", nil
		case won:
			return 1, 1, "", nil
		}
		return 1, 0, "", nil
	}
	attempts, attemptsErr := parseCount(c.attempts.of(row))
	wins, winsErr := parseCount(c.wins.of(row))
	switch err := cmp.Or(attemptsErr, winsErr); {
	case err != nil:
		return 0, 0, "", err
	case wins <= 0 && (attempts == 0 || isMissing(c.attempts.of(row))):
		return 0, 0, noAttempts, nil
	case attempts < 0 || wins < 0:
		return 0, 0, "its attempts or wins are not a whole number from 0", nil
	case wins > attempts:
		return 0, 0, "it has more wins than attempts", nil
	}
	return attempts, wins, "", nil
}

// timeLayouts leave no doubt which number is the day.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02 15:04:05Z07:00", time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z0700", "2006-01-02T15:04:05Z0700",
	"2006-01-02 15:04:05Z07", "2006-01-02 15:04", "2006-01-02T15:04", time.DateOnly, "2006/1/2 15:04:05", "2006/1/2 15:04", "2 Jan 2006 15:04:05",
}

// when returns a number that is less for an earlier attempt.
func (c *telemetryColumns) when(row *records.Row) (float64, error) {
	order := cmp.Or(c.attempt, c.time)
	if !order.found() {
		return float64(row.Line), nil
	}
	text := order.of(row)
	if isDate := len(text) >= len(time.DateOnly) && (text[4] == '-' || strings.Contains(text, ":")); isDate {
		for _, layout := range timeLayouts {
			if t, err := time.Parse(layout, strings.TrimSuffix(text, " UTC")); err == nil {
				return float64(t.UnixMicro()), nil
			}
		}
	} else if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) {
		return x, nil
	}
	return 0, inputerr.Inputf("%s is %s, which does not say when the attempt was made; write it as 2026-03-01 18:30:00 or as Unix time, or pass --ignore %[1]s to go by the order of the rows",
		c.names[order-1], phrase.Quote(text))
}

// settleTime leaves out a column of time whose first value is too small for a clock's: it is how long an attempt took.
func (c *telemetryColumns) settleTime(first *records.Row) {
	const leastUnixTime = 1e8
	if x, err := strconv.ParseFloat(c.time.of(first), 64); err == nil && x < leastUnixTime && records.SameName(c.names[c.time-1], "time") {
		c.time = 0
	}
}

func isMissing(text string) bool {
	return text == "" || len(text) <= 4 && slices.Contains([]string{"na", "n/a", "nan", "null", "none", "-"}, strings.ToLower(text))
}

var (
	grouped      = regexp.MustCompile(`^[1-9]\d{0,2}([, '\x{A0}\x{202F}]\d{3})+$`)
	groupedOrNot = regexp.MustCompile(`^-?[1-9]\d{0,2}([.,]\d{3})+$`)
	notDigit     = regexp.MustCompile(`\D`)
	totalRow     = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum):?$`)
)

// parseCount returns a whole number from 0, or else -1.
func parseCount(text string) (int64, error) {
	switch n, err := strconv.ParseUint(text, 10, 40); {
	case err == nil:
		return int64(n), nil
	case grouped.MatchString(text):
		return parseCount(notDigit.ReplaceAllString(text, ""))
	case groupedOrNot.MatchString(text):
		return 0, ambiguous("a count", text)
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || x != math.Trunc(x) || x < 0 || x >= 1<<40 {
		return -1, nil //nolint:nilerr // the row is counted as impossible
	}
	return int64(x), nil
}

func parseFeature(name, text string) (float64, error) {
	if strings.Contains(text, ",") && groupedOrNot.MatchString(text) {
		return 0, ambiguous(name, text)
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(math.Abs(x) < 1e100) {
		return 0, inputerr.Inputf("%s is %s, and a feature must be a number; correct it, or leave the cell empty", name, phrase.Quote(text))
	}
	return x, nil
}

func ambiguous(what, text string) error {
	return inputerr.Inputf("%s is %s, which may have decimals or thousands; save numbers with a decimal point and no separator of thousands", what, phrase.Quote(text))
}
