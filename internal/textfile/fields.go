package textfile

import (
	"regexp"
	"strings"
	"unicode"
)

// Delimiter returns what separates a line's fields: the first of tab, semicolon, bar and comma that it holds outside
// quotes, else 0. The comma comes last because fields that hold lists use it too.
func Delimiter(line string) byte {
	outside := quotedField.ReplaceAllString(line, "$1")
	for _, delimiter := range []byte("\t;|,") {
		if strings.IndexByte(outside, delimiter) >= 0 {
			return delimiter
		}
	}
	return 0
}

var quotedField = regexp.MustCompile(`(^|[\t;|,]) *(?:"[^"]*")+`)

// DeclaredDelimiter returns the delimiter that a spreadsheet's "sep=;" line names, or 0 for any other line.
func DeclaredDelimiter(line string) byte {
	line = strings.Trim(line, `" `)
	if len(line) > 4 && strings.EqualFold(line[:4], "sep=") && strings.Trim(line[5:], ",;\t") == "" {
		return line[4]
	}
	return 0
}

// Fields splits a record of CSV. Spaces round a field are dropped, and those in its quotes are kept. If the record
// ends inside quotes, closed is false: it goes on in the next line, or a quote is missing.
func Fields(record string, delimiter byte) (fields []string, closed bool) {
	padding := func(r rune) bool { return r != rune(delimiter) && unicode.IsSpace(r) }
	for more := true; more; {
		var quoted, bare string
		if record = strings.TrimLeftFunc(record, padding); strings.HasPrefix(record, `"`) {
			if quoted, record, closed = unquote(record[1:]); !closed {
				return append(fields, quoted), false
			}
		}
		bare, record, more = strings.Cut(record, string(rune(delimiter)))
		fields = append(fields, quoted+strings.TrimRightFunc(bare, padding))
	}
	return fields, true
}

// unquote cuts text at its first quote that is not doubled.
func unquote(text string) (inside, rest string, closed bool) {
	for i := 0; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if !strings.HasPrefix(text[i:], `""`) {
			return strings.ReplaceAll(text[:i], `""`, `"`), text[i+1:], true
		}
		i++
	}
	return text, "", false
}
