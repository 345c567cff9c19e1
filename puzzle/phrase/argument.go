package phrase

import "strings"

// Argument returns text as one argument of a command that a message suggests, in quotes if a shell needs them.
func Argument(text string) string {
	if !strings.ContainsAny(text, " \t!\"#$&'()*;<>?[]`{|}") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
