package columnar

import (
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

type arrowSink struct {
	*ipc.FileWriter
	builder *array.RecordBuilder
}

func newArrowSink(w io.Writer, schema *arrow.Schema) (sink, error) {
	writer, err := ipc.NewFileWriter(w, ipc.WithSchema(schema))
	return arrowSink{writer, array.NewRecordBuilder(memory.DefaultAllocator, schema)}, err
}

func (s arrowSink) writeGroup(columns []buffer) error {
	for i, column := range columns {
		column.toArrow(s.builder.Field(i))
	}
	batch := s.builder.NewRecordBatch()
	defer batch.Release()
	return s.Write(batch)
}

type parquetSink struct{ *file.Writer }

func newParquetSink(w io.Writer, schema *arrow.Schema) (sink, error) {
	properties := parquetProperties()
	columns, err := pqarrow.ToParquet(schema, properties, pqarrow.DefaultWriterProps())
	if err != nil {
		return nil, err
	}
	notes := metadata.NewKeyValueMetadata()
	for i, key := range schema.Metadata().Keys() {
		if err := notes.Append(key, strings.ToValidUTF8(schema.Metadata().Values()[i], "\uFFFD")); err != nil {
			return nil, err
		}
	}
	writer, err := file.NewParquetWriterWithError(w, columns.Root(), file.WithWriterProps(properties), file.WithWriteMetadata(notes))
	return parquetSink{writer}, err
}

// parquetProperties allows only the plain and dictionary encodings, which every reader knows.
func parquetProperties() *parquet.WriterProperties {
	properties := []parquet.WriterProperty{
		parquet.WithCompression(compress.Codecs.Zstd),
		parquet.WithCompressionLevel(1),
		parquet.WithDataPageSize(128 << 10),
		parquet.WithDictionaryFor("seq", false),
	}
	// These hardly ever repeat.
	for _, name := range []string{"id", "board", "solution", "deck", "kitty"} {
		properties = append(properties, parquet.WithDictionaryFor(name, false), parquet.WithStatsFor(name, false))
	}
	// Nobody looks for a range of these.
	for _, name := range []string{"job", "puzzle", "rules", "status", "solver"} {
		properties = append(properties, parquet.WithStatsFor(name, false))
	}
	return parquet.NewWriterProperties(properties...)
}

func (s parquetSink) writeGroup(columns []buffer) error {
	group, err := s.AppendRowGroupChecked()
	if err != nil {
		return err
	}
	for _, column := range columns {
		chunk, err := group.NextColumn()
		if err != nil {
			return err
		}
		if err := column.toParquet(chunk); err != nil {
			return err
		}
	}
	return group.Close()
}
