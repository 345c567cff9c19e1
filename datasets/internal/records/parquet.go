package records

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A parquetPart gives one Parquet file as TSV.
type parquetPart struct {
	*columnar.TextReader
	close     func() error
	constants []string // the cells that end every row
	cells     []string
	text      bytes.Buffer
	err       error
}

// parquetText reads a file in place if it can, since Parquet is read from its end. Otherwise it copies the stream,
// which holds the same bytes, to a scratch file.
func parquetText(r, stream io.Reader, notes *Notes) (io.Reader, error) {
	p := &parquetPart{close: func() error { return nil }}
	file, isFile := r.(*os.File)
	if isFile {
		_, err := file.Seek(0, io.SeekStart)
		isFile = err == nil
	}
	var err error
	if !isFile {
		var scratch store.TempFile
		if scratch, err = store.NewTempFile(); err != nil {
			return nil, err
		}
		file, p.close = scratch.File, scratch.Close
		_, err = io.Copy(scratch, stream)
	}
	if err == nil {
		p.TextReader, err = columnar.NewTextReader(file)
	}
	if err != nil {
		_ = p.close()
		return nil, damaged("Parquet file", err)
	}
	for _, name := range p.Unreadable {
		notes.LeaveOut(name)
	}
	writeRow(&p.text, p.Names)
	return p, nil
}

func (p *parquetPart) Read(dst []byte) (int, error) {
	for p.text.Len() < len(dst) && p.err == nil {
		if p.cells, p.err = p.Next(p.cells[:0]); p.err == nil {
			p.cells = append(p.cells, p.constants...)
			writeRow(&p.text, p.cells)
		} else {
			_ = p.close() // it was only read
		}
	}
	if p.text.Len() == 0 {
		return 0, damaged("Parquet file", p.err)
	}
	return p.text.Read(dst)
}

// parts gives the rows of a folder's Parquet files as one table.
type parts struct {
	dir     string
	waiting []string // the paths, from dir, of the parts that are yet to be opened
	names   []string // of the first part's columns
	current *parquetPart
}

// OpenParts returns what Open reads as one table: the Parquet files under a folder, in natural order. A folder on the
// way that is named like day=3 gives its rows a column.
func OpenParts(dir string) (io.ReadCloser, error) {
	p := &parts{dir: dir}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case strings.ContainsAny(entry.Name()[:1], "._") && entry.IsDir(): // a writer's work in progress
			return fs.SkipDir
		case !strings.ContainsAny(entry.Name()[:1], "._") && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".parquet"):
			p.waiting = append(p.waiting, path)
		}
		return err
	})
	if err == nil && len(p.waiting) == 0 {
		err = inputerr.Inputf("this is a folder without .parquet files; name a file")
	}
	if err == nil {
		slices.SortFunc(p.waiting, Naturally)
		err = p.openNext()
	}
	if err != nil {
		return nil, inputerr.At(dir, 0, err)
	}
	p.current.text.WriteString(partsStart)
	writeRow(&p.current.text, p.names)
	return p, nil
}

func (p *parts) openNext() error {
	inside := p.waiting[0]
	path := filepath.Join(p.dir, inside)
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	p.waiting, p.current = p.waiting[1:], &parquetPart{close: file.Close}
	if p.current.TextReader, err = columnar.NewTextReader(file); err != nil {
		_ = file.Close()
		return inputerr.At(path, 0, damaged("Parquet file", err))
	}
	names := p.current.Names
	for _, folder := range strings.Split(inside, "/")[:strings.Count(inside, "/")] {
		if name, value, isColumn := strings.Cut(folder, "="); isColumn && !slices.Contains(names, name) {
			names, p.current.constants = append(names, name), append(p.current.constants, value)
		}
	}
	if p.names != nil && !slices.Equal(names, p.names) {
		return inputerr.At(path, 0, inputerr.Inputf("this part has other columns than the first, which has %s; name a folder that holds one table", phrase.Some(p.names)))
	}
	p.names = names
	return nil
}

func (p *parts) Read(dst []byte) (int, error) {
	for {
		n, err := p.current.Read(dst)
		if !errors.Is(err, io.EOF) || len(p.waiting) == 0 {
			return n, err
		}
		if err := p.openNext(); err != nil {
			p.current = &parquetPart{close: p.current.close, err: err}
		}
	}
}

func (p *parts) Close() error { return p.current.close() }
