package levelfile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// readShape tells a file's shape from its first lines, and reads it. A first line that is a level decides alone, so
// that a program can send levels down a pipe one at a time.
func (f *file) readShape() error {
	alone := false
	head, err := f.in.Head(func(head []string) bool {
		lines := significant(head)
		alone = len(lines) == 1 && f.standsAlone(lines[0]) && (f.isCustom() || !tomlTable.MatchString(lines[0]))
		return alone
	})
	if err != nil {
		return err
	}
	switch lines := significant(head); {
	case alone && f.isCustom() && f.several([]value{{text: lines[0]}}, nil):
		return f.readPlain(nil)
	case len(lines) > 1 && tomlTable.MatchString(lines[0]) && strings.Contains(lines[1], "="):
		return f.in.Errorf(0, "this is TOML or INI, which are not read; save the levels alone, as JSON or one a line")
	case f.isJSON(head):
		return f.readJSON(head)
	case !alone && f.isYAML(lines):
		return f.readYAML(slices.ContainsFunc(lines, unityDocument.MatchString))
	}
	header, err := f.findHeader(head)
	if header != nil {
		return f.readTable(head, header)
	}
	for i, line := range head {
		if sourceCode.MatchString(strings.TrimSpace(line)) && !isComment(strings.TrimSpace(line)) && !f.isCustom() {
			return f.in.Errorf(f.in.Line+i+1, "%s is source code or markup, which is not read; save the levels alone, as JSON or one a line", phrase.Quote(line))
		}
	}
	if err != nil {
		return err
	}
	return f.readPlain(head)
}

// sourceCode matches a line of a program, of PDDL or of XML.
var sourceCode = regexp.MustCompile(`^(export|const|let|var|val|local|static|public|private|def|using|package|import)\s+\S.*(=|[;"']$|\):$)|` +
	`^(import [a-z.]+|from \S+ import .+|class \w+.*:|(if|for|while) .*[)\]]:|print\(.*)$|\) *:- |^\(\s*(function|define)\b|^<[?!\pL].*>|\{$|\}[;)]+$`)

var tomlTable = regexp.MustCompile(`^\[\[?[A-Za-z][\w. ]{3,}\]\]?$`)

// significant returns the lines of a head that are neither blank nor comments.
func significant(head []string) (lines []string) {
	inComment := false
	for _, line := range head {
		if line = strings.TrimSpace(line); inComment || strings.HasPrefix(line, "/*") {
			_, rest, closed := strings.Cut(line, "*/")
			line, inComment = strings.TrimSpace(rest), !closed
		}
		if line != "" && !isComment(line) && !isFence(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// standsAlone reports whether a line is a whole level in the notation, or a whole document of JSON.
func (f *file) standsAlone(line string) bool {
	if v, err := parseJSON(line); err == nil && v.kind != scalar {
		return !v.flat() || len(v.items) >= 9 && f.several([]value{*v}, &record{})
	}
	r := record{}.with(boardField, &value{text: line})
	_, err := f.read(&r)
	return err == nil && (strings.Contains(line, "/") || f.isCustom())
}

// opening matches the start of JSON, which may be the value of a variable in a source file.
var opening = regexp.MustCompile(`^((export|default|const|let|var) +)*([\w.]+( *: *[\w\[\]<>]+)? *= *)?[\[{]`)

func (f *file) isJSON(head []string) bool {
	lines := significant(head)
	if len(lines) == 0 || !opening.MatchString(lines[0]) {
		// JSON Lines whose first line is broken
		return len(lines) > 1 && every(lines[1:], func(line string) bool { return line[0] == '{' })
	}
	// A program that prints a level row by row writes a flat list on each line: blocks of plain text.
	var rows []value
	for _, line := range head[slices.IndexFunc(head, func(line string) bool { return strings.Contains(line, lines[0]) }):] {
		v, err := parseJSON(strings.TrimRight(line, ", "))
		if err != nil || !v.flat() {
			break
		}
		rows = append(rows, *v)
	}
	return len(rows) < 2 || f.selector != nil || f.several(rows, &record{})
}

// isJSONLines reports whether each value has a line of its own. The first may be broken.
func isJSONLines(head []string) bool {
	whole := func(line string) bool {
		v, err := parseJSON(line)
		return err == nil && v.kind != scalar
	}
	lines := significant(head)
	switch {
	case slices.ContainsFunc(head, func(line string) bool { return strings.HasPrefix(line, "/*") }): // which may span lines
		return false
	case len(lines) < 2:
		return len(lines) == 1 && whole(lines[0])
	}
	goesOn := strings.ContainsAny(lines[0][len(lines[0])-1:], "[{,:")
	indented := !slices.ContainsFunc(head, func(line string) bool { return strings.HasPrefix(line, lines[1]) })
	return whole(lines[0]) || !indented && (!goesOn && whole(lines[1]) || every(lines[1:min(len(lines), 4)], whole))
}

// yamlItem matches an item of a YAML list that is no row or tube whose first cell is a hyphen.
var yamlItem = regexp.MustCompile(`^- +(\[|\{|\pL\w*:( |$))`)

// isYAML goes by the file's name or by a list, since plain text has lines such as "capacity: 4" too.
func (f *file) isYAML(lines []string) bool {
	if ending := strings.ToLower(filepath.Ext(strings.TrimSuffix(f.Name, ".gz"))); ending == ".yaml" || ending == ".yml" {
		return true
	}
	for i, line := range lines {
		if i == 0 && strings.HasPrefix(line, "%YAML") || yamlItem.MatchString(line) {
			return true
		}
		name, opens := strings.CutSuffix(line, ":")
		list := lines[i+1 : min(i+3, len(lines))]
		if m := f.keys().of(name); opens && (m.boardRank > 0 || m.field == levelsField) && len(list) == 2 &&
			every(list, func(item string) bool { return strings.HasPrefix(item, "- ") }) && records.Delimiter(list[0]) != '\t' {
			return true
		}
	}
	return false
}
