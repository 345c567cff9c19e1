package records

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/xuri/excelize/v2"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantRows(t *testing.T, r io.Reader, options Options, want ...string) {
	t.Helper()
	if got, err := readRows(r, options); err != nil || !slices.Equal(got, want) {
		t.Errorf("\n got %q, %v\nwant %q", got, err, want)
	}
}

func wantRefusal(t *testing.T, r io.Reader, options Options, want string) {
	t.Helper()
	if _, err := readRows(r, options); !inputerr.IsInput(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func gzipped(t *testing.T, content []byte) *bytes.Buffer {
	packed := new(bytes.Buffer)
	w := gzip.NewWriter(packed)
	_, err := w.Write(content)
	check(t, err, w.Close())
	return packed
}

func TestGzip(t *testing.T) {
	joined := io.MultiReader(gzipped(t, []byte("level,won\na,1\n")), gzipped(t, []byte("\xe9,0\n")))
	wantRows(t, joined, Options{Encoding: "windows-1252"}, "2: level|won = a|1", "3: level|won = é|0", "read it as CSV; assumed the encoding windows-1252")
	cut := gzipped(t, []byte("level,won\n"+strings.Repeat("a,1\n", 100)))
	cut.Truncate(cut.Len() - 4)
	wantRefusal(t, cut, Options{}, "cut short")
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Plays")
	rounded, styleErr := book.NewStyle(&excelize.Style{NumFmt: 1})
	check(t, err, styleErr, book.SetCellValue("Sheet1", "A1", "Notes"),
		book.SetSheetRow("Plays", "A2", &[]any{"level", "size", "won"}),
		book.SetSheetRow("Plays", "A3", &[]any{"a\t\"b\"\nc", 2.25, true}), book.SetCellStyle("Plays", "B3", "B3", rounded),
		book.SetSheetRow("Plays", "A5", &[]any{123456789012345}))
	content, err := book.WriteToBuffer()
	check(t, err)
	wantRows(t, bytes.NewReader(content.Bytes()), Options{Sheet: "plays"},
		"3: level|size|won = a\t\"b\"\nc|2.25|1", "5: level|size|won = 123456789012345||", `read it as the sheet "Plays" of a workbook; left out the sheet "Sheet1"`)
	wantRefusal(t, bytes.NewReader(content.Bytes()), Options{}, `--sheet reads another sheet: ["Plays"]`)
	wantRefusal(t, content, Options{Sheet: "x"}, `one of ["Sheet1" "Plays"]`)
}

func TestAMergedCellGivesItsValueToEachOfItsRows(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"level", "size", "pour"}, {"a", 1, "one"}, {"b", 2}, {"c", 3}, {"d", 4}} {
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	check(t, book.MergeCell("Sheet1", "C2", "C4"))
	content, err := book.WriteToBuffer()
	check(t, err)
	wantRows(t, content, Options{}, "2: level|size|pour = a|1|one", "3: level|size|pour = b|2|one", "4: level|size|pour = c|3|one",
		"5: level|size|pour = d|4|", `read it as the sheet "Sheet1" of a workbook`)
}

func TestAWorkbookPastALimitIsNotUnpacked(t *testing.T) {
	for name, limit := range map[string]uint64{"xl/worksheets/sheet1.xml": maxWorkbook, "xl/sharedStrings.xml": maxSharedTexts, "xl/styles.xml": maxOtherPart} {
		var content bytes.Buffer
		w := zip.NewWriter(&content)
		_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: limit + 1})
		check(t, err, w.Close())
		wantRefusal(t, &content, Options{}, fmt.Sprintf("past the limit of %d MB", limit>>20))
	}
}

// parquetOf returns a table with a column of a type that is not read, and then a binary one for each name.
func parquetOf(t testing.TB, cell string, names ...string) []byte {
	required := parquet.Repetitions.Required
	fields := schema.FieldList{schema.MustGroup(schema.NewGroupNodeLogical("odd", required,
		schema.FieldList{schema.NewByteArrayNode("a", required, -1), schema.NewByteArrayNode("b", required, -1)}, schema.MapLogicalType{}, -1))}
	for _, name := range names {
		fields = append(fields, schema.NewByteArrayNode(name, required, -1))
	}
	var content bytes.Buffer
	w := file.NewParquetWriter(&content, schema.MustGroup(schema.NewGroupNode("schema", required, fields, -1)))
	group, err := w.AppendRowGroupChecked()
	check(t, err)
	for range len(names) + 2 {
		column, err := group.NextColumn()
		check(t, err)
		_, err = column.(*file.ByteArrayColumnChunkWriter).WriteBatch([]parquet.ByteArray{[]byte(cell), {0xff, 0}}, nil, nil)
		check(t, err, column.Close())
	}
	check(t, group.Close(), w.Close())
	return content.Bytes()
}

func TestParquet(t *testing.T) {
	content := parquetOf(t, "é", "level", "won")
	for _, r := range []io.Reader{bytes.NewReader(content), gzipped(t, content)} {
		wantRows(t, r, Options{}, "1: level|won = é|é", "2: level|won = ff00|ff00", `read it as Parquet; left out "odd"`)
	}
}

// TestADamagedFooterAsksForLittleMemory puts a very large number in place of each byte of a footer in turn.
func TestADamagedFooterAsksForLittleMemory(t *testing.T) {
	content := parquetOf(t, "a", "level")
	end := len(content) - 8
	length := int(binary.LittleEndian.Uint32(content[end:]))
	for at := end - length; at < end; at++ {
		damaged := slices.Concat(content[:at], []byte("\xfe\xff\xff\xff\x0f"), content[at+1:end])
		damaged = append(binary.LittleEndian.AppendUint32(damaged, uint32(length+4)), "PAR1"...)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readRows(bytes.NewReader(damaged), Options{})
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 64<<20 || err != nil && !inputerr.IsInput(err) {
			t.Errorf("byte %d: %d MB, and the error %v", at, taken>>20, err)
		}
	}
}

func TestAFolderOfPartsIsOneTable(t *testing.T) {
	dir := t.TempDir()
	open := func(name string, content []byte) io.Reader {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
		parts, err := OpenParts(dir)
		check(t, err)
		t.Cleanup(func() { _ = parts.Close() })
		return parts
	}
	open("day=10/0.parquet", parquetOf(t, "b", "level"))
	open("_temporary/0.parquet", nil)
	wantRows(t, open("day=9/0.parquet", parquetOf(t, "a", "level")), Options{},
		"1: level|day = a|9", "2: level|day = ff00|9", "3: level|day = b|10", "4: level|day = ff00|10", "read it as Parquet")
	wantRefusal(t, open("z.parquet", parquetOf(t, "c", "level", "won")), Options{}, "z.parquet: this part has other columns")
}
