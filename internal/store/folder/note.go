package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"io"
	"os"
	"path"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/store/atomicfile"
)

// noteSuffix is one that no file of a user's own will have.
const noteSuffix = ".puzzlemill-note"

func noteFile(name string) string { return workDir + "/" + name + noteSuffix }

func isNote(file string) bool {
	return path.Dir(file) == workDir && strings.HasSuffix(file, noteSuffix)
}

// seal ties a note's content to its name and plan, so that neither a harmed note nor another run's is believed.
func (d *Draft) seal(name string, content ...[]byte) []byte {
	sum := sha256.New()
	sum.Write([]byte(d.PlanSHA256 + name + "\n"))
	for _, piece := range content {
		sum.Write(piece)
	}
	return sum.Sum(nil)
}

// WriteNote keeps a value in the private work folder until the run is finished. Only this build reads it back,
// since the plan names the program's version. The tail follows the value as it is, for gob would copy it twice.
func (d *Draft) WriteNote(name string, value any, tail ...[]byte) error {
	var head bytes.Buffer
	if err := gob.NewEncoder(&head).Encode(value); err != nil {
		return err
	}
	content := append([][]byte{head.Bytes()}, tail...)
	var note []io.Reader
	for _, piece := range append(content, d.seal(name, content...)) {
		note = append(note, bytes.NewReader(piece))
	}
	return d.write(noteFile(name), io.MultiReader(note...))
}

// ReadNote reads what WriteNote kept. With a nil value it only checks the note.
func (d *Draft) ReadNote(name string, value any) error {
	_, err := d.readNote(name, value)
	return err
}

func (d *Draft) readNote(name string, value any) (tail []byte, err error) {
	note, err := os.ReadFile(d.path(noteFile(name)))
	if err != nil {
		return nil, unreadable(d.Dir, noteFile(name), err)
	}
	end := max(0, len(note)-sha256.Size)
	if !bytes.Equal(note[end:], d.seal(name, note[:end])) {
		return nil, Damaged(d.Dir, noteFile(name), "its checksum is wrong")
	}
	content := bytes.NewBuffer(note[:end]) // gob reads no further than it must in an io.ByteReader
	if gob.NewDecoder(content).Decode(value) != nil {
		return nil, Damaged(d.Dir, noteFile(name), "another build of puzzlemill wrote it")
	}
	return content.Bytes(), nil
}

// RemoveNote removes a note, if it is there.
func (d *Draft) RemoveNote(name string) error { return remove(d.path(noteFile(name))) }

// Notes returns the names of the notes that start with a prefix.
func (d *Draft) Notes(prefix string) []string {
	var names []string
	for _, file := range d.files() {
		if name := strings.TrimSuffix(path.Base(file), noteSuffix); isNote(file) && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

// Scratch creates a private file for use within this process. Like a draft, it is cleared away by the run that
// follows a kill, which needs the room.
func (d *Draft) Scratch() (*os.File, error) {
	return os.CreateTemp(d.path(workDir), "scratch-*"+atomicfile.DraftSuffix)
}
