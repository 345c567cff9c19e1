package datasets

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The values of TelemetryOptions.Dates.
const (
	DayFirst   = "day-first"
	MonthFirst = "month-first"
)

// A clock reads the times of one column, and learns from them whether dates such as 25/03/2026 start with the day.
type clock struct {
	dates    string // DayFirst, MonthFirst, or "" while that is not known
	declared bool   // by the user
	layout   int    // the one that fitted last
}

var (
	yearLast    = regexp.MustCompile(`^(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)\b,?(.*)`)
	timeLayouts = func() (layouts []string) {
		for _, date := range []string{"2006-1-2", "2006/1/2", "2 Jan 2006"} {
			for _, hour := range []string{" 15:04:05", "T15:04:05", " 15:04", "T15:04", " 3:04:05 PM", " 3:04 PM", ""} {
				for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
					layouts = append(layouts, date+hour+zone)
				}
			}
		}
		return layouts
	}()
)

// read returns a number that is less for an earlier time. A date that is not sure was taken day first, and
// swapDayAndMonth gives its other reading. An error is worded to follow the text.
func (c *clock) read(text string) (when float64, sure bool, err error) {
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) {
		return x, true, nil
	}
	sure = true
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		day, month, year := parts[1], parts[2], parts[3]
		if len(year) == 2 && !c.declared {
			return 0, false, fmt.Errorf("which does not show where the year is; if it is last, pass --dates %s or --dates %s", DayFirst, MonthFirst)
		} else if len(year) == 2 {
			year = "20" + year
		}
		if err := c.learn(day, month); err != nil {
			return 0, false, err
		}
		if sure = c.dates != ""; c.dates == MonthFirst {
			day, month = month, day
		}
		text = year + "-" + month + "-" + day + parts[4]
	}
	for range timeLayouts {
		if t, err := time.Parse(timeLayouts[c.layout], strings.ToUpper(text)); err == nil {
			if _, offset := t.Zone(); offset != 0 && !sure { // swapDayAndMonth would not find the day that was written
				return 0, false, fmt.Errorf("which does not show where the day is; pass --dates %s or --dates %s", DayFirst, MonthFirst)
			}
			return float64(t.UnixMicro()), sure, nil
		}
		c.layout = (c.layout + 1) % len(timeLayouts)
	}
	return 0, false, errors.New("which does not say when the attempt was made; " +
		"write it as 2026-03-01 18:30:00 or as Unix time, name another column with --column time=NAME, or leave this one out with --ignore")
}

// learn takes a number above 12 as proof of where the day stands.
func (c *clock) learn(first, second string) error {
	for i, number := range []string{first, second} {
		proved := []string{DayFirst, MonthFirst}[i]
		if n, _ := strconv.Atoi(number); n <= 12 {
			continue
		}
		if c.dates != "" && c.dates != proved {
			return fmt.Errorf("but the dates are %s; write them all in one way, such as 2026-03-01 18:30:00", c.dates)
		}
		c.dates = proved
	}
	return nil
}

func swapDayAndMonth(when float64) float64 {
	t := time.UnixMicro(int64(when)).UTC()
	return float64(time.Date(t.Year(), time.Month(t.Day()), int(t.Month()), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC).UnixMicro())
}

// isDate reports whether a cell holds a date, in any order of day and month.
func isDate(text string) bool {
	_, notNumber := strconv.ParseFloat(text, 64)
	_, _, err := (&clock{declared: true}).read(text)
	return notNumber != nil && err == nil
}
