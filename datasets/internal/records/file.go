// Package records reads users' files of levels, deals and telemetry as a stream: line by line, or as the rows of a
// table or of JSON Lines. It keeps line numbers, applies the flags that all such files share, and notes what it
// assumed and left out.
package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	// MaxLine is the most bytes that a line may hold.
	MaxLine = 1 << 20

	// MaxHeadLines is the most lines that Head returns.
	MaxHeadLines = 50

	maxHeadBytes = 64 << 10
)

// Options are what the user declares about a file.
type Options struct {
	Encoding  string
	SkipLines int
	Ignore    []string
}

// Check returns what is wrong with the options, whatever the file.
func (o Options) Check() error {
	_, err := o.encoding()
	return err
}

func (o Options) encoding() (encoding.Encoding, error) {
	if o.Encoding == "" {
		return encoding.Nop, nil
	}
	named, err := htmlindex.Get(o.Encoding)
	if err != nil || named == encoding.Replacement {
		return nil, inputerr.Inputf("--encoding %s is not known; give a name such as gbk, shift_jis, windows-1251 or utf-16le", phrase.Quote(o.Encoding))
	}
	return named, nil
}

// Flags returns the options as they would be typed.
func (o Options) Flags() string {
	var flags []string
	if o.Encoding != "" {
		flags = append(flags, "--encoding "+o.Encoding)
	}
	if o.SkipLines > 0 {
		flags = append(flags, fmt.Sprintf("--skip-lines %d", o.SkipLines))
	}
	for _, name := range o.Ignore {
		flags = append(flags, fmt.Sprintf("--ignore %q", name))
	}
	return strings.Join(flags, " ")
}

// Ignores reports whether a field or column is to be left out.
func (o Options) Ignores(name string) bool {
	return slices.ContainsFunc(o.Ignore, func(ignored string) bool { return SameName(ignored, name) })
}

// SameName reports whether two names differ at most in letter case and in what joins their words.
func SameName(a, b string) bool {
	bare := func(r rune) rune {
		if strings.ContainsRune(" _-", r) {
			return -1
		}
		return r
	}
	return strings.EqualFold(strings.Map(bare, a), strings.Map(bare, b))
}

// A File is the text of a user's file, after the lines that were skipped.
type File struct {
	Options
	Name  string
	Notes *Notes
	Text  *bufio.Reader // for a parser that does not go by lines
	Line  int           // the number of the line last read or skipped

	decoded *textfile.Reader
}

// Open starts to read a file, and waits for its first line. The name is for messages. Several files may share notes.
func Open(r io.Reader, name string, options Options, notes *Notes) (*File, error) {
	named, err := options.encoding()
	if err != nil {
		return nil, err
	}
	if options.Encoding != "" {
		notes.Assume("the encoding " + options.Encoding)
	}
	f := &File{Options: options, Name: name, Notes: notes, decoded: textfile.Decode(r, named)}
	f.Text = bufio.NewReaderSize(f.decoded, maxHeadBytes)
	notes.watch(f.decoded)
	for f.Line < options.SkipLines {
		if _, err := f.ReadLine(); errors.Is(err, io.EOF) {
			return nil, f.Errorf(0, "--skip-lines is %d, but the file has only %s", options.SkipLines, phrase.Count(f.Line, "line"))
		} else if err != nil {
			return nil, err
		}
		notes.LeaveOutLine(f.Line)
	}
	first, err := PeekLine(f.Text, 0, 16)
	for _, kind := range otherKinds {
		if bytes.HasPrefix(first, []byte(kind.start)) {
			return nil, f.Errorf(0, "this is %s, not text; %s", kind.name, kind.remedy)
		}
	}
	if inputerr.IsInput(err) {
		return nil, f.Errorf(0, "%w; for UTF-16 without a byte-order mark, pass --encoding utf-16le", err)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, inputerr.At(name, 0, err)
	}
	return f, nil
}

// otherKinds are the files that people give by mistake, by their first characters.
var otherKinds = []struct{ start, name, remedy string }{
	{"PK\x03\x04", "a workbook or a zip archive", "save it as CSV, or unpack it"},
	{"\x1f‹", "a gzip archive", "unpack it"},
	{"PAR1\x15", "a Parquet table", "puzzlemill export writes a run's rows as text"},
	{"%PDF-", "a PDF document", "save it as plain text"},
	{`{\rtf`, "a rich-text document", "save it as plain text"},
}

// Errorf returns an input error at a line of the file, or for all of it if the line is 0.
func (f *File) Errorf(line int, format string, args ...any) error {
	return inputerr.At(f.Name, line, inputerr.Inputf(format, args...))
}

// ReadLine returns the next line without its end, or io.EOF. What a failed read cut short is not a line.
func (f *File) ReadLine() (string, error) {
	line, err := f.Text.ReadSlice('\n')
	for errors.Is(err, bufio.ErrBufferFull) && len(line) <= MaxLine {
		var more []byte
		line = slices.Clone(line) // the next read overwrites the buffer
		more, err = f.Text.ReadSlice('\n')
		line = append(line, more...)
	}
	text := bytes.TrimSuffix(line, []byte("\n"))
	switch {
	case len(text) > MaxLine:
		return "", f.Errorf(f.Line+1, "the line is longer than the limit of 1 MB; put each entry on a line of its own")
	case err != nil && !errors.Is(err, io.EOF):
		return "", inputerr.At(f.Name, 0, err)
	case len(line) == 0:
		return "", io.EOF
	}
	f.Line++
	return string(text), nil
}

// PeekLine returns the next bytes, up to the first line end at or after an offset, or up to the limit. It waits for no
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

// Head returns the lines that decide a file's shape, and leaves them to be read: the next 50, or 64 KB of them, or as
// few as are enough. Enough may be nil.
func (f *File) Head(enough func(head []string) bool) (head []string, err error) {
	for from := 0; len(head) < MaxHeadLines && from < maxHeadBytes; {
		peeked, err := PeekLine(f.Text, from, maxHeadBytes)
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return nil, inputerr.At(f.Name, 0, err)
		}
		head, from = append(head, strings.TrimSuffix(string(peeked[from:]), "\n")), len(peeked)
		if ended || enough != nil && enough(head) {
			break
		}
	}
	return head, nil
}
