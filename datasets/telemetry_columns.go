package datasets

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const telemetryShapes = "level, attempts and wins, or player, level and won"

// telemetryRoles lists what a column can mean. Each role has its own name first, and then the others that need no flag.
var telemetryRoles = [][]string{
	{"level", "level_id", "level_name"}, {"attempts", "plays"}, {"wins"}, {"player", "player_id", "user", "user_id"},
	{"won", "win"}, {"attempt", "attempt_number"}, {"time", "timestamp"},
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

	// These are not read. They are looked at only to refuse a file that might be misread, and to suggest a flag.
	maybeTime, maybeAttempt column

	roles    [][]string        // telemetryRoles, and then the features
	declared map[string]string // by role, the names that --column gives
	names    []string          // of the file's columns
}

func newTelemetryColumns(options TelemetryOptions) (*telemetryColumns, error) {
	c := &telemetryColumns{roles: slices.Clone(telemetryRoles), declared: map[string]string{}}
	for _, feature := range options.Features {
		c.roles = append(c.roles, []string{feature})
	}
	var roles []string
	for _, spellings := range c.roles {
		roles = append(roles, spellings[0])
	}
	for _, declaration := range options.Columns {
		role, name, _ := strings.Cut(declaration, "=")
		role, name = strings.TrimSpace(role), strings.TrimSpace(name)
		switch {
		case name == "" || !slices.Contains(roles, role):
			return nil, inputerr.Inputf("--column %s must be ROLE=NAME, as in attempts=num_attempts; the roles are %s", phrase.Quote(declaration), phrase.List(roles))
		case c.declared[role] != "":
			return nil, inputerr.Inputf("--column names two columns for %s; give one", role)
		}
		c.declared[role] = name
	}
	return c, nil
}

// find gives each role its column among a file's.
func (c *telemetryColumns) find(names []string) error {
	c.names = slices.Clone(names)
	found := make([]column, len(c.roles))
	for role := range c.roles {
		for _, spelling := range c.spellings(role) {
			is := func(name string) bool { return records.SameName(name, spelling) }
			at := slices.IndexFunc(names, is)
			if at < 0 {
				continue
			}
			if slices.ContainsFunc(names[at+1:], is) {
				return inputerr.Inputf("two columns are named %s; rename one", phrase.Quote(spelling))
			}
			// A time stamp is surely a moment, where a time may be how long the attempt took.
			if found[role] == 0 || spelling == "timestamp" {
				found[role] = column(at + 1)
			}
		}
	}
	c.level, c.attempts, c.wins, c.player, c.won, c.attempt, c.time = found[0], found[1], found[2], found[3], found[4], found[5], found[6]
	c.features = found[len(telemetryRoles):]
	if c.won.found() && c.attempts.found() {
		lastAttempt := "wins=" + c.name(c.won)
		if c.player.found() {
			lastAttempt = "attempt=" + c.name(c.attempts)
		}
		return inputerr.Inputf("the file has both %s and %s, so a row may be one attempt or several; "+
			"pass --column %s if it is all of a player's attempts at a level, or --ignore %s if each attempt has its row",
			phrase.Quote(c.name(c.won)), phrase.Quote(c.name(c.attempts)), phrase.Argument(lastAttempt), phrase.Argument(c.name(c.attempts)))
	}
	return nil
}

// spellings returns the names that a role's column may have. A column that --column gives one role has no other.
func (c *telemetryColumns) spellings(role int) []string {
	if name := c.declared[c.roles[role][0]]; name != "" {
		return []string{name}
	}
	return slices.DeleteFunc(slices.Clone(c.roles[role]), func(spelling string) bool {
		for _, name := range c.declared {
			if records.SameName(name, spelling) {
				return true
			}
		}
		return false
	})
}

func (c *telemetryColumns) name(of column) string { return c.names[of-1] }
func (c *telemetryColumns) totals() bool          { return c.attempts.found() && c.wins.found() }
func (c *telemetryColumns) byPlayer() bool        { return c.player.found() && !c.totals() }

// lacking returns an error that lists the file's columns, unless all that are needed were found.
func (c *telemetryColumns) lacking() error {
	const mostListed = 60
	var quoted []string
	for _, name := range c.names[:min(mostListed, len(c.names))] {
		quoted = append(quoted, phrase.Quote(name))
	}
	for _, spellings := range c.roles {
		name := c.declared[spellings[0]]
		if name != "" && !slices.ContainsFunc(c.names, func(has string) bool { return records.SameName(has, name) }) {
			return inputerr.Inputf("--column names %s, and the file's columns are %s", phrase.Quote(name), phrase.List(quoted))
		}
	}
	var flags []string
	if !c.level.found() {
		flags = append(flags, "--column level=NAME")
	}
	switch {
	case c.won.found(), c.totals():
	case c.attempts.found():
		flags = append(flags, "--column wins=NAME")
	case c.wins.found():
		flags = append(flags, "--column attempts=NAME")
	default:
		flags = append(flags, "--column attempts=NAME --column wins=NAME for totals, or --column won=NAME for a row for each attempt")
	}
	if flags == nil {
		return nil
	}
	return inputerr.Inputf("telemetry needs the columns %s, and the file has %s; say which is which with %s",
		telemetryShapes, phrase.List(quoted), strings.Join(flags, " "))
}

// unread returns the names of the columns that are left out.
func (c *telemetryColumns) unread() (names []string) {
	used := append([]column{c.level, c.won}, c.features...)
	if c.totals() {
		used = append(used, c.attempts, c.wins)
	} else if c.byPlayer() {
		used = append(used, c.player, cmp.Or(c.attempt, c.time))
	}
	for i, name := range c.names {
		if !slices.Contains(used, column(i+1)) {
			names = append(names, name)
		}
	}
	return names
}

var countsTries = regexp.MustCompile(`(?i)attempt|tries|retry|(^|[^a-z])try`)

// suspect notes the columns that may order or count the attempts, by their names and the first row. A column named time
// that is too small for Unix time is among them, since it may be how long the attempt took, or a workbook's date.
func (c *telemetryColumns) suspect(first *records.Row) {
	const leastUnixTime = 1e8
	c.maybeAttempt = cmp.Or(c.attempt, column(1+slices.IndexFunc(c.names, func(name string) bool {
		return countsTries.MatchString(name) && slices.Contains(c.unread(), name)
	})))
	c.maybeTime = cmp.Or(column(1+slices.IndexFunc(first.Cells, isDate)), c.time)
	x, err := strconv.ParseFloat(strings.Replace(c.time.of(first), ",", ".", 1), 64)
	if err == nil && x < leastUnixTime && c.declared["time"] == "" && records.SameName(c.name(c.time), "time") {
		c.time = 0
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
	if wins < 0 { // a row that totals one player's attempts may say just whether they won
		if won, ok := records.YesOrNo(c.wins.of(row)); won {
			wins = 1
		} else if ok {
			wins = 0
		}
	}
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
