package textfile

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

func TestReaderGivesCleanUTF8(t *testing.T) {
	long := strings.Repeat("é€ plain\r\n", 3000)
	for _, c := range []struct{ why, in, want string }{
		{"empty", "", ""},
		{"UTF-8", "été 小王\n", "été 小王\n"},
		{"marks of joined files", "\ufeffa\n\ufeffb", "a\nb"},
		{"UTF-16 little-endian", "\xff\xfea\x00\xe9\x00\r\x00\n\x00", "aé\n"},
		{"UTF-16 big-endian", "\xfe\xff\x00a\x5c\x0f", "a小"},
		{"Windows-1252", "\xe9t\xe9 \x80 \xe9", "été € é"},
		{"Windows line ends", "a\r\n\r\nb\r\n\x1a", "a\n\nb\n"},
		{"old Mac line ends", "a\r\rb\r", "a\n\nb\n"},
		{"line ends converted twice", "a\r\r\n\r\r\nb", "a\n\nb"},
		{"longer than any buffer", long, strings.ReplaceAll(long, "\r", "")},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.in), iotest.OneByteReader(strings.NewReader(c.in))} {
			if got, err := io.ReadAll(NewReader(r)); err != nil || string(got) != c.want {
				t.Errorf("%s: got %.40q, %v; want %.40q", c.why, got, err, c.want)
			}
		}
	}
}

func TestScannerNamesWhatItCannotRead(t *testing.T) {
	for in, want := range map[string]string{
		"some text and then a \x00":            "f: this is not text",
		"a\n" + strings.Repeat("b", MaxLine+1): "f: line 2: the line is longer than the limit of 1 MB",
	} {
		s := NewScanner(strings.NewReader(in), "f")
		for s.Scan() {
		}
		if err := s.Err(); !inputerr.IsInput(err) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", in, err, want)
		}
	}
}

func TestScannerTakesALineAtTheLimit(t *testing.T) {
	s := NewScanner(strings.NewReader(strings.Repeat("b", MaxLine)+"\r\n"), "f")
	if !s.Scan() || len(s.Bytes()) != MaxLine || s.Line() != 1 {
		t.Errorf("got %d bytes on line %d, %v", len(s.Bytes()), s.Line(), s.Err())
	}
}

func TestScannerDropsALineCutByAFailedRead(t *testing.T) {
	broken := errors.New("disk")
	s := NewScanner(io.MultiReader(strings.NewReader(strings.Repeat("whole\n", 100)+"cu"), iotest.ErrReader(broken)), "f")
	for s.Scan() {
		if s.Text() != "whole" {
			t.Errorf("got the line %q", s.Text())
		}
	}
	if !errors.Is(s.Err(), broken) {
		t.Errorf("got %v", s.Err())
	}
}

func TestFields(t *testing.T) {
	for line, want := range map[string][]string{
		`a, b ,,`:                {"a", "b", "", ""},
		`a; "1,2;3" ;" x ""y"""`: {"a", "1,2;3", ` x "y"`},
		"a\t\t1,2":               {"a", "", "1,2"},
		`5" disk|b`:              {`5" disk`, "b"},
		`"a,b"`:                  {"a,b"},
	} {
		if got, closed := Fields(line, Delimiter(line)); !closed || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", line, got, closed, want)
		}
	}
	if _, closed := Fields(`a,"b`, ','); closed {
		t.Error("an open quote went unseen")
	}
	if got := DeclaredDelimiter("sep=;"); got != ';' {
		t.Errorf("sep=; declares %q", got)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\r\x00"))
	f.Add([]byte("\xe9\r\r\n\xef\xbb\xbf"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := io.ReadAll(NewReader(strings.NewReader(string(data))))
		if err != nil && !inputerr.IsInput(err) || !utf8.Valid(got) || strings.ContainsAny(string(got), "\r\x00\ufeff") {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestCellsStayText(t *testing.T) {
	guarded := []string{"=1+1", "+1", "-/AB", "@x", " =1", "\t=1", "'=1", "''-", "1/2", "1 2/3", "1/0/2", "1-2", "3:4", "007", "1.50", "1e5", "50%", "1 2",
		"2026-03-01", "2026-03-01 10:30", "Mar 1", "1-Mar", "TRUE", "#N/A", "123456789012345678901234567e8901"}
	plain := []string{"", "7", "0", "'tis", "Level 1", "1 2/3 0", "1 2 3/4 5 0", "AB/BA/-:1", "6>9", "#1", "# 1/2 0", "a;=1", `say "x"`, "a\nb", " a ",
		"3f0123456789abcdef0123456789abcd"}
	for _, text := range slices.Concat(guarded, plain) {
		want := text
		if slices.Contains(guarded, text) {
			want = "'" + text
		}
		if got, _ := Fields(string(AppendCell(nil, text)), ','); len(got) != 1 || got[0] != want || FromCell(got[0]) != text {
			t.Errorf("%q is written %q, want %q", text, got, want)
		}
	}
}
