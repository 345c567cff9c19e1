package records

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"io/fs"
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
	maxWithMerges  = 8 << 20 // to list merged cells, it parses the sheet whole too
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
	var hasMerges bool
	if err == nil {
		hasMerges, err = checkWorkbook(packed)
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
	var merges []excelize.MergeCell
	if hasMerges {
		if merges, err = book.GetMergeCells(sheet, true); err != nil {
			return nil, damaged("workbook", err)
		}
	}
	merged := newMergedCells(merges)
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
		cells = merged.fill(cells, len(widths)+1)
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

// mergedCells give each row that a merged cell spans its value, since that is how a reader of the sheet takes it.
type mergedCells struct {
	starts map[int][]mergedCell // by their first row
	open   []mergedCell
}

type mergedCell struct {
	column, lastRow int // from 1
	value           string
}

func newMergedCells(merges []excelize.MergeCell) *mergedCells {
	m := &mergedCells{starts: map[int][]mergedCell{}}
	for _, merge := range merges {
		column, first, startErr := excelize.CellNameToCoordinates(merge.GetStartAxis())
		_, last, endErr := excelize.CellNameToCoordinates(merge.GetEndAxis())
		if startErr == nil && endErr == nil {
			m.starts[first] = append(m.starts[first], mergedCell{column: column, lastRow: last})
		}
	}
	return m
}

// fill must be given every row in turn. A row that is wholly blank stays so.
func (m *mergedCells) fill(cells []string, row int) []string {
	m.open = slices.DeleteFunc(m.open, func(c mergedCell) bool { return c.lastRow < row })
	for i := 0; i < len(m.open) && len(cells) > 0; i++ {
		c := m.open[i]
		cells = append(cells, make([]string, max(0, c.column-len(cells)))...)
		cells[c.column-1] = c.value
	}
	for _, c := range m.starts[row] {
		if c.column <= len(cells) {
			c.value = cells[c.column-1]
			m.open = append(m.open, c)
		}
	}
	return cells
}

// checkWorkbook holds a workbook to the limits, and reports whether it has merged cells. It goes by the sizes that the
// archive states, to which package zip holds each part.
func checkWorkbook(packed []byte) (hasMerges bool, err error) {
	if len(packed) > maxWorkbook {
		return false, pastWorkbookLimit("the workbook", maxWorkbook)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return false, err
	}
	var total, sheets uint64
	for _, part := range archive.File {
		name, size := strings.ToLower(part.Name), min(part.UncompressedSize64, maxWorkbook+1)
		switch total += size; {
		case total > maxWorkbook:
			return false, pastWorkbookLimit("the workbook", maxWorkbook)
		case name == "xl/sharedstrings.xml" && size > maxSharedTexts:
			return false, pastWorkbookLimit("the workbook's list of texts", maxSharedTexts)
		case strings.HasPrefix(name, "xl/worksheets/sheet"):
			sheet, err := fs.ReadFile(archive, part.Name)
			if err != nil {
				return false, err
			}
			sheets, hasMerges = sheets+size, hasMerges || bytes.Contains(sheet, []byte("mergeCell "))
		case name == "xl/sharedstrings.xml" || path.Dir(name) == "xl/media":
		case size > maxOtherPart:
			return false, pastWorkbookLimit("the workbook's "+phrase.Quote(part.Name), maxOtherPart)
		}
	}
	if hasMerges && sheets > maxWithMerges {
		return false, inputerr.Inputf("unpacked, the sheets are past the limit of %d MB for a workbook with merged cells; unmerge those, and fill in each row", maxWithMerges>>20)
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return path.Base(part.Name) == "workbook.xml" }) {
		return false, inputerr.Inputf("this is a zip archive but no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	return hasMerges, nil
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
