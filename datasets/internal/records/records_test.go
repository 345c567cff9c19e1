package records

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// readRows describes each row of a file that has a level column, and then the notes or the error.
func readRows(r io.Reader, options Options) (got []string, err error) {
	var notes Notes
	f, err := Open(r, "f", options, &notes)
	if err != nil {
		return nil, err
	}
	for row, err := range f.Rows(func(names []string) bool { return slices.Contains(names, "level") }, "level and won") {
		switch {
		case err != nil:
			return got, err
		case row.Err != nil:
			got = append(got, fmt.Sprintf("%d: %.21s", row.Line, row.Err))
		default:
			got = append(got, fmt.Sprintf("%d: %s = %s", row.Line, strings.Join(row.Names, "|"), strings.Join(row.Cells, "|")))
		}
	}
	return append(got, notes.Summary("it")), nil
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		why, content string
		options      Options
		want         []string
	}{
		{"a title, a short row and joined files", "sep=;\nPlays, March\nlevel; won\n a ;1\n;\nlevel;won\n'007", Options{},
			[]string{"4: level|won = a|1", "7: level|won = 007|", "read it as CSV; left out line 2"}},
		{"line ends in a cell", "level\twon\n\"a\nb\"\t1\nc\t0", Options{}, []string{"2: level|won = a\nb|1", "4: level|won = c|0", "read it as TSV"}},
		{"a missing quote spoils one row", "level,won\n\"a,1\n\"b\",0\nc,1,2", Options{},
			[]string{`2: a closing " is missin`, "3: level|won = b|0", "4: the row has 3 cells b", "read it as CSV"}},
		{"the flags", "level,x\nlevel,Play Time,won\n\xb9\xd8,3,1", Options{Encoding: "GBK", SkipLines: 1, Ignore: []string{"play_time"}},
			[]string{"3: level|won = 关|1", `read it as CSV; assumed the encoding GBK; left out "Play Time" and line 1`}},
		{"JSON Lines", `{"level": "\u00e9", "t": 3}` + "\n\n" + `{"won": [1], "level": null}` + "\n{\"level\": 1\n{} {}\n{\"level\": 1, \"level\": 2}", Options{Ignore: []string{"t"}},
			[]string{"1: level = é", "3: level|won = |[1]", "4: this line is not one ", "5: this line is not one ", "6: this line is not one ", `read it as JSON Lines; left out "t"`}},
	} {
		if got, err := readRows(strings.NewReader(c.content), c.options); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q, %v\nwant %q", c.why, got, err, c.want)
		}
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	for _, c := range []struct {
		content string
		options Options
		want    string
	}{
		{"PK\x03\x04\x14\x00", Options{}, "f: this workbook is damaged"},
		{"\x1f\x8b\x08\x00", Options{}, "f: this gzip file is damaged"},
		{"PAR1\x15", Options{}, "f: this Parquet file is damaged"},
		{"\xd0\xcf\x11\xe0", Options{}, "f: this is an .xls workbook"},
		{"l\x00e\x00", Options{}, "f: line 1: this is not text"},
		{"level,won\n\xe9,1", Options{}, "f: line 2: the text is not UTF-8; pass --encoding windows-1252"},
		{"level,won\n\xe9,1", Options{Encoding: "utf-8"}, "f: line 2: the text is not in the encoding"},
		{"level,won\n", Options{Sheet: "a"}, "f: --sheet is for"},
		{"level,won\n" + strings.Repeat("b", MaxLine+1), Options{}, "f: line 2: the line is longer than the limit of 1 MB"},
		{"a,b\n1,2", Options{}, "f: no line names the columns level and won"},
		{"a\n", Options{SkipLines: 2}, "f: --skip-lines is 2, but the file has only 1 line"},
		{"a\n", Options{Encoding: "klingon"}, `--encoding "klingon" is not known`},
	} {
		if _, err := readRows(strings.NewReader(c.content), c.options); !inputerr.IsInput(err) || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.20q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestALineAtTheLimitIsRead(t *testing.T) {
	long := strings.Repeat("0123456", MaxLine)[:MaxLine]
	f, err := Open(strings.NewReader(long+"\r\n"), "f", Options{}, new(Notes))
	if err != nil {
		t.Fatal(err)
	}
	if line, err := f.ReadLine(); line != long || err != nil {
		t.Errorf("got %d bytes, %v", len(line), err)
	}
}

func TestAFailedReadIsNoFaultOfTheFile(t *testing.T) {
	broken := errors.New("disk")
	got, err := readRows(io.MultiReader(strings.NewReader("level,won\n"+strings.Repeat("a,1\n", 100)+"cu"), iotest.ErrReader(broken)), Options{})
	if len(got) != 100 || !errors.Is(err, broken) || inputerr.IsInput(err) {
		t.Errorf("got %d rows, %v", len(got), err)
	}
}

func TestFields(t *testing.T) {
	for line, want := range map[string][]string{
		`a, b ,,`:                {"a", "b", "", ""},
		`a; "1,2;3" ;" x ""y"""`: {"a", "1,2;3", `x "y"`},
		"a\t\t \"1,2\"":          {"a", "", "1,2"},
		`"a" or "b",c`:           {`a or "b"`, "c"},
		`5" disk|b`:              {`5" disk`, "b"},
		`"Big" one,"a,", "b"`:    {"Big one", "a,", "b"},
	} {
		if got, closed := Fields(nil, line, Delimiter(line)); !closed || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", line, got, closed, want)
		}
	}
	if _, closed := Fields(nil, `a,"b`, ','); closed {
		t.Error("an open quote went unseen")
	}
}

// FuzzRows also checks that a cell which puzzlemill wrote comes back, whatever was parsed before it.
func FuzzRows(f *testing.F) {
	f.Add("level,won\n\"a\nb\" ,1\n")
	f.Add(`{"level": [1, {"a": "\n"}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := readRows(strings.NewReader(content), Options{}); err != nil && !inputerr.IsInput(err) {
			t.Fatal(err)
		}
		text := strings.TrimSpace(strings.ReplaceAll(content, "\r", ""))
		if got, closed := Fields(nil, string(textfile.AppendCell(nil, text)), ','); !closed || len(got) != 1 || textfile.FromCell(got[0]) != text {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}

func BenchmarkRows(b *testing.B) {
	const rows = 100_000
	for name, content := range map[string]string{
		"csv":    "player,level,won\n" + strings.Repeat("p1234567,3f0123456789abcdef0123456789abcd,1\n", rows),
		"quoted": "player,level,won\n" + strings.Repeat(`"p1234567","3f0123456789abcdef0123456789abcd",1`+"\n", rows),
		"jsonl":  strings.Repeat(`{"player": "p1234567", "level": "3f0123456789abcdef0123456789abcd", "won": true}`+"\n", rows),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f, _ := Open(strings.NewReader(content), "f", Options{}, new(Notes))
				for range f.Rows(func([]string) bool { return true }, "") {
					continue
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}
