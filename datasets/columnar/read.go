package columnar

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/arrio"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

// Read returns a file's rows as a series of new slices of rowType. Columns are matched by name, and a field that has
// none stays zero, so a file stays readable when fields are added. Check the file's hash first: the parsers
// believe the sizes that a damaged footer gives them.
func Read(r *io.SectionReader, format string, rowType reflect.Type) iter.Seq2[any, error] {
	columns := columnsOf(rowType)
	return func(yield func(any, error) bool) {
		batches, err := open(r, format, columns)
		for err == nil {
			var batch arrow.RecordBatch
			if batch, err = batches.Read(); err != nil || batch.NumRows() == 0 {
				continue
			}
			rows := reflect.MakeSlice(reflect.SliceOf(rowType), int(batch.NumRows()), int(batch.NumRows()))
			if err = fill(rows, columns, batch); err == nil && !yield(rows.Interface(), nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

// Count returns the number of rows in a file.
func Count(r *io.SectionReader, format string) (rows int64, err error) {
	if format == Parquet {
		footer, err := file.NewParquetReader(r)
		if err != nil {
			return 0, err
		}
		return footer.NumRows(), nil
	}
	for batch, err := range Read(r, format, reflect.TypeFor[struct{}]()) {
		if err != nil {
			return 0, err
		}
		rows += int64(reflect.ValueOf(batch).Len())
	}
	return rows, nil
}

// open decodes only the wanted columns of a Parquet file.
func open(r *io.SectionReader, format string, wanted []column) (arrio.Reader, error) {
	if format == Arrow {
		return ipc.NewFileReader(r)
	}
	pages, err := file.NewParquetReader(r)
	if err != nil {
		return nil, err
	}
	arrays, err := pqarrow.NewFileReader(pages, pqarrow.ArrowReadProperties{BatchSize: 4096}, memory.DefaultAllocator)
	if err != nil {
		return nil, err
	}
	var leaves []int
	for i, leaf := range pages.MetaData().Schema.Columns() {
		if slices.ContainsFunc(wanted, func(c column) bool { return c.name == leaf.ColumnPath()[0] }) {
			leaves = append(leaves, i)
		}
	}
	return arrays.GetRecordReader(context.Background(), leaves, nil)
}

func fill(rows reflect.Value, columns []column, batch arrow.RecordBatch) error {
	for _, c := range columns {
		for _, i := range batch.Schema().FieldIndices(c.name) {
			stored := batch.Column(i).DataType()
			list, isList := stored.(*arrow.ListType)
			if stored.ID() != c.arrowType.ID() || isList && list.Elem().ID() != arrow.STRING {
				return fmt.Errorf("column %s holds %s, not %s", c.name, stored, c.arrowType)
			}
			c.get(c.in(rows), batch.Column(i))
		}
	}
	return nil
}
