package reports

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// when returns a list of the one item if the condition holds, else an empty list.
func when[T any](condition bool, item T) []T {
	if condition {
		return []T{item}
	}
	return nil
}

// textIf returns the text if the condition holds, and otherwise nothing.
func textIf(condition bool, text string) string { return strings.Join(when(condition, text), "") }

// percent writes a fraction so that only none reads 0% and only all reads 100%: 0.031%, 3.1%, 31%, 99.97%.
func percent(fraction float64) string { return percentTo(fraction, percentDecimals(fraction)) }

func percentDecimals(fraction float64) int {
	if edge := min(10*fraction, 100*(1-fraction)); edge > 0 {
		return int(max(0, -math.Floor(math.Log10(edge))))
	}
	return 0
}

// percentTo writes a fraction as a percentage with the given decimals, less any trailing zeros.
func percentTo(fraction float64, decimals int) string {
	text := strconv.FormatFloat(100*fraction, 'f', decimals, 64)
	if decimals > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text + "%"
}

func share(part, whole int64) string { return percent(float64(part) / float64(max(whole, 1))) }

// decimal writes a value to two decimals, or to two significant figures if it is small: 28, 12.35, 0.000044.
func decimal(x float64) string {
	const maxDecimals = 9
	unit := math.Pow(10, min(max(2, 1-math.Floor(math.Log10(math.Abs(x)))), maxDecimals))
	return strconv.FormatFloat(math.Round(unit*x)/unit, 'f', -1, 64)
}

// pValue shows a p-value, or a dash for none.
func pValue(p row.Opt[float64]) string {
	switch {
	case !p.OK:
		return "–"
	case p.V < 1e-99:
		return "< 1e-99"
	}
	return fmt.Sprintf("%.2g", p.V)
}

// spelled turns a name from the tables, such as too_short, into words.
func spelled(name string) string { return strings.ReplaceAll(name, "_", " ") }

// sentence gives a clause a capital and a full stop.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	if 'a' <= clause[0] && clause[0] <= 'z' {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return strings.TrimSuffix(clause, ".") + "."
}

// clip shortens a name that a user chose to fit a line.
func clip(name string) string { return abbreviate(name, 80) }

// abbreviate shortens a name in its middle, since names that start alike are often told apart by their ends.
func abbreviate(name string, most int) string {
	if runes := []rune(name); len(runes) > most {
		name = string(runes[:most/2]) + "…" + string(runes[len(runes)-(most-1)/2:])
	}
	return printable(name)
}

// shorten cuts text to one printable line.
func shorten(text string, most int) string { return printable(phrase.Shorten(text, most)) }

// printable puts a space in place of each character that would control a terminal or reorder the text around it.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// oneLine is shorten for a sentence that may quote a user's file.
func oneLine(text string) string { return shorten(text, 700) }

// first returns the first n items, or all if there are fewer.
func first[T any](n int, items []T) []T { return items[:min(n, len(items))] }

// groupBy gathers the items that share a key. Groups come in the order of their first items.
func groupBy[T any](items []T, key func(T) any) (groups [][]T) {
	index := map[any]int{}
	for _, item := range items {
		i, seen := index[key(item)]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[key(item)] = i
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// span returns "3–5", or "3" if both ends are the same.
func span[T comparable](from, to T) string {
	if from == to {
		return fmt.Sprint(from)
	}
	return fmt.Sprintf("%v–%v", from, to)
}
