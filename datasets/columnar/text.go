package columnar

import (
	"context"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

// A File can be read at any place, as a Parquet file must be.
type File interface {
	io.ReaderAt
	io.Seeker
}

// IsParquet reports whether a file starts as Parquet does.
func IsParquet(f File) bool {
	magic := make([]byte, 4)
	_, err := f.ReadAt(magic, 0)
	return err == nil && string(magic) == "PAR1"
}

// ReadText visits the rows of a user's Parquet file, with the wanted columns as text and "" for null. The cells last
// until the next visit.
func ReadText(f File, wanted func(name string) bool, visit func(names, cells []string) (more bool)) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // no hash vouches for this file, and the parsers trust what they read
			err = fmt.Errorf("%v", cause)
		}
	}()
	pages, err := file.NewParquetReader(f)
	if err != nil {
		return err
	}
	arrays, err := pqarrow.NewFileReader(pages, pqarrow.ArrowReadProperties{BatchSize: 4096}, memory.DefaultAllocator)
	if err != nil {
		return err
	}
	leaves := []int{}
	for i, leaf := range pages.MetaData().Schema.Columns() {
		if wanted(leaf.ColumnPath()[0]) {
			leaves = append(leaves, i)
		}
	}
	batches, err := arrays.GetRecordReader(context.Background(), leaves, nil)
	if err != nil {
		return err
	}
	defer batches.Release()
	var names []string
	for _, field := range batches.Schema().Fields() {
		names = append(names, field.Name)
	}
	for cells := make([]string, len(names)); batches.Next(); {
		batch := batches.RecordBatch()
		for row := range int(batch.NumRows()) {
			for i, column := range batch.Columns() {
				cells[i] = ""
				if column.IsValid(row) {
					cells[i] = column.ValueStr(row)
				}
			}
			if !visit(names, cells) {
				return nil
			}
		}
	}
	return batches.Err()
}
