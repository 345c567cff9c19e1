package levelfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

var customKeys = newVocabulary("board start", map[field]string{goalField: "goal"})

// A customDialect reads a puzzle of the user's own, of which it knows only how to parse the notation.
type customDialect struct {
	name  string
	parse func(board string, rules row.JSON) (row.Level, error)
}

// Custom returns the dialect of a puzzle of one's own.
func Custom(name string, parse func(board string, rules row.JSON) (row.Level, error)) Dialect {
	return &customDialect{name, parse}
}

func (r *Reader) isCustom() bool {
	_, custom := r.Dialect.(*customDialect)
	return custom
}

func (d *customDialect) puzzle() string                  { return d.name }
func (*customDialect) keys() vocabulary                  { return customKeys }
func (*customDialect) alternatives() []alternative       { return nil }
func (*customDialect) isPart(*value) bool                { return false }
func (*customDialect) checkUnused(*value, reading) error { return nil }

func (d *customDialect) startsRow(line string) bool {
	_, err := d.parse(strings.TrimSpace(line), "")
	return err == nil
}

func (d *customDialect) resembles(v *value, _ *record) bool {
	return v.kind == scalar && d.startsRow(v.text)
}

func (d *customDialect) several(parts []value, r *record) bool {
	return slices.ContainsFunc(parts, func(part value) bool { return d.resembles(&part, r) })
}

func (d *customDialect) read(r *record) (reading, error) {
	board := r.fields[boardField]
	if board.kind != scalar {
		return reading{}, fmt.Errorf("the board is not text; write it in the notation of %s", d.name)
	}
	text, rules := strings.TrimSpace(board.text), row.JSON("")
	if goal := r.fields[goalField]; goal != nil {
		text += "=" + strings.TrimSpace(goal.String())
	}
	if v := r.fields[rulesField]; v != nil && v.kind == object {
		rules = row.JSON(encode(v.plain()))
	}
	level, err := d.parse(text, rules)
	if err == nil && level.Status == row.Invalid {
		err = errors.New(level.Reason.V)
	}
	return reading{board: level.Board, rules: level.Rules}, err
}

// addCustom takes a line of plain text, any character of which may be part of the notation.
func (p *plain) addCustom(line value) error {
	if line.empty() || isComment(strings.TrimSpace(line.text)) && !p.startsRow(line.text) || p.records == 0 && strings.EqualFold(line.text, "board") {
		return nil
	}
	return p.emit(record{}.with(boardField, &line))
}
