package textfile

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func TestReaderGivesCleanUTF8(t *testing.T) {
	long := strings.Repeat("é€ plain\r\n", 3000)
	for _, c := range []struct{ why, in, want string }{
		{"empty", "", ""},
		{"UTF-8", "été 小王 \ufffd\n", "été 小王 \ufffd\n"},
		{"marks of joined files", "\ufeffa\n\ufeffb", "a\nb"},
		{"UTF-16 little-endian", "\xff\xfea\x00\xe9\x00\r\x00\n\x00", "aé\n"},
		{"UTF-16 big-endian", "\xfe\xff\x00a\x5c\x0f", "a小"},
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

func TestBytesThatAreNotTextAreRefusedWithTheirLine(t *testing.T) {
	for in, want := range map[string]string{
		"a\r\nb\r\n\xe9t\xe9": "line 3: the text is not UTF-8", "\ufeff\xe9": "line 1: the text is not UTF-8", "a\n\xe5\xb0": "line 2: the text is not UTF-8",
		strings.Repeat("é\n", 9000) + "\xb5": "line 9001: ", "a\x00": "line 1: this is not text",
	} {
		if _, err := io.ReadAll(NewReader(strings.NewReader(in))); !inputerr.IsInput(err) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", in, err, want)
		}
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
		if got, _ := csv.NewReader(strings.NewReader(string(AppendCell(nil, text)) + ",")).Read(); len(got) != 2 || got[0] != want || FromCell(got[0]) != text {
			t.Errorf("%q is written %q, want %q", text, got, want)
		}
	}
}

func TestCharactersMayStraddleAnyBuffer(t *testing.T) {
	for pad := range 12 {
		want := strings.Repeat("x", pad) + strings.Repeat("♠A ♥10 小王\n", 5000)
		if got, err := io.ReadAll(NewReader(strings.NewReader(want))); err != nil || string(got) != want {
			t.Errorf("after %d letters: got %d of %d bytes, and %v", pad, len(got), len(want), err)
		}
	}
}
