// Package inputerr marks the errors that a user mends by changing their input. They exit 2; all others exit 1.
package inputerr

import (
	"errors"
	"fmt"
)

// An Input error says what is wrong and what to do, and where, as far as that is known.
type Input struct {
	File string
	Line int    // from 1
	Key  string // the recipe key at fault, by which the recipe's reader finds the line
	Text string
}

func (e *Input) Error() string {
	switch {
	case e.File != "" && e.Line > 0:
		return fmt.Sprintf("%s: line %d: %s", e.File, e.Line, e.Text)
	case e.File != "":
		return e.File + ": " + e.Text
	case e.Line > 0:
		return fmt.Sprintf("line %d: %s", e.Line, e.Text)
	}
	return e.Text
}

// Inputf returns an Input error.
func Inputf(format string, args ...any) error {
	return Keyf("", format, args...)
}

// Keyf returns an Input error that blames a recipe key. The text must stand alone, so it names the key too.
func Keyf(key, format string, args ...any) error {
	return &Input{Key: key, Text: fmt.Sprintf(format, args...)}
}

// At returns err as an Input error in a file, keeping any place that it has already. Line 0 is the whole file.
func At(file string, line int, err error) error {
	placed := Input{Text: err.Error()}
	if input, ok := errors.AsType[*Input](err); ok {
		placed = *input
	}
	if placed.File == "" {
		placed.File = file
	}
	if placed.Line == 0 {
		placed.Line = line
	}
	return &placed
}

// IsInput reports whether err is, or wraps, an Input error.
func IsInput(err error) bool {
	_, ok := errors.AsType[*Input](err)
	return ok
}

// KeyOf returns the recipe key that err blames, or "".
func KeyOf(err error) string {
	if input, ok := errors.AsType[*Input](err); ok {
		return input.Key
	}
	return ""
}
