package levelfile

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	maxDepth = 64
	maxToken = 64 << 10 // a longer text, such as a picture, is cut short
)

// closers holds the bracket that ends each bracket that opens.
var closers = [256]byte{'[': ']', '{': '}', '(': ')'}

// A parser reads JSON, and also what people paste from JavaScript and Python: comments, a comma after the last item,
// single quotes, bare keys, tuples and None. encoding/json takes none of those, and knows no line numbers.
type parser struct {
	in      *bufio.Reader
	line    int
	oneLine bool  // a value may not go on past its line
	failed  error // the read error, after which the input seems to end
	token   []byte

	open   []*value // the containers being read, outermost first
	weight int      // grows with the memory that the values read so far take
	// grown is called after each item, with the weight that its container has gained. It may be nil.
	grown func(container *value, weight int) (flushed bool, err error)
}

// A syntaxError spoils one value. Where each has its own line, the others can still be read.
type syntaxError struct {
	line int
	text string
}

func (e *syntaxError) Error() string { return e.text }

func (p *parser) errorf(format string, args ...any) error {
	if p.failed != nil {
		return p.failed
	}
	return &syntaxError{p.line, fmt.Sprintf(format, args...)}
}

// parseJSON reads a text that is a single value.
func parseJSON(text string) (*value, error) {
	p := &parser{in: bufio.NewReaderSize(strings.NewReader(text), 256), line: 1}
	v, err := p.value("")
	if err == nil && p.skip(true) != end {
		err = p.errorf("there is text after the closing bracket")
	}
	return &v, err
}

// end is what peek returns at the end of the input. Text holds no zero bytes.
const end = 0

func (p *parser) peek() byte {
	next, err := p.in.Peek(1)
	if err != nil {
		if err != io.EOF && p.failed == nil {
			p.failed = err
		}
		return end
	}
	return next[0]
}

func (p *parser) next() byte {
	c := p.peek()
	if c != end {
		_, _ = p.in.ReadByte() // just peeked
	}
	if c == '\n' {
		p.line++
	}
	return c
}

func (p *parser) at(prefix string) bool {
	next, _ := p.in.Peek(len(prefix))
	return string(next) == prefix
}

// skipLine moves to the end of the line.
func (p *parser) skipLine() {
	for c := p.peek(); c != '\n' && c != end; c = p.peek() {
		p.next()
	}
}

// skip passes spaces and comments, and returns the byte after them.
func (p *parser) skip(lineEnds bool) byte {
	for {
		switch c := p.peek(); {
		case c == ' ' || c == '\t' || c == '\n' && lineEnds:
			p.next()
		case c == '#' || c == '`' || c == '/' && p.at("//"):
			p.skipLine()
		case c == '/' && p.at("/*"):
			for !p.at("*/") && p.next() != end {
				continue
			}
			p.next()
			p.next()
		case c == 0xc2 && p.at("\u00a0"):
			p.next()
			p.next()
		default:
			return c
		}
	}
}

func (p *parser) value(key string) (value, error) {
	c := p.skip(!p.oneLine)
	v := value{line: p.line, key: key}
	var err error
	if closers[c] != 0 {
		return p.container(v)
	}
	v.bare = c != '"' && c != '\''
	v.text, err = p.scalar()
	p.weight += 1 + len(v.text)/64
	return v, err
}

func (p *parser) container(v value) (value, error) {
	if len(p.open) == maxDepth {
		return v, &inputerr.Input{Line: p.line, Text: fmt.Sprintf("brackets are nested past the limit of %d levels; a level needs only a few", maxDepth)}
	}
	opener := p.next()
	v.kind = list
	if opener == '{' {
		v.kind = object
	}
	p.open = append(p.open, &v)
	defer func() { p.open = p.open[:len(p.open)-1] }()
	p.weight++
	for start, separated, commas := p.weight, true, false; ; {
		switch c := p.skip(!p.oneLine); {
		case c == closers[opener]:
			p.next()
			return v, nil
		case c == end || c == '\n':
			return v, p.errorf("the %c on line %d is never closed; is the text cut short?", opener, v.line)
		case !separated && c == ',':
			p.next()
			separated, commas = true, true
			continue
		case !separated && (commas || !printedByNumPy(&v)):
			return v, p.errorf("a comma or %c is missing before %s", closers[opener], p.ahead())
		}
		item, err := p.item(v.kind)
		if err != nil {
			return v, err
		}
		v.items, separated = append(v.items, item), false
		if p.grown == nil {
			continue
		}
		flushed, err := p.grown(&v, p.weight-start)
		if err != nil {
			return v, err
		}
		if flushed {
			start = p.weight
		}
	}
}

