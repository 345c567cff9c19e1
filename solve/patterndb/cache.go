package patterndb

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets/atomicfile"
	"github.com/puzzlemill/puzzlemill/solve/hugepage"
)

// cacheFormat must change whenever a table's content would, for the same description.
const cacheFormat = "puzzlemill table 2\n"

// table returns so many bytes, zeroed and then filled by fill. The description must determine them.
//
// A Large table is read from the cache if it is there and intact, and is put there if not. Trouble with the cache
// costs time and nothing else, so it is not an error. Processes that build at once write the same bytes, each to a
// file of its own that then takes the table's name.
func (b *builder) table(size Size, description string, length int, fill func([]byte) error) ([]byte, error) {
	table := hugepage.Make[byte](length)
	if size != Large {
		return table, fill(table)
	}
	file := newCacheFile(description)
	if file.read(table) {
		return table, nil
	}
	clear(table)
	b.done, b.report = 0, b.progress
	defer func() { b.report = nil }()
	if err := fill(table); err != nil {
		return nil, err
	}
	file.write(table)
	if b.report != nil {
		b.report(b.total, b.total)
	}
	return table, nil
}

// A cacheFile holds a table, and then the hash of its description and two checksums of its content.
type cacheFile struct {
	path string // empty if the user has no cache folder
	key  [sha256.Size]byte
}

func newCacheFile(description string) cacheFile {
	f := cacheFile{key: sha256.Sum256([]byte(cacheFormat + description))}
	if dir, err := os.UserCacheDir(); err == nil {
		f.path = filepath.Join(dir, "puzzlemill", hex.EncodeToString(f.key[:12])+".table")
	}
	return f
}

// trailer uses two polynomials, which together miss damage once in 2^64 and still run at the speed of memory.
func (f cacheFile) trailer(table []byte) []byte {
	var ieee, castagnoli uint32
	for chunk := range slices.Chunk(table, 256<<10) {
		ieee = crc32.Update(ieee, crc32.IEEETable, chunk)
		castagnoli = crc32.Update(castagnoli, crc32.MakeTable(crc32.Castagnoli), chunk)
	}
	return binary.LittleEndian.AppendUint64(f.key[:], uint64(ieee)<<32|uint64(castagnoli))
}

// read copies the table, rather than map it, so that nothing can change it once it has been checked.
func (f cacheFile) read(table []byte) (intact bool) {
	if info, err := os.Stat(f.path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(f.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if _, err := io.ReadFull(file, table); err != nil {
		return false
	}
	want := f.trailer(table)
	got, err := io.ReadAll(io.LimitReader(file, int64(len(want))+1))
	return err == nil && bytes.Equal(got, want)
}

func (f cacheFile) write(table []byte) {
	if f.path == "" || os.MkdirAll(filepath.Dir(f.path), 0o777) != nil {
		return
	}
	sweep(filepath.Dir(f.path))
	_ = atomicfile.Write(f.path, func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(table), bytes.NewReader(f.trailer(table))))
		return err
	})
}

// sweep removes the unfinished files that killed processes left behind. Writing one takes seconds, not hours.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && atomicfile.IsDraft(entry.Name()) && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
