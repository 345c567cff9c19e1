// Package textfile turns the bytes of a user's file into text, and guards text that is written for a spreadsheet.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package textfile

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// NewReader gives a file's text as UTF-8 with \n line ends. The file is UTF-8, or UTF-16 with a byte-order mark. A
// byte that is no part of such text is an input error, which has the line.
func NewReader(r io.Reader) io.Reader { return Decode(r, encoding.Nop, "save the file as UTF-8") }

// Decode is like NewReader for text in an encoding, which a byte-order mark overrides. The remedy ends the error for
// a byte that is not in the encoding.
func Decode(r io.Reader, e encoding.Encoding, remedy string) io.Reader {
	// Not transform.Chain, which gives up when its buffer is left with nothing but part of a character.
	return transform.NewReader(transform.NewReader(r, unicode.BOMOverride(e.NewDecoder())), &cleaner{decoded: e != encoding.Nop, remedy: remedy})
}

// A cleaner makes every line end a \n, and stops at the first byte that is not text.
type cleaner struct {
	transform.NopResetter
	decoded bool // a decoder has put U+FFFD in place of each such byte
	remedy  string
	lines   int  // that have ended
	afterCR bool // the \n of a \r is already written
}

const (
	byteOrderMark = '\ufeff' // dropped wherever it stands, since files are joined with cat
	dosEndOfFile  = 0x1a
)

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = c.clean(dst, src, atEOF)
	c.lines += bytes.Count(dst[:written], []byte("\n"))
	if fault, isInput := err.(*inputerr.Input); isInput { //nolint:errorlint // clean does not wrap it
		fault.Line = c.lines + 1
	}
	return written, read, err
}

func (c *cleaner) clean(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		if n := copy(dst[written:], rest[:plainPrefix(rest)]); n > 0 && !c.afterCR {
			written, read = written+n, read+n
			continue
		}
		r, size := utf8.DecodeRune(rest)
		switch {
		case len(dst)-written < utf8.UTFMax:
			return written, read, transform.ErrShortDst
		case r == 0:
			return written, read, inputerr.Inputf("this is not text, or it is UTF-16 without a byte-order mark: it holds a zero byte")
		case !atEOF && (r == utf8.RuneError && !utf8.FullRune(rest) || r == '\r' && c.afterCR && len(rest) == 1):
			return written, read, transform.ErrShortSrc
		case r == utf8.RuneError && c.decoded:
			return written, read, inputerr.Inputf("the text is not in the encoding that was named; %s", c.remedy)
		case r == utf8.RuneError && size == 1:
			return written, read, inputerr.Inputf("the text is not UTF-8; %s", c.remedy)
		case c.afterCR && (r == '\n' || bytes.HasPrefix(rest, []byte("\r\n"))): // \r\r\n is a line end converted twice
		case r == byteOrderMark, r == dosEndOfFile:
		case r == '\r':
			written += utf8.EncodeRune(dst[written:], '\n')
		default:
			written += utf8.EncodeRune(dst[written:], r)
		}
		c.afterCR = r == '\r'
		read += size
	}
	return written, read, nil
}

// plainPrefix returns the number of leading bytes that need no change.
func plainPrefix(text []byte) int {
	for i, b := range text {
		if b-' ' >= utf8.RuneSelf-' ' && b != '\n' && b != '\t' {
			return i
		}
	}
	return len(text)
}
