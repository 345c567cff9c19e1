// Package textfile reads text files as people's editors and spreadsheets save them.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

// NewReader returns r's text as UTF-8 with \n line ends and no byte-order marks. It reads UTF-8, UTF-16 with or
// without a mark, UTF-32 with one, and takes any byte that is not UTF-8 for Windows-1252. Reading something that is
// not text gives an inputerr.Input error.
func NewReader(r io.Reader) io.Reader {
	if _, done := r.(*reader); done {
		return r
	}
	return &reader{raw: bufio.NewReaderSize(r, 64<<10)}
}

type reader struct {
	raw     *bufio.Reader
	decoded io.Reader // nil until the first Read, so that NewReader never blocks
}

// sniffed is the most bytes of the first line that decide the encoding.
const sniffed = 256

// PeekLine returns r's next bytes, up to the first line end at or after an offset, or up to the limit. It waits for no
// more than those, since whoever writes to a pipe may want an answer to one line before they send the next.
func PeekLine(r *bufio.Reader, from, limit int) ([]byte, error) {
	for want := from + 1; ; {
		next, err := r.Peek(min(max(want, r.Buffered()), limit))
		if at := bytes.IndexByte(next[min(want-1, len(next)):], '\n'); at >= 0 {
			return next[:want+at], nil
		}
		if err != nil || len(next) == limit {
			return next, err
		}
		want = len(next) + 1
	}
}

func (r *reader) Read(p []byte) (int, error) {
	if r.decoded == nil {
		head, err := PeekLine(r.raw, 3, sniffed) // a mark takes up to four bytes
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		for _, format := range binaryFormats {
			if bytes.HasPrefix(head, []byte(format.magic)) {
				return 0, inputerr.Inputf("this is %s, not text; %s", format.name, format.remedy)
			}
		}
		var source io.Reader = r.raw
		if errors.Is(err, io.EOF) { // a terminal would wait for a second end of input
			source = bytes.NewReader(head)
		}
		if wide := wideEncoding(head); wide != nil {
			source = wide.NewDecoder().Reader(source)
		}
		r.decoded = transform.NewReader(source, new(cleaner))
	}
	return r.decoded.Read(p)
}

var binaryFormats = []struct{ magic, name, remedy string }{
	{"PK\x03\x04", "a workbook or a zip archive", "save it as CSV, or unpack it"},
	{"\xd0\xcf\x11\xe0", "an Excel or Word file", "save it as CSV or plain text"},
	{"\x1f\x8b", "a gzip archive", "unpack it"},
	{"PAR1\x15", "a Parquet table", "puzzlemill export writes a run's rows as text"},
	{"ARROW1\x00", "an Arrow table", "puzzlemill export writes a run's rows as text"},
	{"%PDF-", "a PDF document", "save it as plain text"},
	{`{\rtf`, "a rich-text document", "save it as plain text"},
}

// wideEncoding returns the encoding of text that starts with head, or nil if its units are bytes.
func wideEncoding(head []byte) encoding.Encoding {
	// The files read here are mostly ASCII, so unmarked UTF-16 has a zero in every other byte.
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	mostlyZero := func(half int) bool { return zeros[half] > len(head)/4 && zeros[1-half] <= len(head)/16 }
	switch starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }; {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xff\xfe"), mostlyZero(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts("\xfe\xff"), mostlyZero(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// A cleaner turns UTF-8 or Windows-1252 with any line ends into UTF-8 with \n.
type cleaner struct {
	afterCR bool // the \n of a \r is already written
}

func (c *cleaner) Reset() { c.afterCR = false }

const (
	byteOrderMark = '\ufeff' // dropped wherever it stands, since files are joined with cat
	dosEndOfFile  = 0x1a
)

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		rest := src[read:]
		if n := copy(dst[written:], rest[:plainPrefix(rest)]); n > 0 && !c.afterCR {
			written, read = written+n, read+n
			continue
		}
		r, size := utf8.DecodeRune(rest)
		if r == utf8.RuneError && size == 1 {
			if !atEOF && !utf8.FullRune(rest) {
				return written, read, transform.ErrShortSrc
			}
			r = charmap.Windows1252.DecodeByte(rest[0])
		}
		switch {
		case r == 0:
			return written, read, inputerr.Inputf("this is not text (it holds a zero byte); save it as UTF-8 text")
		case r == '\r' && c.afterCR && len(rest) == 1 && !atEOF:
			return written, read, transform.ErrShortSrc
		case r == '\r' && c.afterCR && bytes.HasPrefix(rest, []byte("\r\n")): // \r\r\n: a line end converted twice
		case r == '\n' && c.afterCR, r == byteOrderMark, r == dosEndOfFile:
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
