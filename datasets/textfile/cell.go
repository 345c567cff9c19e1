package textfile

import (
	"regexp"
	"strings"
)

// AppendCell appends text as a cell of CSV that a spreadsheet leaves as text: behind an apostrophe, if it would be
// taken for a formula, a date, a time or a number other than the one written.
func AppendCell(dst []byte, text string) []byte {
	if misread(text) {
		text = "'" + text
	}
	// Where the semicolon is the usual delimiter, a bare one would start a cell that has no apostrophe.
	if !strings.ContainsAny(text, "\",;\t\r\n") && strings.TrimSpace(text) == text {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		dst = append(dst, c)
		if c == '"' {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// FromCell drops the apostrophe that AppendCell put before a field.
func FromCell(cell string) string {
	if strings.HasPrefix(cell, "'") && misread(cell) {
		return cell[1:]
	}
	return cell
}

const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

var (
	plainInteger = regexp.MustCompile(`^(0|[1-9]\d{0,10})$`)
	converted    = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		`[$€£(]?[.,]?\d+([ ,./:-]+\d+){0,2}\.?(e[+-]?\d+| ?[%)$€]| ?[ap]m?)?`, // numbers, fractions, dates and times
		`\d+[./-]\d+[./-]\d+[ t]\d+:[\d:.]+( ?[ap]m|z)?`,
		`(\d+[ ./-]*)?` + month + `[ ,./-]*\d+([ ,./-]+\d+)?`,
		`\d+[ ./-]*` + month,
		`#(n/a|[a-z/0]+[!?])`,
	}, "|") + `)$`)
)

// misread looks past leading apostrophes, so that a text that starts with one comes back whole.
func misread(text string) bool {
	text = strings.TrimRight(strings.TrimLeft(text, "' \n"), " ")
	switch {
	case text == "":
		return false
	case strings.ContainsRune("=+-@\t\r", rune(text[0])), strings.HasPrefix(text, "＝"):
		return true
	case strings.EqualFold(text, "true") || strings.EqualFold(text, "false"):
		return true
	case !mayConvert(text):
		return false
	}
	return converted.MatchString(text) && !plainInteger.MatchString(text)
}

// mayConvert spares ids, solutions and most boards the cost of a match.
func mayConvert(text string) bool {
	var digits, letters, spaces int
	for _, c := range []byte(text) {
		switch {
		case c == '>' || c == '{':
			return false
		case '0' <= c && c <= '9' || c == '#':
			digits++
		case c >= 'A' && c <= 'z':
			letters++
		case c == ' ':
			spaces++
		}
	}
	return digits > 0 && spaces <= 3 && (letters <= 1 || len(text) < 32)
}
