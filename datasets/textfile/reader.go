// Package textfile turns the bytes of a user's file into text, and guards text that is written for a spreadsheet.
package textfile

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A Reader gives a file's text as UTF-8 with \n line ends. A zero byte, which no text holds, is an input error.
type Reader struct {
	io.Reader
	cleaner cleaner
}

// NewReader reads UTF-8, or UTF-16 with a byte-order mark. A byte that is not UTF-8 is taken for Windows-1252.
func NewReader(r io.Reader) *Reader { return Decode(r, encoding.Nop) }

// Decode reads text in an encoding, unless a byte-order mark names another.
func Decode(r io.Reader, e encoding.Encoding) *Reader {
	text := new(Reader)
	// Not transform.Chain, which gives up when its buffer is left with nothing but part of a character.
	text.Reader = transform.NewReader(transform.NewReader(r, unicode.BOMOverride(e.NewDecoder())), &text.cleaner)
	return text
}

// FellBack reports whether any byte so far was taken for Windows-1252.
func (r *Reader) FellBack() bool { return r.cleaner.fellBack }

// A cleaner makes every line end a \n, and applies the Windows-1252 fallback.
type cleaner struct {
	transform.NopResetter
	afterCR  bool // the \n of a \r is already written
	fellBack bool
}

const (
	byteOrderMark = '\ufeff' // dropped wherever it stands, since files are joined with cat
	dosEndOfFile  = 0x1a
)

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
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
			return written, read, inputerr.Inputf("this is not text (it holds a zero byte); save it as UTF-8, and a workbook as CSV")
		case !atEOF && (r == utf8.RuneError && !utf8.FullRune(rest) || r == '\r' && c.afterCR && len(rest) == 1):
			return written, read, transform.ErrShortSrc
		case r == utf8.RuneError && size == 1:
			written += utf8.EncodeRune(dst[written:], charmap.Windows1252.DecodeByte(rest[0]))
			c.fellBack = true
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
