package datasets

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A FileKind says what a file holds, in the words that messages use.
type FileKind string

// A file of any kind but OtherFile may be replaced only by its own kind.
const (
	OtherFile    FileKind = ""
	LedgerFile   FileKind = "a ledger"
	PackFile     FileKind = "a pack"
	SlimPackFile FileKind = "a slim pack"
	ModelFile    FileKind = "a model"
)

// CheckOutput returns an input error if writing a file of some kind at path would replace a folder, one of the
// command's inputs, a file of any run, or a ledger, a pack or a model that is of another kind. Every command calls it,
// before it starts work, for each file that the user has named as an output.
func CheckOutput(ctx context.Context, path string, kind FileKind, inputs ...string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // a pipe or a device is written to, and never replaced
	}
	if isFolder, err := store.IsFolder(ctx, path); err != nil {
		return err
	} else if isFolder {
		return inputerr.Inputf("%s is a folder; name a file", path)
	}
	refuse := func(what string) error {
		return inputerr.Inputf("this would replace %s, which is %s; name another file", path, what)
	}
	for _, input := range inputs {
		if store.Same(path, input) {
			return refuse("one of the command's own inputs")
		}
	}
	if inRun, err := folder.Owns(ctx, path); err != nil {
		return err
	} else if inRun {
		return refuse("part of a run")
	}
	old, err := kindAt(ctx, path)
	if err != nil || old == OtherFile || old == kind {
		return err
	}
	if old == SlimPackFile && kind == PackFile {
		return nil // a full pack has all that a slim one has
	}
	return refuse(string(old))
}

// kindAt tells a file's kind from its content. It asks for less than the readers do, so that a file is still protected
// when it is of a newer format, has been cut short, or holds a merge conflict.
func kindAt(ctx context.Context, path string) (FileKind, error) {
	file, err := store.OpenFile(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return OtherFile, nil
	} else if err != nil {
		return OtherFile, err
	}
	defer func() { _ = file.Close() }()
	text := bufio.NewReaderSize(textfile.NewReader(file), 64<<10)
	head, _ := text.Peek(text.Size()) // a short file gives less, and so does one that is not text
	if looksLikeLedger(string(head)) {
		return LedgerFile, nil
	}
	switch has := objectKeys(text); {
	case has["format"] && has["coefficients"]:
		return ModelFile, nil
	case has["format"] && has["slim"]:
		return SlimPackFile, nil
	case has["format"] && has["levels"]:
		return PackFile, nil
	}
	return OtherFile, nil
}

// looksLikeLedger reports whether some line is just an id, or the text has comments and nothing else.
func looksLikeLedger(text string) bool {
	onlyComments := strings.Contains(text, "#")
	for line := range strings.Lines(text) {
		entry := ledgerEntry(line)
		if _, isID := row.ParseID(entry); isID {
			return true
		}
		onlyComments = onlyComments && entry == ""
	}
	return onlyComments
}

// objectKeys returns the keys of the JSON object that r starts with, as far as it can be read.
func objectKeys(r io.Reader) map[string]bool {
	keys, decoder := map[string]bool{}, json.NewDecoder(r)
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return keys
	}
	for {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return keys
		}
		keys[key] = true
		if decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}
