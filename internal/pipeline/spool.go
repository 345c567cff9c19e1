package pipeline

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"

	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
)

// spoolRows is the number of levels in a chunk of a Spool.
const spoolRows = 1 << 12

// A Spool keeps a file's levels in a scratch file. A plan must give their count and their file's hash before any is
// solved, and a pipe can be read only once.
type Spool struct {
	file   store.TempFile
	chunks []*io.SectionReader // each a Parquet file
	count  int64
}

// NewSpool reads levels to their end, and numbers them. The caller must Close it.
func NewSpool(levels iter.Seq2[row.Level, error]) (*Spool, error) {
	file, err := store.NewTempFile()
	if err != nil {
		return nil, err
	}
	s := &Spool{file: file}
	if err := s.fill(levels); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Spool) fill(levels iter.Seq2[row.Level, error]) error {
	var chunk []row.Level
	for level, err := range levels {
		if err != nil {
			return err
		}
		if len(chunk) == spoolRows {
			if err := s.add(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
		level.Seq = s.count
		chunk, s.count = append(chunk, level), s.count+1
	}
	return s.add(chunk)
}

func (s *Spool) add(chunk []row.Level) error {
	var table bytes.Buffer
	rows, err := columnar.NewWriter(&table, columnar.Parquet, reflect.TypeFor[row.Level](), nil)
	if err != nil {
		return err
	}
	if err := errors.Join(rows.Write(chunk), rows.Close()); err != nil {
		return err
	}
	start, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	size, err := table.WriteTo(s.file)
	if err != nil {
		return fmt.Errorf("cannot keep the levels in a scratch file (%w); make room there, or set TMPDIR", err)
	}
	s.chunks = append(s.chunks, io.NewSectionReader(s.file, start, size))
	return nil
}

// chunk returns the levels from number*spoolRows on. It is safe for concurrent use.
func (s *Spool) chunk(number int64) ([]row.Level, error) {
	var levels []row.Level
	table := io.NewSectionReader(s.chunks[number].Outer()) // with a position of its own
	for batch, err := range columnar.Read(table, columnar.Parquet, reflect.TypeFor[row.Level]()) {
		if err != nil {
			return nil, err
		}
		if levels == nil {
			levels = batch.([]row.Level) // usually all of them
		} else {
			levels = append(levels, batch.([]row.Level)...)
		}
	}
	return levels, nil
}

// Len returns the number of levels.
func (s *Spool) Len() int64 { return s.count }

// Close removes the scratch file.
func (s *Spool) Close() { _ = s.file.Close() }
