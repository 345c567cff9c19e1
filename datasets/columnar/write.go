package columnar

import (
	"io"
	"reflect"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// A row group ends at whichever limit comes first. Both depend on the rows alone, and not on how they were divided
// among calls of Write, so the file's bytes do too.
const (
	groupRows = 1 << 14 // so a place in a dictionary fits in 16 bits
	groupText = 8 << 20
)

// A Writer writes one file.
type Writer struct {
	columns []column
	texts   []uintptr // the offsets of the strings in a row
	group   []buffer  // one for each column, or nil between groups
	rows    int       // in the group
	text    int       // bytes of it
	file    sink
}

// A sink is a file in one of the formats.
type sink interface {
	writeGroup(columns []buffer, rows int) error
	Close() error
}

// NewWriter starts a file of rows of the given type. It never closes w.
func NewWriter(w io.Writer, format string, rowType reflect.Type, metadata map[string]string) (*Writer, error) {
	t := &Writer{columns: columnsOf(rowType)}
	var fields []arrow.Field
	for _, c := range t.columns {
		fields = append(fields, arrow.Field{Name: c.name, Type: c.arrowType, Nullable: c.nullable})
		if c.arrowType == arrow.BinaryTypes.String {
			t.texts = append(t.texts, c.offset)
		}
	}
	schema := arrow.NewSchema(fields, new(arrow.MetadataFrom(metadata))) // in the order of the keys
	newSink := newParquetSink
	if format == Arrow {
		newSink = newArrowSink
	}
	var err error
	t.file, err = newSink(w, schema)
	return t, err
}

// Write adds a slice of rows. It keeps their strings, but not the slice.
func (t *Writer) Write(slice any) error {
	for rows := reflect.ValueOf(slice); rows.Len() > 0; {
		if t.group == nil {
			for _, c := range t.columns {
				t.group = append(t.group, c.buffers.Get().(buffer))
			}
		}
		// A few rows at a time stay in the processor's cache while each column visits them.
		some := rows.Slice(0, t.admit(rows.Slice(0, min(rows.Len(), 64))))
		for i, c := range t.columns {
			t.group[i].add(c.in(some))
		}
		if t.full() {
			if err := t.flush(); err != nil {
				return err
			}
		}
		rows = rows.Slice(some.Len(), rows.Len())
	}
	return nil
}

// admit counts rows into the group until it is full, and returns how many.
func (t *Writer) admit(rows reflect.Value) int {
	all, n := column{}.in(rows), 0
	for ; n < all.count && !t.full(); n++ {
		for _, offset := range t.texts {
			t.text += len(*(*string)(unsafe.Add(all.first, n*all.stride+int(offset))))
		}
		t.rows++
	}
	return n
}

func (t *Writer) full() bool { return t.rows == groupRows || t.text >= groupText }

func (t *Writer) flush() error {
	if t.rows == 0 {
		return nil
	}
	err := t.file.writeGroup(t.group, t.rows)
	for i, c := range t.columns {
		t.group[i].reset()
		c.buffers.Put(t.group[i])
	}
	t.group, t.rows, t.text = nil, 0, 0
	return err
}

// Close ends the file.
func (t *Writer) Close() error {
	if err := t.flush(); err != nil {
		return err
	}
	return t.file.Close()
}

// An arrowSink writes Arrow IPC, with a record batch for each row group.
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
