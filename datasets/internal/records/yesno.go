package records

import (
	"slices"
	"strings"
)

// YesOrNo reads a yes-or-no value as programs and spreadsheets write it. For any other text, ok is false.
func YesOrNo(text string) (yes, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if slices.Contains([]string{"1", "true", "yes", "y", "t", "on", "1.0", "wahr", "vrai", "verdadero"}, text) {
		return true, true
	}
	return false, slices.Contains([]string{"0", "false", "no", "n", "f", "off", "0.0", "falsch", "faux", "falso"}, text)
}
