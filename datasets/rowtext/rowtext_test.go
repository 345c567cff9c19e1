package rowtext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func sameAsStandard[R any](t *testing.T, r R) {
	t.Helper()
	var want bytes.Buffer
	standard := json.NewEncoder(&want)
	standard.SetEscapeHTML(false)
	if err := standard.Encode(r); err != nil {
		t.Fatal(err)
	}
	// The standard library writes the fields in the order of the struct, where a later format's columns come last.
	var values map[string]json.RawMessage
	if err := json.Unmarshal(want.Bytes(), &values); err != nil {
		t.Fatal(err)
	}
	var members []string
	for _, column := range row.Columns(reflect.TypeFor[R]()) {
		name := column.Tag.Get("json")
		members = append(members, fmt.Sprintf("%q:%s", name, values[name]))
	}
	if got := string(New[R]().AppendJSON(nil, &r)); got != "{"+strings.Join(members, ",")+"}" || len(members) != len(values) {
		t.Fatalf(" got %s\nwant %s", got, &want)
	}
}

func TestJSONIsThatOfTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", "6>9 5>6", `a "b" \c`, "<é\u2028小>", "\x01\x7f\n", "\xff"}
	for range 300 {
		text, known := texts[random.IntN(len(texts))], random.IntN(2) == 0
		level := row.Level{Job: text, Seq: random.Int64(), Name: row.Opt[string]{V: text, OK: known}, Par: row.Opt[int64]{V: -1, OK: !known}}
		level.Difficulty = row.Some(random.NormFloat64() * math.Pow(10, float64(random.IntN(60)-30)))
		level.DeadShare, level.Endless = row.Some(0.0), row.Some(known)
		deal := row.Deal{Deck: text}
		if known {
			level.Rules, deal.Hands = `{"goal":["1 2/3 0"]}`, texts[:random.IntN(len(texts))]
		}
		sameAsStandard(t, level)
		sameAsStandard(t, deal)
	}
}

func TestANumberThatJSONCannotHoldIsNull(t *testing.T) {
	level := row.Level{Metrics: row.Metrics{Difficulty: row.Some(math.Inf(1))}}
	if got := string(New[row.Level]().AppendJSON(nil, &level)); !strings.Contains(got, `"difficulty":null`) {
		t.Errorf("got %s", got)
	}
}

func TestCSV(t *testing.T) {
	e := New[row.Deal]()
	got := string(e.AppendCSV(e.AppendHeader(nil), &row.Deal{Job: "-x", Seq: 7, Deck: `a,"b"`, Hands: []string{"As Kd", "2c 3c"}}))
	if want := "\ufeffjob,seq,deck,hands,kitty\r\n'-x,7,\"a,\"\"b\"\"\",As Kd / 2c 3c,\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkLevel(b *testing.B) {
	level := row.Level{Job: "fifteen", ID: row.Some("3f0123456789abcdef0123456789abcd"), Puzzle: "slide", Rules: `{"goal":["1 2 3/4 5 6/7 8 0"]}`,
		Board: "4 1 3/7 2 6/0 5 8", Status: row.Optimal, Length: row.Some[int64](6), Solution: row.Some("4>7 1>4 2>1 5>2 8>5 9>8"), Solver: row.Some("ida")}
	e := New[row.Level]()
	for name, encode := range map[string]func([]byte, *row.Level) []byte{"json": e.AppendJSON, "csv": e.AppendCSV} {
		b.Run(name, func(b *testing.B) {
			var line []byte
			for b.Loop() {
				line = encode(line[:0], &level)
			}
		})
	}
}
