// Package phrase holds the pieces of English that messages and reports share. It uses the standard library alone, so
// that the rules may use it.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package phrase

import (
	"strconv"
	"strings"
	"unicode"
)

// Count returns a number with its noun, which must take an s in the plural: "1 tube", "1,200 tubes".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits + " " + noun
}

// List joins items as a sentence does: "a, b and c".
func List(items []string) string { return join(items, " and ") }

// Some is List, but for a long list it counts all after the first ten.
func Some(items []string) string {
	const shown = 10
	if len(items) > shown {
		items = append(items[:shown:shown], strconv.Itoa(len(items)-shown)+" more")
	}
	return List(items)
}

// Choice joins items as alternatives: "a, b or c".
func Choice(items []string) string { return join(items, " or ") }

func join(items []string, beforeLast string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + beforeLast + items[last]
	}
	return strings.Join(items, "")
}

// Quote shows a user's text in a message, cut short if it is long. Control characters are escaped.
func Quote(text string) string {
	text = Shorten(text, 60)
	if strings.Contains(text, `"`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.In(r, unicode.L, unicode.So) }) {
		return Name(text)
	}
	return strconv.Quote(text) // Among Latin letters and digits, an invisible character may be the very fault.
}

// Name quotes a name as its owner wrote it, with only the control characters escaped.
func Name(name string) string { return spelling.Replace(strconv.QuoteToGraphic(name)) }

// spelling restores the invisible characters that are part of the spelling of Persian, Thai, Hebrew or an emoji.
var spelling = strings.NewReplacer(
	`\\`, `\\`, `\u00ad`, "\u00ad", `\u200b`, "\u200b", `\u200c`, "\u200c", `\u200d`, "\u200d", `\u200e`, "\u200e", `\u200f`, "\u200f",
)

// Shorten cuts text to at most limit characters.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Ranges writes rising numbers with each unbroken run as one item: 10, 20, 21, 22 give "10" and "20-22".
func Ranges(numbers []int) (items []string) {
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		item := strconv.Itoa(numbers[first])
		if last > first {
			item += "-" + strconv.Itoa(numbers[last])
		}
		items, first = append(items, item), last+1
	}
	return items
}

// Argument returns text as one argument of a command that a message suggests, in quotes if a shell needs them.
func Argument(text string) string {
	if !strings.ContainsAny(text, " \t!\"#$&'()*;<>?[]`{|}") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
