// Package inputerr marks the errors that a user mends by changing their input. They exit 2; all others exit 1.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package inputerr

import (
	"cmp"
	"errors"
	"fmt"
)

// An Input error says what is wrong and what to do, and where, as far as that is known.
type Input struct {
	File string
	Line int    // from 1
	Key  string // the recipe key at fault, by which the recipe's reader finds the line
	Text string
	Err  error // the cause, if there is one
}

func (e *Input) Error() string { return place(e.File, e.Line) + e.Text }

// Unwrap returns the cause.
func (e *Input) Unwrap() error { return e.Err }

func place(file string, line int) (prefix string) {
	if file != "" {
		prefix = file + ": "
	}
	if line > 0 {
		prefix += fmt.Sprintf("line %d: ", line)
	}
	return prefix
}

// Inputf returns an Input error. As in fmt.Errorf, %w keeps a cause.
func Inputf(format string, args ...any) error {
	return Keyf("", format, args...)
}

// Keyf returns an Input error that blames a recipe key. The text must stand alone, so it names the key too.
func Keyf(key, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Input{Key: key, Text: err.Error(), Err: errors.Unwrap(err)}
}

// At adds a file and a line to an error; line 0 is the whole file. An Input error keeps any place that it has already.
// Any other error, such as a failing disk's, stays a failure.
func At(file string, line int, err error) error {
	input, ok := errors.AsType[*Input](err)
	if !ok {
		return fmt.Errorf("%s%w", place(file, line), err)
	}
	placed := *input
	placed.File, placed.Line = cmp.Or(placed.File, file), cmp.Or(placed.Line, line)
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

// Blame makes an input error of an error that only the user's input can have caused. It leaves nil as it is.
func Blame(err error) error {
	if err == nil || IsInput(err) {
		return err
	}
	return Inputf("%w", err)
}
