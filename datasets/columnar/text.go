package columnar

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/apache/thrift/lib/go/thrift"
)

// A TextReader gives the rows of a user's Parquet file as text.
type TextReader struct {
	Names      []string // of the columns that are read
	Unreadable []string // the names of the others, whose types the library does not know

	batches pqarrow.RecordReader
	batch   arrow.RecordBatch
	row     int // the next one of the batch
}

// NewTextReader reads a file's footer.
func NewTextReader(f parquet.ReaderAtSeeker) (_ *TextReader, err error) {
	defer recoverAs(&err)
	if err := checkSchemaSizes(f); errors.Is(err, io.EOF) { // which would pass for the end of the rows
		return nil, io.ErrUnexpectedEOF
	} else if err != nil {
		return nil, err
	}
	properties := parquet.NewReaderProperties(memory.DefaultAllocator)
	properties.BufferedStreamEnabled = true // or a column is given as much memory as the footer asks for
	pages, err := file.NewParquetReader(f, file.WithReadProps(properties))
	if err != nil {
		return nil, err
	}
	r, footer := new(TextReader), pages.MetaData()
	footer.FileMetaData.KeyValueMetadata = nil // Arrow's own types for the columns, which text has no use for
	var leaves []int
	if footer.Schema, leaves = r.chooseColumns(footer.Schema.Root()); len(leaves) == 0 {
		return nil, errors.New("it has no column of a type that is read")
	}
	arrays, err := pqarrow.NewFileReader(pages, pqarrow.ArrowReadProperties{BatchSize: 4096}, memory.DefaultAllocator)
	if err != nil {
		return nil, err
	}
	r.batches, err = arrays.GetRecordReader(context.Background(), leaves, nil)
	return r, err
}

// checkSchemaSizes refuses a footer that gives a group more columns, or a value more bytes, than any real table has.
// The library would allocate them all, and running out of memory is no panic that could be recovered.
func checkSchemaSizes(f parquet.ReaderAtSeeker) error {
	const maxSize = 1 << 16
	const schemaField, typeLengthField, numChildrenField = 2, 2, 5 // their ids in parquet.thrift
	var tail [8]byte                                               // the footer's length, and PAR1
	size, err := f.Seek(0, io.SeekEnd)
	if err == nil && size >= 8 {
		_, err = f.ReadAt(tail[:], size-8)
	}
	if err != nil {
		return err
	}
	length, ctx := int64(binary.LittleEndian.Uint32(tail[:])), context.Background()
	if string(tail[4:]) != "PAR1" || length > size-8 {
		return errors.New("it does not end with a footer")
	}
	footer := thrift.NewTCompactProtocolConf(thrift.NewStreamTransportR(io.NewSectionReader(f, size-8-length, length)), nil)
	checkSize := func() error {
		n, err := footer.ReadI32(ctx)
		if n > maxSize {
			return fmt.Errorf("its footer gives a column the size %d", n)
		}
		return err
	}
	return readFields(ctx, footer, thrift.LIST, []int16{schemaField}, func() error {
		_, elements, err := footer.ReadListBegin(ctx)
		for ; elements > 0 && err == nil; elements-- {
			err = readFields(ctx, footer, thrift.I32, []int16{typeLengthField, numChildrenField}, checkSize)
		}
		return err
	})
}

// readFields passes over a Thrift struct, and calls read at each field that has the type and one of the ids.
func readFields(ctx context.Context, p thrift.TProtocol, wanted thrift.TType, ids []int16, read func() error) error {
	_, err := p.ReadStructBegin(ctx)
	for err == nil {
		_, kind, id, fieldErr := p.ReadFieldBegin(ctx)
		switch {
		case fieldErr != nil || kind == thrift.STOP:
			return cmp.Or(fieldErr, p.ReadStructEnd(ctx))
		case kind == wanted && slices.Contains(ids, id):
			err = read()
		default:
			err = p.Skip(ctx, kind)
		}
	}
	return err
}

// chooseColumns returns the leaves of the columns that can be read. The library refuses a whole file for one column
// that it cannot read, so the schema that is returned has plain stand-ins for such a column's leaves.
func (r *TextReader) chooseColumns(root *schema.GroupNode) (_ *schema.Schema, leaves []int) {
	schemaOf := func(fields ...schema.Node) *schema.Schema {
		return schema.NewSchema(schema.MustGroup(schema.NewGroupNode(root.Name(), root.RepetitionType(), fields, -1)))
	}
	var fields schema.FieldList
	leaf := 0
	for i := range root.NumFields() {
		field := root.Field(i)
		alone := schemaOf(field)
		_, unreadable := pqarrow.NewSchemaManifest(alone, nil, nil)
		if unreadable == nil {
			r.Names, fields = append(r.Names, field.Name()), append(fields, field)
		} else {
			r.Unreadable = append(r.Unreadable, field.Name())
		}
		for range alone.NumColumns() {
			if unreadable == nil {
				leaves = append(leaves, leaf)
			} else {
				fields = append(fields, schema.NewInt32Node(field.Name(), parquet.Repetitions.Optional, -1))
			}
			leaf++
		}
	}
	return schemaOf(fields...), leaves
}

// recoverAs turns a panic into an error. No hash vouches for a user's file, and the parsers trust what they read.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

// Next appends the cells of the next row, or returns io.EOF. A null is "", and a list or a struct is JSON.
func (r *TextReader) Next(cells []string) (_ []string, err error) {
	defer recoverAs(&err)
	for r.batch == nil || r.row == int(r.batch.NumRows()) {
		if !r.batches.Next() {
			return nil, cmp.Or(r.batches.Err(), io.EOF)
		}
		r.batch, r.row = r.batches.RecordBatch(), 0
	}
	for _, column := range r.batch.Columns() {
		cells = append(cells, cellText(column, r.row))
	}
	r.row++
	return cells, nil
}

func cellText(column arrow.Array, row int) string {
	if column.DataType().ID() == arrow.NULL || column.IsNull(row) {
		return ""
	}
	switch column := column.(type) {
	case *array.String:
		return bytesText(column.Value(row))
	case interface{ Value(int) []byte }:
		return bytesText(string(column.Value(row)))
	case array.ListLike, *array.Struct:
		text, _ := json.Marshal(nested(column, row)) // only lists, maps, texts and numbers
		return string(text)
	}
	return column.ValueStr(row)
}

// bytesText returns bytes as they are if they are text, and otherwise, as for a binary id, in hexadecimal.
func bytesText(text string) string {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return hex.EncodeToString([]byte(text))
	}
	return text
}

// nested returns a cell in the types of encoding/json.
func nested(column arrow.Array, row int) any {
	if column.IsNull(row) {
		return nil
	}
	switch column := column.(type) {
	case array.ListLike:
		items := []any{}
		for i, end := column.ValueOffsets(row); i < end; i++ {
			items = append(items, nested(column.ListValues(), int(i)))
		}
		return items
	case *array.Struct:
		members := map[string]any{}
		for i, field := range column.DataType().(*arrow.StructType).Fields() {
			members[field.Name] = nested(column.Field(i), row)
		}
		return members
	}
	if id := column.DataType().ID(); id == arrow.BOOL || arrow.IsInteger(id) {
		return json.RawMessage(column.ValueStr(row))
	}
	return cellText(column, row)
}
