package datasets

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Write writes the pack as JSON, indented so that two packs can be compared line by line.
func (p *Pack) Write(w io.Writer) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(p); err != nil {
		return err
	}
	_, err := w.Write(joinNumberLists(out.Bytes()))
	return err
}

// joinNumberLists puts each array of whole numbers that an encoder has spread over lines back on one, in place. No
// string holds a line end, so a bracket before one starts an array.
func joinNumberLists(text []byte) []byte {
	joined := text[:0]
	for {
		at := bytes.Index(text, []byte("[\n"))
		if at < 0 {
			return append(joined, text...)
		}
		joined, text = append(joined, text[:at+1]...), text[at+1:]
		if rest := bytes.TrimLeft(text, "-0123456789, \n"); bytes.HasPrefix(rest, []byte("]")) {
			for _, c := range text[:len(text)-len(rest)] {
				if c != ' ' && c != '\n' {
					joined = append(joined, c)
				}
			}
			text = rest
		}
	}
}

// ReadPack reads a full or a slim pack of this release's format or an older one, from a file of that name.
func ReadPack(r io.Reader, name string) (*Pack, error) {
	data, err := io.ReadAll(textfile.NewReader(r))
	if err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	// A slim pack or a newer format gives the levels other shapes, so their keys count even if the rest does not fit.
	var file struct {
		Pack
		Slim bool
	}
	if err = json.Unmarshal(data, &file); err != nil {
		_ = json.Unmarshal(data, &struct{ Format, Slim any }{&file.Format, &file.Slim})
	}
	pack := file.Pack
	if pack.Format > plan.Format {
		return nil, inputerr.At(name, 0, inputerr.Inputf("the pack has format %d, and this puzzlemill reads up to %d; install a newer release", pack.Format, plan.Format))
	}
	if file.Slim {
		pack.Levels, err = readSlim(data)
	}
	if err != nil {
		return nil, packFault(name, data, err)
	}
	if pack.Format < 1 || len(pack.Levels) == 0 {
		return nil, inputerr.At(name, 0, inputerr.Inputf("this is not a pack, which has a format and levels; %s", packRemedy))
	}
	if _, err := pack.ids(); err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	inStage := map[int]int{}
	for i := range pack.Levels {
		if slot := &pack.Levels[i]; slot.Stage > 0 && slot.StageSlot == 0 { // formats 1 and 2 did not store it
			inStage[slot.Stage]++
			slot.StageSlot = inStage[slot.Stage]
		}
	}
	return &pack, nil
}

const packRemedy = "give the file that puzzlemill campaign wrote"

// packFault words an error of the JSON decoder, whose own text names Go types.
func packFault(name string, data []byte, err error) error {
	what, offset := "it is not valid JSON", int64(0)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what, offset = "a value is of the wrong kind", mismatch.Offset
	}
	line := 1 + bytes.Count(data[:max(0, min(offset, int64(len(data)))-1)], []byte("\n"))
	return inputerr.At(name, line, inputerr.Inputf("this is not a pack: %s; %s", what, packRemedy))
}

// ids returns the ids of the pack's levels in playing order, without the alternates.
func (p *Pack) ids() ([][16]byte, error) {
	ids := make([][16]byte, len(p.Levels))
	for i, slot := range p.Levels {
		var ok bool
		if ids[i], ok = row.ParseID(slot.ID); !ok {
			return nil, inputerr.Inputf("level %d has the id %.40q, which is not 32 hex digits; %s", i+1, slot.ID, packRemedy)
		}
	}
	return ids, nil
}