// printedByNumPy reports whether a list so far could be one like [[4 1] [2 0]], which has no commas.
func printedByNumPy(v *value) bool {
	if v.kind != list || len(v.items) == 0 {
		return false
	}
	last := &v.items[len(v.items)-1]
	return last.kind == list || isDigits(last.text)
}

// item reads an item of a list, or a member of an object.
func (p *parser) item(of kind) (value, error) {
	if of == list {
		return p.value("")
	}
	key, err := p.scalar()
	if err != nil {
		return value{}, err
	}
	if p.skip(!p.oneLine) != ':' {
		return value{}, p.errorf("a colon is missing after the key %s", phrase.Quote(key))
	}
	p.next()
	return p.value(key)
}

// ahead describes what comes next, for a message.
func (p *parser) ahead() string {
	if text := p.restOfLine(40); text != "" {
		return phrase.Quote(text)
	}
	return "the end of the line"
}

func (p *parser) restOfLine(limit int) string {
	next, _ := records.PeekLine(p.in, 0, limit) // the next peek meets the same error
	return strings.ToValidUTF8(strings.TrimSuffix(string(next), "\n"), "")
}

func (p *parser) keep(c byte) {
	if len(p.token) < maxToken {
		p.token = append(p.token, c)
	}
}

// keepUntil adds to the token the bytes before the next one of a set, which it returns.
func (p *parser) keepUntil(stops *byteSet) byte {
	for c := p.peek(); !stops[c]; c = p.peek() {
		buffered, _ := p.in.Peek(p.in.Buffered())
		n := 0
		for n < len(buffered) && !stops[buffered[n]] {
			n++
		}
		p.token = append(p.token, buffered[:min(n, maxToken-len(p.token))]...)
		_, _ = p.in.Discard(n) // just peeked
	}
	return p.peek()
}

type byteSet [256]bool

// stopsAt returns a set of bytes that holds the ends of a line and of the input.
func stopsAt(bytes string) *byteSet {
	set := byteSet{end: true, '\n': true}
	for _, c := range []byte(bytes) {
		set[c] = true
	}
	return &set
}

var (
	wordStops   = stopsAt(" \t,:;[]{}()\"'/")
	quotedStops = stopsAt(`"'\`)
)

func (p *parser) scalar() (string, error) {
	p.token = p.token[:0]
	if c := p.peek(); c == '"' || c == '\'' {
		return p.quoted(p.next())
	}
	p.keepUntil(wordStops)
	switch string(p.token) {
	case "":
		return "", p.errorf("a value is missing before %s", p.ahead())
	case "null", "None", "nil", "undefined":
		return "", nil
	}
	return strings.ToValidUTF8(string(p.token), ""), nil
}

func (p *parser) quoted(mark byte) (string, error) {
	escaped := false
	for c := p.keepUntil(quotedStops); c != mark; c = p.keepUntil(quotedStops) {
		if c == '\n' || c == end {
			return "", p.errorf("a closing %c is missing", mark)
		}
		p.next()
		if c == '\\' && p.peek() != '\n' {
			if c = p.next(); c != '\'' {
				p.keep('\\')
				escaped = true
			}
		}
		p.keep(c)
	}
	p.next()
	text := string(p.token)
	switch {
	case len(text) == maxToken:
		return strings.ToValidUTF8(text, "") + "…", nil
	case escaped:
		_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // if this fails, the backslashes are meant as they stand
	}
	return text, nil
}
