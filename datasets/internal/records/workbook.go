package records

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// The limits on the unpacked size of a workbook. The library streams sheets, but it indexes the texts that they share
// and parses the other parts whole, which can take a hundred times their size.
const (
	maxWorkbook    = 100 << 20
	maxSharedTexts = 16 << 20
	maxOtherPart   = 4 << 20
)

func pastWorkbookLimit(what string, limit int) error {
	return inputerr.Inputf("unpacked, %s is past the limit of %d MB; save the sheet as CSV, which has no limit", what, limit>>20)
}

// workbookText returns one sheet as TSV. A cell has its value, not the way that it is shown, which may be rounded.
func (f *File) workbookText(r io.Reader) (_ io.Reader, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library trusts some of what it reads
			err = inputerr.Inputf("this workbook is damaged (%v); save it again", cause)
		}
	}()
	packed, err := io.ReadAll(io.LimitReader(r, maxWorkbook+1))
	if err == nil {
		err = checkWorkbookSize(packed)
	}
	if err != nil {
		return nil, damaged("workbook", err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxOtherPart})
	if err != nil {
		return nil, damaged("workbook", err)
	}
	defer func() { _ = book.Close() }()
	sheet, err := f.chooseSheet(book.GetSheetList())
	if err != nil {
		return nil, err
	}
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, damaged("workbook", err)
	}
	defer func() { _ = rows.Close() }()
	var ragged bytes.Buffer
	var widths []int
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, damaged("workbook", err)
		}
		if writeRow(&ragged, cells); ragged.Len() > maxWorkbook {
			return nil, pastWorkbookLimit("the sheet", maxWorkbook)
		}
		widths = append(widths, len(cells))
	}
	// The blank cells that end a row are written out, as a spreadsheet's CSV has them.
	text, widest := new(bytes.Buffer), slices.Max(append(widths, 0))
	for _, width := range widths {
		line, _ := ragged.ReadString('\n') // there is one for each width
		text.WriteString(line[:len(line)-1] + strings.Repeat("\t", widest-cmp.Or(width, widest)) + "\n")
		if text.Len() > maxWorkbook {
			return nil, pastWorkbookLimit("the sheet", maxWorkbook)
		}
	}
	return text, damaged("workbook", rows.Error())
}

// checkWorkbookSize goes by the sizes that the archive states, to which package zip holds each part.
func checkWorkbookSize(packed []byte) error {
	if len(packed) > maxWorkbook {
		return pastWorkbookLimit("the workbook", maxWorkbook)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	var total uint64
	for _, part := range archive.File {
		name, size := strings.ToLower(part.Name), min(part.UncompressedSize64, maxWorkbook+1)
		switch total += size; {
		case total > maxWorkbook:
			return pastWorkbookLimit("the workbook", maxWorkbook)
		case name == "xl/sharedstrings.xml" && size > maxSharedTexts:
			return pastWorkbookLimit("the workbook's list of texts", maxSharedTexts)
		case name == "xl/sharedstrings.xml" || strings.HasPrefix(name, "xl/worksheets/sheet") || path.Dir(name) == "xl/media":
		case size > maxOtherPart:
			return pastWorkbookLimit("the workbook's "+phrase.Quote(part.Name), maxOtherPart)
		}
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return path.Base(part.Name) == "workbook.xml" }) {
		return inputerr.Inputf("this is a zip archive but no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	return nil
}

// chooseSheet returns the sheet that --sheet names, or else the first, and notes the others.
func (f *File) chooseSheet(sheets []string) (string, error) {
	at := slices.IndexFunc(sheets, func(name string) bool { return f.Sheet == "" || strings.EqualFold(name, f.Sheet) })
	if at < 0 {
		return "", inputerr.Inputf("the workbook has no sheet %s; pass --sheet with one of %q", phrase.Quote(f.Sheet), sheets)
	}
	f.Notes.format("the sheet " + phrase.Quote(sheets[at]) + " of a workbook")
	f.otherSheets = slices.Delete(slices.Clone(sheets), at, at+1)
	for _, name := range f.otherSheets {
		f.Notes.leftOut.add("the sheet " + phrase.Quote(name))
	}
	return sheets[at], nil
}
