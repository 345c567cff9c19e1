package levelfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"text/scanner"
)

// readJSON reads one document, or several.
func (f *file) readJSON(head []string) error {
	f.Notes.Shape("JSON")
	p := new(parser)
	p.grown = func(container *value, weight int) (bool, error) { return f.flush(p, container, weight) }
	var rest io.Reader = f.in.Text
	for byLine := isJSONLines(head); byLine; f.in.Line++ {
		line, err := f.in.Text.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) { // too long to be one level, so it is streamed with all that follows
			rest = io.MultiReader(bytes.NewReader(bytes.Clone(line)), rest)
			break
		}
		if errors.Is(err, io.EOF) && len(line) == 0 {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		line = bytes.TrimSpace(line)
		err = f.readDocuments(p, bytes.NewReader(line))
		if syntax, broken := errors.AsType[*syntaxError](err); broken {
			err = f.emit(record{err: syntax}.with(boardField, &value{line: syntax.line, text: string(line)}))
		}
		if err != nil {
			return err
		}
	}
	err := f.readDocuments(p, rest)
	if syntax, broken := errors.AsType[*syntaxError](err); broken {
		return f.in.Errorf(syntax.line, "%w", syntax)
	}
	return err
}

// readDocuments emits the levels of each value in a text that starts on the file's next line.
func (f *file) readDocuments(p *parser, text io.Reader) error {
	for p.start(text, f.in.Line); p.token != scanner.EOF; {
		if err := p.skipDeclaration(); err != nil {
			return err
		}
		p.weight = 0
		v, err := p.value("")
		if p.token == ',' || p.token == ';' {
			p.next()
		}
		if err == nil && (v.kind != list || len(v.items) > 0 || f.records > 0) {
			err = f.walkDocument(&v, record{})
		}
		if err != nil {
			return err
		}
	}
	return p.failed
}

// skipDeclaration passes what a script has before a value on its line, such as "const levels: Level[] =".
func (p *parser) skipDeclaration() error {
	if p.token != scanner.Ident {
		return nil
	}
	line, stray := p.line(), p.errorf("%s is not JSON; take it out, or make it a // comment", p.ahead())
	for inType := false; inType || p.token != '[' && p.token != '{'; p.next() {
		if p.token == scanner.EOF || p.line() != line {
			return stray
		}
		inType = p.token == ':' || inType && p.token != '='
	}
	return nil
}

// maxWeight is the size, in values, past which a container's levels are handed on before it ends.
const maxWeight = 1 << 17

// flush bounds memory. A document is held whole while it is small, so that a pack's fields apply to its levels
// wherever they stand. When a container grows heavier than any level, what has been read so far is walked and dropped.
func (f *file) flush(p *parser, container *value, weight int) (bool, error) {
	if f.selector != nil { // which needs the document whole
		if p.weight > maxSelectValues {
			return false, pastLimit("a million values")
		}
		return false, nil
	}
	open, last := p.open, &container.items[len(container.items)-1]
	if container.partial && container.kind == object && !f.Options.Ignores(last.key) && !f.holdsLevels(last, nil) {
		source := &value{kind: object, items: []value{*last}}
		late := f.gather(source, record{})
		f.leaveOutUnused(&late, source)
		if err := f.checkLate(late, last, slices.Collect(maps.Values(f.byRules))...); err != nil {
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
