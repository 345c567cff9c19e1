package levels

import (
	"fmt"
	"runtime/debug"
)

// recoverAsError, when deferred, turns a panic into an error that says what was being worked on, and has the stack.
func RecoverAsError(err *error, what func() string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s met a fault in the program itself (%v); please report it with this message\n%s", what(), cause, debug.Stack())
	}
}
