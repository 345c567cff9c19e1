package columnar

import (
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

type arrowSink struct {
	*ipc.FileWriter
	builder *array.RecordBuilder
}

func newArrowSink(w io.Writer, schema *arrow.Schema) (sink, error) {
	writer, err := ipc.NewFileWriter(w, ipc.WithSchema(schema))
	return arrowSink{writer, array.NewRecordBuilder(memory.DefaultAllocator, schema)}, err
}

func (s arrowSink) writeGroup(columns []buffer, _ int) error {
	for i, column := range columns {
		column.toArrow(s.builder.Field(i))
	}
	batch := s.builder.NewRecordBatch()
	defer batch.Release()
	return s.Write(batch)
}
