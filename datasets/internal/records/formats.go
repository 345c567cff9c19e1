package records

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// The first bytes of the formats that are not text.
const (
	gzipStart     = "\x1f\x8b"
	workbookStart = "PK\x03\x04"
	parquetStart  = "PAR1\x15"
	partsStart    = "\x00parts\n" // of the rows that OpenParts gives
)

// unreadFormats are the files that people give by mistake, by their first bytes.
var unreadFormats = map[string]string{
	"\xd0\xcf\x11\xe0": "this is an .xls workbook, or one with a password; save it as .xlsx or CSV",
	"%PDF-":            "this is a PDF document; save it as plain text",
	`{\rtf`:            "this is a rich-text document; save it as plain text",
}

const encodingRemedy = "pass --encoding windows-1252 for Excel's CSV, or another name, such as gbk or shift_jis"

// text returns a file's content as text. A workbook or a Parquet table becomes TSV, so that a reader of rows need not
// know where they came from.
func (f *File) text(r io.Reader) (io.Reader, error) {
	in := bufio.NewReader(r)
	if startsWith(in, gzipStart) {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, damaged("gzip file", err)
		}
		r = gzipReader{unpacked}
		in = bufio.NewReader(r)
	}
	switch {
	case startsWith(in, workbookStart):
		return f.workbookText(in)
	case f.Sheet != "":
		return nil, inputerr.Inputf("--sheet is for an .xlsx workbook, and this is none; leave the flag out")
	case startsWith(in, parquetStart):
		f.numberRows()
		return parquetText(r, in, f.Notes)
	case startsWith(in, partsStart):
		f.numberRows()
		_, err := in.Discard(len(partsStart))
		return in, err
	}
	for start, message := range unreadFormats {
		if startsWith(in, start) {
			return nil, inputerr.Inputf("%s", message)
		}
	}
	named, err := f.encoding()
	if f.Encoding != "" {
		f.Notes.Assume("the encoding " + f.Encoding)
	}
	if err != nil {
		return nil, err
	}
	return textfile.Decode(in, named, encodingRemedy), nil
}

// numberRows makes the line of a Parquet row its number from 1, although the text has a header above it.
func (f *File) numberRows() {
	f.Notes.format("Parquet")
	f.Line = -1
}

// startsWith waits for no byte after the first that differs, since a pipe's writer may be waiting for an answer.
func startsWith(in *bufio.Reader, start string) bool {
	for n := range len(start) {
		if next, _ := in.Peek(n + 1); string(next) != start[:n+1] {
			return false
		}
	}
	return true
}

type gzipReader struct{ io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, damaged("gzip file", err)
}

// damaged blames a library's error on the file, unless it is the disk's or marks the end.
func damaged(format string, err error) error {
	if _, failed := errors.AsType[*fs.PathError](err); err == nil || failed || errors.Is(err, io.EOF) || inputerr.IsInput(err) {
		return err
	}
	return inputerr.Inputf("this %s is damaged or cut short (%w); copy or export it again", format, err)
}

// cellLineEnd stands for a line end inside a cell of the TSV that writeRow makes, so that each row takes one line.
// No text that a user gives has one, and Fields turns it back.
const cellLineEnd = "\r"

var quoteCell = strings.NewReplacer(`"`, `""`, "\r\n", cellLineEnd, "\n", cellLineEnd, "\x00", "")

func writeRow(text *bytes.Buffer, cells []string) {
	for i, cell := range cells {
		if i > 0 {
			text.WriteByte('\t')
		}
		if strings.ContainsAny(cell, "\"\t\r\n\x00") {
			cell = `"` + quoteCell.Replace(cell) + `"`
		}
		text.WriteString(cell)
	}
	text.WriteByte('\n')
}
