package levelfile

import (
	"errors"
	"maps"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// readJSON reads one document, or several.
func (f *file) readJSON(head []string) error {
	p := &parser{in: f.in.Text, line: f.in.Line + 1, oneLine: isJSONLines(head)}
	p.grown = func(container *value, weight int) (bool, error) { return f.flush(p.open, container, weight) }
	if f.selector != nil { // which needs the document whole
		p.grown = func(*value, int) (bool, error) {
			if p.weight > maxSelectValues {
				return false, pastLimit("a million values")
			}
			return false, nil
		}
	}
	f.Notes.Shape("JSON")
	for p.weight = 0; p.skip(true) != end; p.weight = 0 {
		line, written := p.line, p.restOfLine(200)
		if closers[p.peek()] == 0 && opening.MatchString(written) {
			_, _ = p.in.Discard(len(opening.FindString(written)) - 1) // just peeked
		}
		v, err := p.value("")
		if c := p.skip(false); err == nil && (c == ',' || c == ';') {
			p.next()
		} else if err == nil && (c != '\n' && c != end && closers[c] == 0 || v.kind == scalar && !p.oneLine) {
			err = p.errorf("%s is not JSON; take it out, or make it a // comment", phrase.Quote(p.stray(&v, written)))
		}
		syntax, broken := errors.AsType[*syntaxError](err)
		switch {
		case broken && p.oneLine:
			p.skipLine()
			err = f.emit(record{err: syntax}.with(boardField, &value{line: line, text: written}))
		case broken:
			err = f.in.Errorf(syntax.line, "%w", syntax)
		case err == nil && (v.kind != list || len(v.items) > 0 || f.records > 0):
			err = f.walkDocument(&v, record{})
		}
		if err != nil {
			return err
		}
	}
	return p.failed
}

// stray returns the text that is out of place at or after a top-level value.
func (p *parser) stray(v *value, written string) string {
	if v.kind == scalar {
		return written
	}
	return p.restOfLine(40)
}

// maxWeight is the size, in values, past which a container's levels are handed on before it ends.
const maxWeight = 1 << 17

// flush bounds memory. A document is held whole while it is small, so that a pack's fields apply to its levels
// wherever they stand. When a container grows heavier than any level, what has been read so far is walked and dropped.
func (f *file) flush(open []*value, container *value, weight int) (bool, error) {
	last := container.items[len(container.items)-1]
	if container.partial && container.kind == object && !f.Options.Ignores(last.key) && !f.holdsLevels(&last, nil) {
		source := &value{kind: object, items: []value{last}}
		late := f.gather(source, record{})
		f.leaveOutUnused(&late, source)
		if err := f.checkLate(late, &last, slices.Collect(maps.Values(f.byRules))...); err != nil {
			return false, err
		}
	}
	if weight < maxWeight {
		return false, nil
	}
	var sofar []value
	for _, v := range slices.Backward(open) {
		v.partial = true
		joined := *v
		joined.items = slices.Concat(v.items, sofar)
		sofar = []value{joined}
	}
	err := f.walkDocument(&sofar[0], record{})
	for i, v := range open {
		isPack := i+1 < len(open) && f.keys().of(open[i+1].key).field == levelsField
		v.items = slices.DeleteFunc(v.items, func(item value) bool { return !f.setsRules(item) && (!isPack || f.holdsLevels(&item, nil)) })
	}
	return true, err
}
