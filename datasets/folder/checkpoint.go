package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"os"
	"path"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/store"
)

// checkpointSuffix is one that no file of a user's own will have.
const checkpointSuffix = ".puzzlemill-note"

func checkpointFile(name string) string { return workDir + "/" + name + checkpointSuffix }

func isCheckpoint(file string) bool {
	return path.Dir(file) == workDir && strings.HasSuffix(file, checkpointSuffix)
}

// checksum ties a checkpoint's content to its name and plan, so that neither a harmed checkpoint nor another run's is believed.
func (d *Draft) checksum(name string, content ...[]byte) []byte {
	sum := sha256.New()
	sum.Write([]byte(d.PlanSHA256 + name + "\n"))
	for _, piece := range content {
		sum.Write(piece)
	}
	return sum.Sum(nil)
}

// WriteCheckpoint keeps a value in the private work folder until the run is finished. Only this build reads it back,
// since the plan names the program's version. The tail is for large bytes, such as a part's tally. It is written
// after the value without encoding, because gob would copy it twice.
func (d *Draft) WriteCheckpoint(name string, value any, tail ...[]byte) error {
	var head bytes.Buffer
	if err := gob.NewEncoder(&head).Encode(value); err != nil {
		return err
	}
	content := append([][]byte{head.Bytes()}, tail...)
	return store.WriteBytes(d.Store, checkpointFile(name), append(content, d.checksum(name, content...))...)
}

// ReadCheckpoint reads what WriteCheckpoint kept. With a nil value it only checks the checkpoint.
func (d *Draft) ReadCheckpoint(name string, value any) error {
	_, err := d.readCheckpoint(name, value)
	return err
}

func (d *Draft) readCheckpoint(name string, value any) (tail []byte, err error) {
	checkpoint, err := store.Read(d.Store, checkpointFile(name))
	if err != nil {
		return nil, d.unreadable(checkpointFile(name), err)
	}
	end := max(0, len(checkpoint)-sha256.Size)
	if !bytes.Equal(checkpoint[end:], d.checksum(name, checkpoint[:end])) {
		return nil, d.damaged(checkpointFile(name), "its checksum is wrong")
	}
	content := bytes.NewBuffer(checkpoint[:end]) // gob reads no further than it must in an io.ByteReader
	if gob.NewDecoder(content).Decode(value) != nil {
		return nil, d.damaged(checkpointFile(name), "another build of puzzlemill wrote it")
	}
	return content.Bytes(), nil
}

// RemoveCheckpoint removes a checkpoint, if it is there.
func (d *Draft) RemoveCheckpoint(name string) error { return d.Store.Remove(checkpointFile(name)) }

// Checkpoints returns the names of the checkpoints that start with a prefix.
func (d *Draft) Checkpoints(prefix string) ([]string, error) {
	files, err := d.Store.List(workDir)
	return checkpointsAmong(files, prefix), err
}

func checkpointsAmong(files []string, prefix string) []string {
	var names []string
	for _, file := range files {
		if name := strings.TrimSuffix(path.Base(file), checkpointSuffix); isCheckpoint(file) && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

// Scratch creates a private file on the local disk. If a kill leaves one, the next run removes it.
func (d *Draft) Scratch() (*os.File, error) { return d.Store.Scratch(workDir) }
