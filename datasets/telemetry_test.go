package datasets_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/row"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func readTelemetry(t *testing.T, text string) (*datasets.Telemetry, error) {
	return datasets.ReadTelemetry(t.Context(), strings.NewReader(text), "plays", datasets.TelemetryOptions{Features: []string{"x"}})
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
	const totals, attempts = "a 500/1200 map[x:1.5]; b 0/3 map[];", "a 1/2 map[]; afalse"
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
		"level,won\na,1\na,0": "a 1/2 map[];",
	} {
		if got, err := readTelemetry(t, text); err != nil || summed(got) != want {
			t.Errorf("%q: got %+v, %v; want %s", text, got, err, want)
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
	for text, want := range map[string]string{
		"":                                        "no line names the columns",
		"stage,tries,passed\na,1,1":               "no line names the columns level, attempts and wins",
		"level,wins,attempts\na,9,3":              "line 2: it has more wins than attempts",
		"level,won\na,maybe":                      `line 2: won is "maybe"`,
		"level,attempts,wins\na,1.200,5":          `line 2: a count is "1.200", which may have decimals or thousands`,
		"level;attempts;wins;x\na;2;1;4,585":      `x is "4,585"`,
		"level,attempts,wins,x\na,2,1,hard":       "a feature must be a number",
		"level,won,x\na,1,1\na,0,2":               `line 3: x is "2" here, and "1" in an earlier row`,
		"level,attempts,won\na,3,1":               "leave one out with --ignore",
		"level,won,Won\na,1,0":                    "two columns",
		"player,level,won,time\np,a,1,01/02/2026": "--ignore time",
	} {
		if _, err := readTelemetry(t, text); !inputerr.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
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
	if got, err := readTelemetry(t, file.String()); err != nil || summed(got) != "7 1/2 map[x:1.5]; 7false" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := readTelemetry(t, file.String()[:file.Len()/2]); !inputerr.IsInput(err) {
		t.Errorf("half a file gave %v", err)
	}
}
