package levelfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// isPadding reports whether a unit is one of the marks that people use for an empty place.
func isPadding(unit string) bool {
	if len(unit) == 1 {
		return unit == "-" || unit == "_" || unit == "."
	}
	switch strings.ToLower(unit) {
	case "", "-1", "empty", "none", "null", "nil", "false", "undefined", "blank", "nothing", "air", "transparent", "·",
		"vide", "leer", "vacío", "vacio", "vazio", "vuoto", "пусто", "空":
		return true
	}
	return false
}

var hexColor = regexp.MustCompile(`(?i)^(#|0x)([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})$`)

// isUnit reports whether a text looks like one unit rather than a tube of them.
func isUnit(text string) bool {
	n, isNumber := integer(text)
	return utf8.RuneCountInString(text) == 1 || isNumber && n < 100 && (len(text) < 3 || !isDigits(text)) || isPadding(text) || hexColor.MatchString(text)
}

// colorKey returns the same text for every spelling of a colour. A letter keeps its case, which assignLetters judges.
func colorKey(text string) string {
	if len(text) == 1 && text != " " {
		return text
	}
	text = strings.TrimSpace(unwrap(tidy(text)))
	if n, ok := integer(text); ok && (len(text) != 6 || strings.Contains(text, ".")) { // 00e500 is a shade of green
		return strconv.Itoa(n)
	}
	if utf8.RuneCountInString(text) == 1 {
		return text
	}
	if strings.Trim(text, "-_.") == "" {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-", r) {
			return -1
		}
		return r
	}, strings.ToLower(strings.TrimSuffix(text, ".")))
}

// assignLetters gives each colour a letter, and returns the names of the colours from A, unless they are letters.
func assignLetters(tubes []tube, rules *water.Rules) (board water.Board, names []string, err error) {
	letters, names, err := lettersOf(tubes, rules.Spec().Capacity)
	if err != nil {
		return nil, nil, err
	}
	board = make(water.Board, len(tubes))
	for i, t := range tubes {
		units := make([]byte, len(t.units))
		for j, unit := range t.units {
			units[j] = letters[unit]
		}
		hidden := (t.hidden | (1<<t.hiddenBelow - 1)) & (1<<len(units) - 1)
		board[i] = water.Tube{Capacity: cmp.Or(t.capacity, rules.Spec().Capacity), Units: string(units), Hidden: uint16(hidden)}
		if len(t.marks) == 0 {
			continue
		}
		if board[i].Marks, err = t.parseMarks(rules, letters); err != nil {
			return nil, nil, fmt.Errorf("in tube %d, %w", i+1, err)
		}
	}
	return board, names, nil
}

// lettersOf keeps letters as they are. Numbers take letters in their order, and names in the order that they come.
func lettersOf(tubes []tube, capacity int) (letters map[string]byte, names []string, err error) {
	var colors []string
	counts := map[string]int{}
	for _, t := range tubes {
		for _, unit := range t.units {
			if counts[unit]++; counts[unit] == 1 {
				colors = append(colors, unit)
			}
		}
	}
	// b and B are two colours only if each can fill its own tubes.
	fold := strings.ToUpper
	if slices.ContainsFunc(colors, func(color string) bool { return color != fold(color) && counts[fold(color)] > 0 }) &&
		every(colors, func(color string) bool { return counts[color]%capacity == 0 }) {
		fold = func(color string) string { return color }
	}
	if counts["?"] > 0 {
		return nil, nil, fmt.Errorf("%d units are hidden as ?; a level can be solved only when all its colours are known, as in ?A", counts["?"])
	}
	letters = make(map[string]byte, len(colors))
	if every(colors, func(color string) bool { c := fold(color); return len(color) == 1 && "A" <= c && c <= "Z" }) {
		for _, color := range colors {
			letters[color] = fold(color)[0]
		}
		return letters, nil, nil
	}
	if every(colors, isDigits) {
		slices.SortFunc(colors, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	}
	var named []string
	for _, color := range colors {
		if !slices.Contains(named, fold(color)) {
			names = append(names, color)
			named = append(named, fold(color))
		}
		letters[color] = 'A' + byte(slices.Index(named, fold(color)))
	}
	if len(names) > water.MaxColors {
		return nil, nil, fmt.Errorf("the level has %d colours, past the limit of %d", len(names), water.MaxColors)
	}
	return letters, names, nil
}

// legend returns what a message about letters needs after it.
func legend(names []string) string {
	if len(names) == 0 {
		return ""
	}
	pairs := make([]string, len(names))
	for i, name := range names {
		pairs[i] = fmt.Sprintf("%c is %s", 'A'+i, phrase.Shorten(name, 20))
	}
	return " (" + strings.Join(pairs, ", ") + ")"
}
