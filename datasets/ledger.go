package datasets

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// ReadLedger returns the ids in a ledger: a text file with the id of one shipped level a line. It passes over blank
// lines and whatever follows a #. A missing ledger is an error, since a slip in its name would let old levels back in.
//
// A pack may stand in for a ledger. It gives its levels and its retired ones, but not its alternates.
func ReadLedger(path string) ([][16]byte, error) {
	if isFolder, err := store.IsFolder(context.Background(), path); err != nil {
		return nil, err
	} else if isFolder {
		return nil, inputerr.At(path, 0, inputerr.Inputf("this is a folder, and a ledger is a text file; name the file"))
	}
	file, err := store.OpenFile(context.Background(), path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, inputerr.At(path, 0, inputerr.Inputf("there is no such ledger; check the name, or make an empty file if nothing has shipped yet"))
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	if !objectKeys(textfile.NewReader(bytes.NewReader(data)))["format"] {
		return parseLedger(bytes.NewReader(data), path)
	}
	pack, err := ReadPack(bytes.NewReader(data), path)
	if err != nil {
		return nil, err
	}
	pack.Levels = append(pack.Levels, pack.Retired...)
	return pack.ids()
}

func parseLedger(r io.Reader, path string) ([][16]byte, error) {
	var ids [][16]byte
	file := records.OpenText(r, path)
	for {
		line, err := file.ReadLine()
		if errors.Is(err, io.EOF) {
			return ids, nil
		} else if err != nil {
			return nil, err
		}
		entry := ledgerEntry(line)
		if entry == "" {
			continue
		}
		id, ok := row.ParseID(entry)
		if !ok {
			return nil, file.Errorf(file.Line,
				"%.40q is not a level's id; a ledger has 32 hex digits a line, as puzzlemill ship writes it, and a comment starts with #", entry)
		}
		ids = append(ids, id)
	}
}

// ledgerEntry returns a line without its comment and its spaces.
func ledgerEntry(line string) string {
	entry, _, _ := strings.Cut(line, "#")
	return strings.TrimSpace(entry)
}

// A Shipment counts what Ship did.
type Shipment struct {
	Added   int `json:"added"`
	Already int `json:"already"` // levels of the pack that the ledger had
	Total   int `json:"total"`   // different ids now in the ledger
}

// Ship adds the pack's levels, but not their alternates, to the end of a ledger, which it creates if need be. The
// ledger gains all the ids that it lacks or none of them, and programs that ship at the same time take turns.
func (p *Pack) Ship(ctx context.Context, ledger string) (Shipment, error) {
	ids, err := p.ids()
	if err != nil {
		return Shipment{}, err
	}
	if err := CheckOutput(ctx, ledger, LedgerFile); err != nil {
		return Shipment{}, err
	}
	dir, name, err := store.Parent(ctx, ledger)
	if err != nil {
		return Shipment{}, err
	}
	var s Shipment
	err = store.InTurn(ctx, dir, ledgerLock(name), func() error {
		return dir.Update(name, func(old []byte) (updated []byte, err error) {
			if updated, s, err = appendIDs(old, ledger, ids); s.Added == 0 {
				return nil, err
			}
			return updated, err
		})
	})
	return s, err
}

// appendIDs returns a ledger's text with those of the ids that it lacked.
func appendIDs(data []byte, ledger string, ids [][16]byte) ([]byte, Shipment, error) {
	old, err := parseLedger(bytes.NewReader(data), ledger)
	if err != nil {
		return nil, Shipment{}, err
	}
	shipped := make(map[[16]byte]bool, len(old))
	for _, id := range old {
		shipped[id] = true
	}
	data, lineEnd, err := readyToAppend(data)
	if err != nil {
		return nil, Shipment{}, err
	}
	var s Shipment
	for _, id := range ids {
		if shipped[id] {
			s.Already++
			continue
		}
		shipped[id], data = true, append(hex.AppendEncode(data, id[:]), lineEnd...)
		s.Added++
	}
	s.Total = len(shipped)
	return data, s, nil
}

// readyToAppend returns a ledger's text with its last line ended, and the line end that it uses. The bytes stay as
// they are, unless they are UTF-16, after which no ASCII can follow.
func readyToAppend(data []byte) (ready []byte, lineEnd string, err error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data, err = io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	}
	lineEnd = "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, lineEnd...)
	}
	return data, lineEnd, err
}

// ledgerLock names a lock beside the ledger, since a lock on the ledger itself would stay with the replaced file.
func ledgerLock(name string) string { return "." + name + ".lock" }
