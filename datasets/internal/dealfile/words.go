package dealfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// separators marks the bytes that end a word.
var separators = func() (marks [256]bool) {
	for _, c := range []byte(" \t,;|[](){}\"") {
		marks[c] = true
	}
	return marks
}()

// words appends the words of a list to cells. Text in quotes is one word, and so is a list within the list.
func words(cells []string, list string) []string {
	for _, wide := range []string{"\u00a0", "，"} { // a space that does not break, and the comma of Chinese
		list = strings.ReplaceAll(list, wide, " ")
	}
	for i, depth := 0, 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '"' || c == '\'' || depth > 0 && (c == '[' || c == '(' || c == '{'):
			inside, _, _ := strings.Cut(list[i+1:], closer(c))
			cells, i = append(cells, strings.TrimSpace(inside)), i+len(inside)+1
		case c == '[' || c == '(' || c == '{':
			depth++
		case c == ']' || c == ')' || c == '}':
			depth--
		case !separators[c]:
			start := i
			for i+1 < len(list) && !separators[list[i+1]] {
				i++
			}
			cells = append(cells, strings.TrimSuffix(list[start:i+1], ":"))
		}
	}
	return cells
}

func closer(opener byte) string {
	const openers, closers = `"'[({`, `"'])}`
	return closers[strings.IndexByte(openers, opener):][:1]
}

// runs match playing cards that are written with nothing between them: rank first, as in AsKd, or suit first.
var runs = []*regexp.Regexp{
	regexp.MustCompile(`(?i)(10|[2-9TJQKA])[shdc♠♥♦♣♤♡♢♧]\x{fe0f}?|[BR]J|[小大]王`),
	regexp.MustCompile(`(?i)[shdc♠♥♦♣♤♡♢♧]\x{fe0f}?(10|[2-9TJQKA])|[BR]J|[小大]王`),
}

// dashed matches a lottery's draw, which has more numbers than a date, and unlike a time has them in order.
var dashed = regexp.MustCompile(`^[0-9]{1,2}(-[0-9]{1,2}){3,}$`)

// splitRun appends the cards of such a run or of a draw, or else the word itself.
func splitRun(texts []string, word string) []string {
	if strings.Contains(word, "-") && dashed.MatchString(word) {
		if balls := strings.Split(word, "-"); slices.IsSortedFunc(balls, func(a, b string) int { return labelOf(a).value - labelOf(b).value }) {
			return append(texts, balls...)
		}
	}
	if _, value := cutCaption(word); len(value) >= 4 && !strings.ContainsAny(value, "eilnoEILNO_") { // which spares most names the cost of a match
		for _, run := range runs {
			if cards := run.FindAllString(value, -1); len(strings.Join(cards, "")) == len(value) {
				return append(texts, cards...)
			}
		}
	}
	return append(texts, word)
}

// cutCaption divides a word such as river=As or table:7. Any other is all value.
func cutCaption(word string) (caption, value string) {
	at := strings.IndexAny(word, "=:")
	if first, _ := utf8.DecodeRuneInString(word); at < 2 || !unicode.IsLetter(first) || strings.Contains(word[:at], " ") {
		return "", word
	}
	return word[:at], word[at+1:]
}
