package datasets

import (
	"cmp"
	"hash/fnv"
	"io"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A FirstAttempt is the first time that a player tried a level.
type FirstAttempt struct {
	Player uint64 // a hash of the id
	Level  int32  // its place in Levels
	Won    bool

	// The player's later attempts at the level, counted as far as the types go.
	LaterWins   uint8
	LaterLosses uint16

	when float64 // the attempt's number, its time or its row
}

func (f FirstAttempt) retried() bool { return f.LaterWins > 0 || f.LaterLosses > 0 }

// The values of TelemetryOptions.Order.
const (
	OldestFirst = "oldest-first"
	NewestFirst = "newest-first"
)

// An attemptLog finds each player's first attempt at each level, in a file that has a row for each attempt.
type attemptLog struct {
	columns *telemetryColumns
	order   string // of the rows, if the user has declared it
	clock   clock

	attempts []FirstAttempt
	undated  []FirstAttempt // those whose dates were taken day first before the file had shown which number is the day
	rows     int
	folded   int // the attempts that were left when they were last folded
}

func (l *attemptLog) add(row *records.Row, level int32, won bool) (err error) {
	c, player := l.columns, fnv.New64a()
	_, _ = io.WriteString(player, c.player.of(row))
	l.rows++
	attempt, list := FirstAttempt{Player: player.Sum64(), Level: level, Won: won, when: float64(l.rows)}, &l.attempts
	switch {
	case c.attempt.found():
		number, err := parseCount(c.attempt.of(row))
		if number < 0 || err != nil {
			return inputerr.Inputf("%s is %s, which is not the number of an attempt; correct it", c.name(c.attempt), phrase.Quote(c.attempt.of(row)))
		}
		attempt.when = float64(number)
	case c.time.found():
		var sure bool
		if attempt.when, sure, err = l.clock.read(c.time.of(row)); err != nil {
			return inputerr.Inputf("%s is %s, %w", c.name(c.time), phrase.Quote(c.time.of(row)), err)
		} else if !sure {
			list = &l.undated
		}
	case l.order == NewestFirst:
		attempt.when = -attempt.when
	}
	*list = append(*list, attempt)
	if l.undated != nil && l.clock.dates != "" {
		l.attempts, l.undated = l.withUndated(l.clock.dates), nil
	}
	if l.undated == nil && len(l.attempts) > 3*l.folded+1<<20 {
		l.attempts = foldRetries(l.attempts)
		l.folded = len(l.attempts)
	}
	return nil
}

// withUndated returns all the attempts in a new slice, with the doubtful dates read in one way.
func (l *attemptLog) withUndated(dates string) []FirstAttempt {
	all := slices.Concat(l.undated, l.attempts)
	if dates == MonthFirst {
		for i := range l.undated {
			all[i].when = swapDayAndMonth(all[i].when)
		}
	}
	return all
}

// finish returns the first attempts, or an error if the file does not show which they are.
func (l *attemptLog) finish(notes *records.Notes) ([]FirstAttempt, error) {
	c := l.columns
	if l.undated == nil {
		l.attempts = foldRetries(l.attempts)
	} else {
		dayFirst, monthFirst := foldRetries(l.withUndated(DayFirst)), foldRetries(l.withUndated(MonthFirst))
		if !slices.EqualFunc(dayFirst, monthFirst, func(a, b FirstAttempt) bool { return a.Won == b.Won }) {
			return nil, inputerr.Inputf("no date in %s shows which number is the day, and that decides which attempts came first; pass --dates %s or --dates %s",
				c.name(c.time), DayFirst, MonthFirst)
		}
		l.attempts = dayFirst
	}
	var err error
	switch noRetries := l.count(FirstAttempt.retried) == 0; {
	case c.attempt.found():
		err = l.useNumbers(notes)
	case noRetries && c.maybeAttempt.found():
		name := c.name(c.maybeAttempt)
		err = inputerr.Inputf("no player has two rows for a level, so a row may be a first attempt or a last one; "+
			"pass --column %s if that column numbers the attempts, or --ignore %s if each row is a first attempt", phrase.Argument("attempt="+name), phrase.Argument(name))
	case noRetries:
		notes.Assume("that each row is a player's first attempt, since none has two for a level")
	case c.time.found():
		notes.Assume("that " + phrase.Quote(c.name(c.time)) + " orders a player's attempts")
	case l.order == "":
		notes.Assume("that the rows are in the order played")
		err = l.checkRowOrder()
	}
	return l.attempts, err
}

// foldRetries sorts attempts by player and level, and counts the retries into the first attempts. Of two attempts at one
// time the loss came first, since a win ends the tries.
func foldRetries(attempts []FirstAttempt) []FirstAttempt {
	slices.SortFunc(attempts, func(a, b FirstAttempt) int {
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
	kept := attempts[:0]
	for _, attempt := range attempts {
		if last := len(kept) - 1; last >= 0 && kept[last].Player == attempt.Player && kept[last].Level == attempt.Level {
			kept[last].addLater(attempt)
		} else {
			kept = append(kept, attempt)
		}
	}
	return kept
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

// checkRowOrder refuses rows in which a player wins a level and later loses it. That may be a replay, or the rows may be
// reversed or shuffled, and the file does not show which.
func (l *attemptLog) checkRowOrder() error {
	cases := l.count(func(a FirstAttempt) bool { return a.Won && a.LaterLosses > 0 })
	if cases == 0 {
		return nil
	}
	times := "NAME"
	if c := l.columns; c.maybeTime.found() {
		times = c.name(c.maybeTime)
	}
	return inputerr.Inputf("the rows may not be in the order played: in %s a player wins a level and then loses it; "+
		"pass --column %s if that column says when each attempt was made, or else --order %s or --order %s", phrase.Count(cases, "case"),
		phrase.Argument("time="+times), NewestFirst, OldestFirst)
}

func (l *attemptLog) count(matches func(FirstAttempt) bool) (n int) {
	for _, attempt := range l.attempts {
		if matches(attempt) {
			n++
		}
	}
	return n
}

// useNumbers deals with the players whose earliest row for a level is not their first attempt at it.
func (l *attemptLog) useNumbers(notes *records.Notes) error {
	name := l.columns.name(l.columns.attempt)
	zeros := l.count(func(a FirstAttempt) bool { return a.when == 0 })
	ones := l.count(func(a FirstAttempt) bool { return a.when == 1 })
	first, late := 1.0, len(l.attempts)-ones
	if zeros > 0 {
		first, late = 0, len(l.attempts)-zeros
	}
	retried, restarts := l.count(FirstAttempt.retried), l.numbersRestart()
	switch {
	case late == 0, retried > 0 && !restarts:
		notes.Assume("that " + phrase.Quote(name) + " orders a player's attempts")
	case zeros > 0 && 4*zeros < ones:
		return inputerr.Inputf("%s seems to count from 1, but it is 0 in %s; correct or remove those", name, phrase.Count(zeros, "row"))
	case retried == 0 && restarts:
		notes.Assume("that each row is a player's last attempt, and that those before it were lost")
		for i, a := range l.attempts {
			if a.when > first {
				l.attempts[i] = FirstAttempt{Player: a.Player, Level: a.Level, LaterLosses: uint16(min(a.when-first-1, math.MaxUint16))}
				l.attempts[i].addLater(a)
			}
		}
	case 10*late <= retried:
		// Any log loses a few events. They must be few among the retries, since each of these players lost at first.
		notes.LeaveOutRows("of a player at a level where the first attempt is missing (" + phrase.Count(late, "case") + ")")
		l.attempts = slices.DeleteFunc(l.attempts, func(a FirstAttempt) bool { return a.when > first })
	default:
		return inputerr.Inputf("by the column %s, a player's first attempt at a level is missing in %s of %d; "+
			"export every attempt, or only each player's last at each level, or pass --ignore %s if it does not count the attempts at a level",
			phrase.Quote(name), phrase.Count(late, "case"), len(l.attempts), phrase.Argument(name))
	}
	return nil
}

// numbersRestart reports whether attempts are numbered afresh at each level. They may instead be numbered through the
// whole game if players have several levels, and none starts two of them with the same number.
func (l *attemptLog) numbersRestart() bool {
	severalLevels, starts := false, map[float64]bool{}
	for i, a := range l.attempts {
		if i > 0 && a.Player == l.attempts[i-1].Player {
			severalLevels = true
		} else {
			clear(starts)
		}
		if starts[a.when] {
			return true
		}
		starts[a.when] = true
	}
	return !severalLevels
}

// A retryCount counts the rows and the losses at each number of an attempt, in a file that names no players.
type retryCount struct{ rows, losses [4]int64 }

func (r *retryCount) add(number string, won bool) {
	if number == "" {
		return
	}
	if n, _ := parseCount(number); n >= 0 && n < int64(len(r.rows)) {
		r.rows[n]++
		if !won {
			r.losses[n]++
		}
	}
}

// check refuses a file that has more retries than the losses that would have led to them.
func (r *retryCount) check(c *telemetryColumns) error {
	first := 1
	if r.rows[0] > 0 {
		first = 0
	}
	if r.rows[first+1] <= r.losses[first] && r.rows[first+2] <= r.losses[first+1] {
		return nil
	}
	name := c.name(c.maybeAttempt)
	return inputerr.Inputf("there are more retries than losses, so a row may stand for all of a player's attempts; "+
		"if so, and %s counts from 1, pass --column %s --column %s, and if each attempt has its row, pass --ignore %s",
		name, phrase.Argument("attempts="+name), phrase.Argument("wins="+c.name(c.won)), phrase.Argument(name))
}
