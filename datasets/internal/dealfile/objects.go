package dealfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

const (
	// partEnd follows each group in a cell that JSON divides into several.
	partEnd = "\x1f"
	// maxFields bounds the columns, since each line may have names of its own. Further fields share the last.
	maxFields = 256
	maxDepth  = 8
)

// objects turns JSON objects into rows. A field within a field is a column with a dotted name, and the like fields of
// a list's items share one column. So {"seats": [{"cards": [1, 2]}, {"cards": [3, 4]}]} has the column seats.cards,
// with two parts.
type objects struct {
	names    []string // it only grows
	columns  map[string]int
	asked    []string // the fields that the flags name
	cells    []string
	decoders [maxDepth]struct {
		jsontext.Decoder
		text bytes.Buffer
	}
}

func (o *objects) split(cells []string, record string) ([]string, error) {
	o.cells = cells
	o.cells = append(o.cells, make([]string, len(o.names))...)
	if !strings.HasPrefix(record, "{") || o.walk("", jsontext.Value(strings.TrimSuffix(record, ",")), 0, false) != nil {
		return nil, inputerr.Inputf("this is not a JSON object, as the other lines are; mend or remove it")
	}
	return o.cells, nil
}

// walk adds a value to the cells. A part is one of several values under its name.
func (o *objects) walk(name string, value jsontext.Value, depth int, part bool) error {
	if depth > 0 && (depth == maxDepth || !divides(value, !part && strings.EqualFold(name, "hands"))) {
		o.put(name, value, part)
		return nil
	}
	d, isObject := &o.decoders[depth], value.Kind() == '{'
	d.text.Reset()
	d.text.Write(value)
	d.Reset(&d.text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	// The keys of an object of lists may be players' names, of which there is no end. Unless a flag names one of them,
	// the lists are the parts of one column.
	listsOnly := isObject && depth > 0 && !part && bytes.Count(value, []byte(":")) == bytes.Count(value, []byte("[")) && bytes.Count(value, []byte("{")) == 1 &&
		!slices.ContainsFunc(o.asked, func(field string) bool { return isNamed(field, name) && !isNamed(name, field) })
	for d.PeekKind() != '}' && d.PeekKind() != ']' {
		inner := name
		if isObject {
			key, err := d.ReadToken()
			if err != nil {
				return err
			}
			if !listsOnly {
				inner = strings.TrimPrefix(name+"."+key.String(), ".")
			}
		}
		item, err := d.ReadValue()
		if err == nil {
			err = o.walk(inner, item, depth+1, part || listsOnly || !isObject)
		}
		if err != nil {
			return err
		}
	}
	_, _ = d.ReadToken() // the bracket just peeked
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after the value")
	}
	return nil
}

// divides reports whether a value is more than one card or one list of cards.
func divides(value jsontext.Value, isHands bool) bool {
	switch inside := bytes.TrimSpace(value[1:]); value.Kind() {
	case '{':
		_, isCard := playingCard(string(value))
		return !isCard
	case '[':
		if bytes.IndexByte(inside, '[') >= 0 {
			return true
		}
		first := slices.DeleteFunc(words(nil, string(value[:min(len(value), 200)])), isEmpty)
		switch at := bytes.IndexByte(inside, '{'); {
		case len(first) == 0 || labelOf(first[0]).kind != word:
			return false
		case at == 0 || isHands:
			return true
		}
		cards := cardsOf(nil, first[0])
		return len(cards) > 1 && labelOf(cards[0]).kind != word && labelOf(cards[1]).kind != word
	}
	return false
}

func (o *objects) put(name string, value jsontext.Value, part bool) {
	column, known := o.columns[name]
	if !known && len(o.names) < maxFields {
		column, o.columns[name] = len(o.names), len(o.names)
		o.names, o.cells = append(o.names, name), append(o.cells, "")
	} else if !known {
		column, part = maxFields-1, true
	}
	var text []byte
	switch value.Kind() {
	case 'n':
	case '"':
		text, _ = jsontext.AppendUnquote(nil, value) // the decoder has checked it
	default:
		text = value
	}
	if part {
		o.cells[column] += string(text) + partEnd
	} else {
		o.cells[column] = string(bytes.TrimSpace(text))
	}
}
