package phrase

import (
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	for got, want := range map[string]string{
		Count(0, "tube"):               "0 tubes",
		Count(1, "tube"):               "1 tube",
		Count(-100, "move"):            "-100 moves",
		Count(1234567, "deal"):         "1,234,567 deals",
		List(nil):                      "",
		List([]string{"a"}):            "a",
		List([]string{"a", "b", "c"}):  "a, b and c",
		Choice([]string{"a", "b"}):     "a or b",
		Quote(`say "no"`):              "`say \"no\"`",
		Quote("نام\u200cها"):           "\"نام\u200cها\"",
		Quote("12\u200c"):              `"12\u200c"`,
		Name(`a\u200c`):                `"a\\u200c"`,
		Quote("bell\a"):                `"bell\a"`,
		Quote(strings.Repeat("é", 61)): `"` + strings.Repeat("é", 59) + `…"`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
