package columnar

// Arrow's column writers look at each cell several times, which for a quick level takes longer than solving it. So the
// pages are encoded here, one for each column of a row group, and Arrow frames them and writes the footer.

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

const (
	parquetMagic = "PAR1"
	zstdLevel    = 1
)

type parquetSink struct {
	out    countingWriter
	footer *metadata.FileMetaDataBuilder
	groups int16
}

type countingWriter struct {
	io.Writer
	written int64
}

func (w *countingWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.written += int64(n)
	return n, err
}

func (w *countingWriter) Tell() int64 { return w.written }

func newParquetSink(w io.Writer, schema *arrow.Schema) (sink, error) {
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Zstd))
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
	s := &parquetSink{out: countingWriter{Writer: w}, footer: metadata.NewFileMetadataBuilder(columns, properties, notes)}
	_, err = io.WriteString(&s.out, parquetMagic)
	return s, err
}

// A chunkWriter holds the buffers for writing one column of a row group after another.
type chunkWriter struct {
	page
	compressed bytes.Buffer
}

var chunkWriters = sync.Pool{New: func() any { return new(chunkWriter) }}

func (s *parquetSink) writeGroup(columns []buffer, rows int) error {
	w := chunkWriters.Get().(*chunkWriter)
	defer chunkWriters.Put(w)
	group := s.footer.AppendRowGroup()
	group.SetNumRows(rows)
	for i, column := range columns {
		chunk := group.NextColumnChunk()
		pages, err := file.NewPageWriter(&s.out, compress.Codecs.Zstd, zstdLevel, chunk, s.groups, int16(i), memory.DefaultAllocator, false, nil, nil)
		if err != nil {
			return err
		}
		if err := w.write(column, chunk, pages); err != nil {
			return err
		}
	}
	s.groups++
	return group.Finish(0, s.groups-1)
}

func (w *chunkWriter) write(column buffer, chunk *metadata.ColumnChunkMetaDataBuilder, pages file.PageWriter) error {
	w.reset(metadata.NewStatistics(chunk.Descr(), memory.DefaultAllocator))
	column.toParquet(&w.page)
	statistics, err := w.statistics.Encode()
	if err != nil {
		return err
	}
	statistics.Signed = true // only numbers have a least and a greatest
	chunk.SetStats(statistics)

	encoding := parquet.Encodings.Plain
	if w.entries > 0 {
		encoding = parquet.Encodings.RLEDict
		dictionary := file.NewDictionaryPage(memory.NewBufferBytes(w.dictionary), int32(w.entries), parquet.Encodings.Plain)
		if _, err := pages.WriteDictionaryPage(dictionary); err != nil {
			return err
		}
	}
	compressed := pages.Compress(&w.compressed, w.data)
	levels := parquet.Encodings.RLE
	data := file.NewDataPageV1(memory.NewBufferBytes(compressed), int32(w.cells), encoding, levels, levels, int32(len(w.data)))
	if _, err := pages.WriteDataPage(data); err != nil {
		return err
	}
	return pages.Close(w.entries > 0, false)
}

func (s *parquetSink) Close() error {
	footer, err := s.footer.Finish()
	if err != nil {
		return err
	}
	length, err := footer.WriteTo(&s.out, nil)
	if err != nil {
		return err
	}
	_, err = s.out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(length)), parquetMagic...))
	return err
}
