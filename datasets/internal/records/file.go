// Package records reads users' files of levels, deals and telemetry as a stream: line by line, or as the rows of a
// table or of JSON Lines. The file may be text, an .xlsx workbook or Parquet, and any of them packed by gzip. The
// package keeps line numbers, applies the flags that all such files share, and notes what it assumed and left out.
package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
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
	Sheet     string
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
	if o.Sheet != "" {
		flags = append(flags, fmt.Sprintf("--sheet %q", o.Sheet))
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

var number = regexp.MustCompile(`\d+`)

// Naturally orders names as people do, with 2 before 10 and without regard to case.
func Naturally(a, b string) int {
	padded := func(name string) string {
		return number.ReplaceAllStringFunc(strings.ToLower(name), func(digits string) string { return fmt.Sprintf("%020s", digits) })
	}
	return cmp.Or(strings.Compare(padded(a), padded(b)), strings.Compare(a, b))
}

// A File is the text of a user's file, after the lines that were skipped.
type File struct {
	Options
	Name  string
	Notes *Notes
	Text  *bufio.Reader // for a parser that does not go by lines
	Line  int           // the number of the line last read or skipped

	otherSheets []string // of a workbook
}

// Open starts to read a file. The name is for messages. Several files may share notes.
func Open(r io.Reader, name string, options Options, notes *Notes) (*File, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	f := &File{Options: options, Name: name, Notes: notes}
	notes.converted = false
	text, err := f.text(r)
	if err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	f.Text = bufio.NewReaderSize(text, maxHeadBytes)
	for range options.SkipLines {
		if _, err := f.ReadLine(); errors.Is(err, io.EOF) {
			return nil, f.Errorf(0, "--skip-lines is %d, but the file has only %s", options.SkipLines, phrase.Count(f.Line, "line"))
		} else if err != nil {
			return nil, err
		}
		notes.LeaveOutLine(f.Line)
	}
	return f, nil
}

// OpenText is Open for a file that must be UTF-8 text, since no flag says how to read it.
func OpenText(r io.Reader, name string) *File {
	return &File{Name: name, Notes: new(Notes), Text: bufio.NewReaderSize(textfile.NewReader(r), maxHeadBytes)}
}

// OtherSheets returns what to add to a message that nothing was found: the sheets of a workbook that were not read.
func (f *File) OtherSheets() string {
	if len(f.otherSheets) == 0 {
		return ""
	}
	return fmt.Sprintf(" (--sheet reads another sheet: %q)", f.otherSheets)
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

// Head returns the lines that decide a file's shape, and leaves them to be read: the next 50, or 64 KB of them, or as
// few as are enough. Enough may be nil.
func (f *File) Head(enough func(head []string) bool) (head []string, err error) {
	var text []byte
	for len(head) < MaxHeadLines && len(text) < maxHeadBytes {
		line, err := f.Text.ReadSlice('\n')
		last := errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !last {
			return nil, inputerr.At(f.Name, 0, err)
		}
		text, head = append(text, line...), append(head, strings.TrimSuffix(string(line), "\n"))
		if last || enough != nil && enough(head) {
			break
		}
	}
	f.Text = bufio.NewReaderSize(io.MultiReader(bytes.NewReader(text), f.Text), maxHeadBytes)
	return head, nil
}
