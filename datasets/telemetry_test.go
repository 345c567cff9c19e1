package datasets_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/xuri/excelize/v2"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// readTelemetry reads a file's text. Flags, as in "attempt=n order=newest-first", may stand before it and a |.
func readTelemetry(t *testing.T, text string) (*datasets.Telemetry, error) {
	options := datasets.TelemetryOptions{Features: []string{"x"}}
	if flags, rest, found := strings.Cut(text, " | "); found {
		text = rest
		for flag := range strings.FieldsSeq(flags) {
			switch name, value, _ := strings.Cut(flag, "="); name {
			case "order":
				options.Order = value
			case "dates":
				options.Dates = value
			case "ignore":
				options.Ignore = append(options.Ignore, value)
			default:
				options.Columns = append(options.Columns, flag)
			}
		}
	}
	return datasets.ReadTelemetry(t.Context(), strings.NewReader(text), "plays", options)
}

func summed(telemetry *datasets.Telemetry) (text string) {
	for _, level := range telemetry.Levels {
		text += fmt.Sprintf("%s %d/%d %v; ", level.Name, level.Wins, level.Attempts, level.Features)
	}
	for _, attempt := range telemetry.FirstAttempts {
		text += fmt.Sprint(telemetry.Levels[attempt.Level].Name, attempt.Won, " ")
	}
	return strings.TrimSpace(text)
}

func TestTelemetryAsPeopleSaveIt(t *testing.T) {
	const totals, attempts = "a 500/1200 map[x:1.5]; b 0/3 map[];", "a 0/1 map[]; afalse"
	for text, want := range map[string]string{
		"level,attempts,wins,x\na,1200,500,1.5\nb,3,0,\n":                                                    totals,
		"Weekly export\n\nLevel ID;Plays;Wins;X\r\na;1 000;400.0;1,5\r\nb;3;0;n/a\r\na;200;100;1,50":         totals,
		`{"level":"a","attempts":"1,200","wins":500,"x":1.5}` + "\n" + `{"wins":0,"attempts":3,"level":"b"}`: totals,
		"player,level,won\np,a,0\np,a,1":                                                                     attempts,
		"user_id\tlevel\twin\tattempt\np\ta\tyes\t2\np\ta\tno\t1":                                            attempts,
		"player,level,won,time\np,a,TRUE,2026-03-01 10:00:00\np,a,FALSE,2026-03-01T10:30:00+01:00":           attempts,
		"player,level,won,timestamp\np,a,1,1772359200\np,a,0,1772359200":                                     attempts,
		"player,level,won,time\np,a,0,35.5\np,a,1,20":                                                        attempts,
		"level,attempts,wins,x\na,1200,500,1.5\nb,3,0,\nTotal,1203,500,1.5":                                  totals,
		"player,level,won,time\np,a,1,2026-03-01 10:00:00+00\np,a,0,2026/3/1 09:00":                          attempts,
		"level,won\na,1\na,0":             "a 1/2 map[];",
		"level,won,attempt\na,0,1\na,1,2": "a 1/2 map[];",

		"level=id attempts=n wins=ok x=size | id,n,ok,size,wins\na,1200,500,1.5,1\nb,3,0,,1": totals,
		"attempts=attempt wins=won | level,won,attempt\na,true,3\na,false,1":                 "a 1/4 map[];",
		"attempt=attempts | player,level,won,attempts\np,a,1,3":                              attempts,
		"time=created_at | player,level,won,created_at\np,a,1,2026-03-02\np,a,0,2026-03-01":  attempts,
		"order=newest-first | player,level,won\np,a,1\np,a,0":                                attempts,
		"order=oldest-first | player,level,won\np,a,1\np,a,0":                                "a 1/1 map[]; atrue",
		"ignore=tries | player,level,won,tries\np,a,1,3":                                     "a 1/1 map[]; atrue",

		// A later row shows which number is the day, or a flag does, or it does not matter.
		"player,level,won,time\np,a,1,01/04/2026 02:51\np,a,0,02/03/2026 02:51\np,a,1,25/04/2026 02:51":  attempts,
		"player,level,won,time\np,a,1,4/1/2026 2:51 am\np,a,0,3/2/2026 2:51 pm\np,a,1,4/25/2026 2:51 am": attempts,
		"dates=month-first | player,level,won,time\np,a,1,4/1/26\np,a,0,3/2/26":                          attempts,
		"player,level,won,time\np,a,1,01.02.2026 10:00\np,a,0,01.02.2026 09:00":                          attempts,
	} {
		if got, err := readTelemetry(t, text); err != nil || summed(got) != want {
			t.Errorf("%q: got %+v, %v; want %s", text, got, err, want)
		}
	}
}

