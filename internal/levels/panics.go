package levels

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle"
)

// RecoverAsError turns a panic into an error that says what was being worked on, and has the stack. It must be deferred.
func RecoverAsError(err *error, what func() string) {
	cause := recover()
	if cause == nil {
		return
	}
	if theirs := PanicInRules(cause); theirs != nil {
		*err = fmt.Errorf("%s %w", what(), theirs)
	} else {
		*err = fmt.Errorf("%s met a fault in the program itself (%v); please report it with this message\n%s", what(), cause, debug.Stack())
	}
}

// PanicInRules returns the error for a panic that came from a program's own puzzle, and nil for any other. It must be
// called by the deferred function that recovered the cause.
func PanicInRules(cause any) error {
	if traced, ok := cause.(tracedPanic); ok {
		return traced.error
	}
	method := usersMethod()
	if method == "" {
		return nil
	}
	return fmt.Errorf("met a panic in the puzzle's own rules, in %s (%v); the stack shows where\n%s", method, cause, debug.Stack())
}

// A tracedPanic is the cause of a panic that is known to come from a program's own puzzle.
type tracedPanic struct{ error }

// TracePanic lets a panic go on, and notes in its cause whether it came from a program's own puzzle. It must be
// deferred. Levels are read through iter.Pull, which passes a panic on without the stack that would show this.
func TracePanic() {
	if cause := recover(); cause != nil {
		if theirs := PanicInRules(cause); theirs != nil {
			cause = tracedPanic{theirs}
		}
		panic(cause)
	}
}

// rulesMethods are the methods that a program's own rules may have.
var rulesMethods = []string{
	"Parse", "Format", "Moves", "Play", "Solved", "Pack", "Deal", "Goal",
	"Cost", "Goals", "LowerBound", "Vary", "Draw", "Narrate", "Describe", "Refusal",
}

// usersMethod names the code of a program's own puzzle that a panic is passing through, or returns "". Such code is
// from outside this module, and is called from inside it, either as one of the rulesMethods or to make the rules.
func usersMethod() string {
	callers := make([]uintptr, 1<<10)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	var callee string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if isOurs(frame.Function) && !isOurs(callee) {
			method := strings.TrimSuffix(callee[strings.LastIndex(callee, ".")+1:], "-fm") // the suffix of a method value
			if slices.Contains(rulesMethods, method) {
				return "the method " + method
			}
			if strings.Contains(frame.Function, "NewPuzzle[") && !strings.HasPrefix(callee, "runtime.") {
				return "the function that makes them"
			}
		}
		callee = frame.Function
	}
	return ""
}

var module = strings.TrimSuffix(reflect.TypeFor[puzzle.Move]().PkgPath(), "/puzzle")

// isOurs reports whether a function is part of puzzlemill, which its examples and its tests' own packages are not.
func isOurs(function string) bool {
	return strings.HasPrefix(function, module+".") || strings.Contains(function, "NewPuzzle[") ||
		strings.HasPrefix(function, module+"/") && !strings.HasPrefix(function, module+"/examples/")
}
