package columnar

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func someLevels(n int) []row.Level {
	random := rand.New(rand.NewPCG(1, 1))
	levels := make([]row.Level, n)
	for i := range levels {
		length := row.Some(random.Int64N(30))
		levels[i] = row.Level{
			Job: "job", Seq: int64(i), Puzzle: "slide", Rules: `{"goal":["1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 0"]}`,
			ID:    row.Some(fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64())),
			Board: fmt.Sprint(random.Perm(16)), Steps: row.Some[int64](30), Draws: row.Some[int64](1),
			Status: row.Optimal, Length: length, LowerBound: length, UpperBound: length,
			Solution: row.Some(fmt.Sprint(random.Perm(int(length.V)))), Solver: row.Some("ida"), Nodes: row.Some(random.Int64N(99)),
		}
	}
	return levels
}

func write[R any](t testing.TB, format string, rows []R, atOnce int) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := NewWriter(&out, format, reflect.TypeFor[R](), map[string]string{"b": "2", "a": "1"})
	if err != nil {
		t.Fatal(err)
	}
	for some := range slices.Chunk(rows, atOnce) {
		if err := w.Write(some); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func read[R any](t testing.TB, format string, data []byte) (rows []R) {
	t.Helper()
	for batch, err := range Read(section(data), format, reflect.TypeFor[R]()) {
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, batch.([]R)...)
	}
	return rows
}

func roundTrip[R any](t *testing.T, rows []R) {
	t.Helper()
	for _, format := range []string{Parquet, Arrow} {
		data := write(t, format, rows, 1000)
		if !reflect.DeepEqual(read[R](t, format, data), rows) {
			t.Errorf("%s: %d rows came back changed", format, len(rows))
		}
		if n, err := Count(section(data), format); n != int64(len(rows)) || err != nil {
			t.Errorf("%s: Count = %d, %v; want %d", format, n, err, len(rows))
		}
		if !bytes.Equal(data, write(t, format, rows, 77)) {
			t.Errorf("%s: the bytes depend on how the rows were divided", format)
		}
	}
}

func TestRowsComeBackAsWritten(t *testing.T) {
	count := groupRows + 5000
	if testing.Short() {
		count = 1500
	}
	levels := someLevels(count)
	for i := 0; i < count; i += 7 {
		levels[i].Name, levels[i].Solution = row.Some(""), row.Opt[string]{}
		levels[i].Difficulty, levels[i].Endless = row.Some(float64(i)/3), row.Some(i%2 == 0)
	}
	roundTrip(t, levels)
	roundTrip(t, []row.Deal{{Job: "a", Hands: []string{"As", "", "2c"}}, {Hands: []string{}, Kitty: row.Some("RJ")}})
	roundTrip(t, []row.Difficulty{{Job: "a", Difficulty: 0.125, Count: 1 << 50}})
	roundTrip[row.Sample](t, nil)
}

func TestNumbersOfEveryWidthComeBack(t *testing.T) {
	type numbered struct {
		Always int64           `json:"always"`
		Seldom row.Opt[int64]  `json:"seldom"`
		ID     row.Opt[string] `json:"id"`
	}
	random := rand.New(rand.NewPCG(2, 2))
	for _, count := range []int{1, 2, 8, 9, 257, 1500} {
		for width := range 65 {
			rows := make([]numbered, count)
			for i := range rows {
				rows[i].Always = int64(random.Uint64() >> (64 - width))
				if random.IntN(4) < width%5 {
					rows[i].Seldom, rows[i].ID = row.Some(-rows[i].Always), row.Some(fmt.Sprint(rows[i].Always)[1:])
				}
			}
			data := write(t, Parquet, rows, count)
			if !slices.Equal(read[numbered](t, Parquet, data), rows) {
				t.Errorf("%d numbers of %d bits came back changed", count, width)
			}
		}
	}
}

// fastparquet cannot read the delta encodings.
func TestOnlyPlainAndDictionaryEncodingsAreUsed(t *testing.T) {
	reader, err := file.NewParquetReader(section(write(t, Parquet, someLevels(100), 100)))
	if err != nil {
		t.Fatal(err)
	}
	allowed := []parquet.Encoding{parquet.Encodings.Plain, parquet.Encodings.RLE, parquet.Encodings.RLEDict}
	for i := range reader.MetaData().NumColumns() {
		chunk, err := reader.MetaData().RowGroup(0).ColumnChunk(i)
		if err != nil {
			t.Fatal(err)
		}
		for _, encoding := range chunk.Encodings() {
			if !slices.Contains(allowed, encoding) {
				t.Errorf("column %s uses %s", chunk.PathInSchema(), encoding)
			}
		}
	}
}

// Readers skip a row group by its statistics, so wrong ones would lose rows.
func TestStatisticsHoldTheRangeAndTheNulls(t *testing.T) {
	type numbered struct {
		Few  row.Opt[int64] `json:"few"`
		Many int64          `json:"many"`
		None row.Opt[int64] `json:"none"`
	}
	rows := make([]numbered, 3000)
	for i := range rows {
		rows[i] = numbered{Few: row.Opt[int64]{V: int64(i%400 - 5), OK: i%3 > 0}, Many: int64(7 - i)}
	}
	reader, err := file.NewParquetReader(section(write(t, Parquet, rows, 100)))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"1000 nulls, -5 to 394", "0 nulls, -2992 to 7", "3000 nulls"} {
		chunk, err := reader.MetaData().RowGroup(0).ColumnChunk(i)
		if err != nil {
			t.Fatal(err)
		}
		statistics, err := chunk.Statistics()
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(statistics.NullCount(), " nulls")
		if numbers := statistics.(*metadata.Int64Statistics); numbers.HasMinMax() {
			got += fmt.Sprint(", ", numbers.Min(), " to ", numbers.Max())
		}
		if got != want {
			t.Errorf("column %d has %s, want %s", i, got, want)
		}
	}
}

func TestDictionariesOfEverySizeComeBack(t *testing.T) {
	for _, entries := range []int{1, 2, 255, 256, 257, 2000} {
		rows := make([]row.Draw, 5*entries+3)
		for i := range rows {
			rows[i] = row.Draw{Outcome: fmt.Sprint(i / 5 % entries), Count: int64(i / 5 % entries)}
		}
		roundTrip(t, rows)
	}
}

func TestAFileOpensAfterFieldsAreAdded(t *testing.T) {
	got := read[row.Length](t, Parquet, write(t, Parquet, []row.Draw{{Job: "a", Outcome: "kept", Count: 3}}, 1))
	if want := []row.Length{{Job: "a", Count: 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkWriteLevels(b *testing.B) {
	levels := someLevels(2 * groupRows)
	for b.Loop() {
		write(b, Parquet, levels, 256)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(levels)), "ns/row")
}