func TestEveryWayToLogAttemptsGivesTheSameFirstAttempts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	logs := map[string]string{}
	for player := range 40 {
		count := 0
		for level := range 5 {
			for attempt, over := 1, false; !over; attempt++ {
				won := random.IntN(2) == 0
				over, count = won || attempt == 4, count+1
				row := func(number int) string { return fmt.Sprintf("%d,%d,%v,%d\n", player, level, won, number) }
				logs["every attempt"] += row(attempt)
				logs["numbered through the game"] += row(count)
				if over {
					logs["last attempts"] += row(attempt)
					logs["last attempts from 0"] += row(attempt - 1)
				}
			}
		}
	}
	logs["a first attempt is lost"] = logs["every attempt"] + "new,0,true,2\n"
	read := func(log string) []datasets.FirstAttempt {
		got, err := readTelemetry(t, "player,level,won,attempt\n"+log)
		if err != nil {
			t.Fatal(err)
		}
		return got.FirstAttempts
	}
	want := read(logs["every attempt"])
	for name, log := range logs {
		if diff := cmp.Diff(want, read(log), cmpopts.IgnoreUnexported(datasets.FirstAttempt{})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestTelemetrySaysWhatWasLeftOut(t *testing.T) {
	const want = `read 1 row of 1 level as CSV; left out "country" and line 1`
	if got, err := readTelemetry(t, "Weekly export\n\nlevel,won,country\na,1,fr"); err != nil || got.Read != want {
		t.Errorf("got %+v, %v; want %s", got, err, want)
	}
}

func TestTelemetryThatCouldBeMisreadIsRefused(t *testing.T) {
	firstTryWins := ""
	for level := 'a'; level <= 'z'; level++ {
		firstTryWins += fmt.Sprintf("p,%c,1,1\n", level)
	}
	for text, want := range map[string]string{
		"":                                     "no line names the columns",
		"stage,tries,passed\na,1,1":            `the file has "stage", "tries" and "passed"; say which is which with --column level=NAME`,
		"level,wins,attempts\na,9,3":           "line 2: it has more wins than attempts",
		"level,won\na,maybe":                   `line 2: won is "maybe"`,
		"level,attempts,wins\na,1.200,5":       `line 2: a count is "1.200", which may have decimals or thousands`,
		"level;attempts;wins;x\na;2;1;4,585":   `x is "4,585"`,
		"level,attempts,wins,x\na,2,1,hard":    "a feature must be a number",
		"level,won,x\na,1,1\na,0,2":            `line 3: x is "2" here, and "1" in an earlier row`,
		"level,attempts,won\na,3,1":            "pass --column wins=won",
		"level,won,Won\na,1,0":                 "two columns",
		`{"level":"a","n":3,"wins":1}`:         `has "level", "n" and "wins"; say which is which with --column attempts=NAME`,
		"wins=ok | level,attempts,wins\na,1,1": `--column names "ok", and the file's columns are "level"`,
		"tries=n | level,n,wins\na,1,1":        "must be ROLE=NAME",

		"player,level,won,attempts\np,a,1,3":                              "pass --column attempt=attempts",
		"player,level,won,tries\np,a,1,3":                                 "pass --column attempt=tries",
		"level,won,tries\na,1,1\na,1,2":                                   "--column attempts=tries --column wins=won",
		"level,won,attempt\na,1,1\na,1,2":                                 "--column attempts=attempt --column wins=won",
		"player,level,won,attempt\np,a,0,1\np,a,1,2\nq,a,1,3":             "missing in 1 case of 2",
		"player,level,won\np,a,1\np,a,0":                                  "--order newest-first",
		"player,level,won,created_at\np,a,1,2026-03-02\np,a,0,2026-03-01": "--column time=created_at",

		// One player's rows are reversed, and one last attempt was logged twice.
		"player,level,won\np,a,0\np,a,1\np,b,0\np,b,1\np,c,0\np,c,1\np,d,0\np,d,1\nq,a,1\nq,a,0": "in 1 case",
		"player,level,won,attempt\nq,a,1,3\np,a,1,1\n" + firstTryWins:                            "missing in 1 case",

		"player,level,won,time\np,a,1,01/04/2026\np,a,0,02/03/2026": "--dates day-first",
		"player,level,won,time\np,a,1,25/03/26":                     "where the year is",
		"player,level,won,time\np,a,1,25/04/2026\np,a,0,03/25/2026": `line 3: time is "03/25/2026", but the dates are day-first`,
		"player,level,won,time\np,a,1,soon":                         "does not say when",
	} {
		if _, err := readTelemetry(t, text); !inputerr.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// A workbook stores a date as a number of days, which could as well be a duration.
func TestTelemetryInAWorkbook(t *testing.T) {
	workbook := func(timeColumn string) string {
		book, noon := excelize.NewFile(), time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
		for i, cells := range [][]any{{"player", "level", "won", timeColumn}, {"p", 7, true, noon.Add(time.Second)}, {"p", 7, false, noon}} {
			succeed(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells))
		}
		file, err := book.WriteToBuffer()
		succeed(t, err)
		return file.String()
	}
	if _, err := readTelemetry(t, workbook("time")); err == nil || !strings.Contains(err.Error(), "--column time=time") {
		t.Errorf("got %v", err)
	}
	for _, text := range []string{"time=time | " + workbook("time"), workbook("timestamp")} {
		if got, err := readTelemetry(t, text); err != nil || summed(got) != "7 0/1 map[]; 7false" {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestTelemetryInParquet(t *testing.T) {
	type play struct {
		Player string           `json:"player"`
		Level  int64            `json:"level"`
		Won    row.Opt[bool]    `json:"won"`
		X      row.Opt[float64] `json:"x"`
	}
	var file bytes.Buffer
	table, err := columnar.NewWriter(&file, columnar.Parquet, reflect.TypeFor[play](), nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(table.Write([]play{{Player: "p", Level: 7, Won: row.Some(false)}, {"p", 7, row.Some(true), row.Some(1.5)}}), table.Close()); err != nil {
		t.Fatal(err)
	}
	if got, err := readTelemetry(t, file.String()); err != nil || summed(got) != "7 0/1 map[x:1.5]; 7false" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := readTelemetry(t, file.String()[:file.Len()/2]); !inputerr.IsInput(err) {
		t.Errorf("half a file gave %v", err)
	}
}
