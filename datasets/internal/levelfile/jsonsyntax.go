package levelfile

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/scanner"
	"unicode/utf8"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	maxDepth = 64
	maxText  = 64 << 10 // a longer text, such as a picture, is cut short
)

// closers holds the bracket that ends each bracket that opens.
var closers = map[rune]rune{'[': ']', '{': '}', '(': ')'}

// A parser reads JSON, and also what people paste from JavaScript and Python: comments, a comma after the last item,
// single quotes, bare keys, tuples and None. encoding/json takes none of those, and knows no line numbers.
type parser struct {
	scanner scanner.Scanner
	in      io.Reader
	above   int   // the lines of the file before the input
	token   rune  // a character, scanner.Ident for a number or a bare word, or scanner.EOF
	failed  error // the read error, after which the input seems to end
	text    []byte

	open   []*value // the containers being read, outermost first
	weight int      // grows with the memory that the values read so far take
	// grown is called after each item, with the weight that its container has gained. It may be nil.
	grown func(container *value, weight int) (flushed bool, err error)
}

// start moves to the first token of an input.
func (p *parser) start(in io.Reader, above int) {
	p.in, p.above, p.open = in, above, nil
	p.scanner.Init(p)
	p.scanner.Mode = scanner.ScanIdents | scanner.ScanComments | scanner.SkipComments
	p.scanner.IsIdentRune = isInWord
	p.scanner.Error = func(*scanner.Scanner, string) {} // the text is valid, and Read keeps its own errors
	p.next()
}

// Read keeps a read error, which the scanner would turn into a text.
func (p *parser) Read(dst []byte) (int, error) {
	n, err := p.in.Read(dst)
	if err != nil && err != io.EOF {
		p.failed = err
	}
	return n, err
}

func isInWord(c rune, at int) bool {
	switch c {
	case ',', ':', ';', '=', '[', ']', '{', '}', '(', ')', '"', '\'', '/', '\u00a0':
		return false
	case '#', '`':
		return at > 0
	}
	return c > ' '
}

// next moves to the next token, past no-break spaces, # comments and Markdown's fences.
func (p *parser) next() {
	for p.token = p.scanner.Scan(); p.token == '#' || p.token == '`' || p.token == '\u00a0'; p.token = p.scanner.Scan() {
		for p.token != '\u00a0' && !p.atLineEnd() {
			p.scanner.Next()
		}
	}
}

func (p *parser) atLineEnd() bool { return p.scanner.Peek() == '\n' || p.scanner.Peek() == scanner.EOF }

func (p *parser) line() int { return p.above + p.scanner.Pos().Line }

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
	return &syntaxError{p.line(), fmt.Sprintf(format, args...)}
}

// ahead describes the token, for a message.
func (p *parser) ahead() string {
	if p.token == scanner.EOF {
		return "the end"
	}
	return phrase.Quote(p.scanner.TokenText())
}

// parseJSON reads a text that is a single value.
func parseJSON(text string) (*value, error) {
	p := new(parser)
	p.start(strings.NewReader(text), 0)
	v, err := p.value("")
	if err == nil && p.token != scanner.EOF {
		err = p.errorf("there is text after the closing bracket")
	}
	return &v, err
}

// value reads the value that starts at the token, and moves past it.
func (p *parser) value(key string) (v value, err error) {
	v = value{line: p.line(), key: key}
	if p.token != scanner.Ident && closers[p.token] != 0 {
		return p.container(v)
	}
	v.bare = p.token == scanner.Ident
	v.text, err = p.scalar()
	p.weight += 1 + len(v.text)/64
	return v, err
}

func (p *parser) container(v value) (value, error) {
	if len(p.open) == maxDepth {
		return v, p.errorf("brackets are nested past the limit of %d levels; a level needs only a few", maxDepth)
	}
	opener, closer := p.token, closers[p.token]
	v.kind, v.items = list, make([]value, 0, 4)
	if opener == '{' {
		v.kind = object
	}
	p.open, p.weight = append(p.open, &v), p.weight+1
	p.next()
	for start, commas := p.weight, false; p.token != closer; {
		if p.token == scanner.EOF {
			return v, p.errorf("the %c on line %d is never closed; is the text cut short?", opener, v.line)
		}
		item, err := p.item(v.kind)
		if err != nil {
			return v, err
		}
		likeNumPy := !commas && v.kind == list && (item.kind == list || isDigits(item.text)) // [[4 1] [2 0]]
		if p.token == ',' {
			commas = true
			p.next()
		} else if p.token != closer && p.token != scanner.EOF && !likeNumPy {
			return v, p.errorf("a comma or %c is missing before %s", closer, p.ahead())
		}
		if v.items = append(v.items, item); p.grown == nil {
			continue
		}
		if flushed, err := p.grown(&v, p.weight-start); err != nil {
			return v, err
		} else if flushed {
			start = p.weight
		}
	}
	p.open = p.open[:len(p.open)-1]
	p.next()
	return v, nil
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
	if p.token != ':' {
		return value{}, p.errorf("a colon is missing after the key %s", phrase.Quote(key))
	}
	p.next()
	return p.value(key)
}

func (p *parser) scalar() (string, error) {
	defer p.next()
	if p.token == '"' || p.token == '\'' {
		return p.quoted()
	}
	switch text := p.scanner.TokenText(); {
	case p.token != scanner.Ident:
		return "", p.errorf("a value is missing before %s", p.ahead())
	case text != "null" && text != "None" && text != "nil" && text != "undefined":
		return text, nil
	}
	return "", nil
}

// quoted reads the text after an opening quote. The scanner's own strings are Go's, and have no limit on their length.
func (p *parser) quoted() (string, error) {
	p.text = p.text[:0]
	for escaped := false; escaped || p.scanner.Peek() != p.token; {
		if p.atLineEnd() {
			return "", p.errorf("a closing %c is missing", p.token)
		}
		c := p.scanner.Next()
		escaped = c == '\\' && !escaped
		if jsonLacksIt := escaped && p.scanner.Peek() == '\''; len(p.text) < maxText && !jsonLacksIt {
			p.text = utf8.AppendRune(p.text, c)
		}
	}
	p.scanner.Next()
	text := string(p.text)
	if len(text) >= maxText {
		return text + "…", nil
	}
	if strings.Contains(text, `\`) {
		var unescaped string
		if json.Unmarshal([]byte(`"`+text+`"`), &unescaped) == nil { // or else the backslashes are meant as they stand
			return unescaped, nil
		}
	}
	return text, nil
}
