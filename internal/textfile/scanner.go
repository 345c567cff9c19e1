package textfile

import (
	"bufio"
	"errors"
	"io"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

// MaxLine is the most bytes that a line may hold.
const MaxLine = 1 << 20

// A Scanner reads the lines of a user's file, through NewReader, and counts them.
type Scanner struct {
	lines  *bufio.Scanner
	source *watched
	name   string
	line   int
}

// NewScanner returns a Scanner whose errors name the file so.
func NewScanner(r io.Reader, name string) *Scanner {
	s := &Scanner{source: &watched{Reader: NewReader(r)}, name: name}
	s.lines = bufio.NewScanner(s.source)
	s.lines.Buffer(make([]byte, 64<<10), MaxLine+1)
	s.lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		// What a failed read cut short is not a line.
		return bufio.ScanLines(data, atEOF && errors.Is(s.source.err, io.EOF))
	})
	return s
}

// watched is a reader that remembers its last error.
type watched struct {
	io.Reader
	err error
}

func (w *watched) Read(p []byte) (n int, err error) {
	n, w.err = w.Reader.Read(p)
	return n, w.err
}

// Scan moves to the next line, and reports whether there is one.
func (s *Scanner) Scan() bool {
	if !s.lines.Scan() {
		return false
	}
	s.line++
	return true
}

// Bytes returns the line without its end. It lasts until the next Scan.
func (s *Scanner) Bytes() []byte { return s.lines.Bytes() }

// Text returns the line without its end.
func (s *Scanner) Text() string { return s.lines.Text() }

// Line returns the line's number, from 1.
func (s *Scanner) Line() int { return s.line }

// Err returns what stopped Scan before the end of the file: an inputerr.Input if the file is to blame.
func (s *Scanner) Err() error {
	err := s.lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return inputerr.At(s.name, s.line+1, inputerr.Inputf("the line is longer than the limit of 1 MB; put each entry on a line of its own"))
	case inputerr.IsInput(err):
		return inputerr.At(s.name, 0, err)
	}
	return err
}
