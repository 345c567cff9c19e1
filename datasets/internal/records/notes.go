package records

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// Notes gather what to tell the user about the reading of one file or several. The zero value is ready for use.
type Notes struct {
	shapes, assumed, leftOut shortList
	lines, firstLine         int // that were left out

	current  *textfile.Reader
	fellBack bool // in a file before the current one
}

// A shortList keeps its first few distinct items, so that memory does not grow with a file.
type shortList []string

const maxNoted = 24

func (l *shortList) add(item string) {
	switch {
	case len(*l) > maxNoted || slices.Contains(*l, item):
	case len(*l) == maxNoted:
		*l = append(*l, "more")
	default:
		*l = append(*l, item)
	}
}

// Shape notes a file's shape, such as "CSV".
func (n *Notes) Shape(name string) { n.shapes.add(name) }

// Assume notes something that the file does not say, in words that follow "assumed".
func (n *Notes) Assume(what string) { n.assumed.add(what) }

// LeaveOut notes the name of a field, column or file that was not used.
func (n *Notes) LeaveOut(name string) { n.leftOut.add(phrase.Quote(name)) }

// LeaveOutRows notes a kind of row that was not used, such as those for another puzzle.
func (n *Notes) LeaveOutRows(kind string) { n.leftOut.add("the rows " + kind) }

// LeaveOutLine notes a line that was not used, and was neither blank nor a comment.
func (n *Notes) LeaveOutLine(line int) {
	if n.lines++; n.lines == 1 {
		n.firstLine = line
	}
}

func (n *Notes) watch(text *textfile.Reader) {
	n.fellBack = n.fellBack || n.current != nil && n.current.FellBack()
	n.current = text
}

// Summary returns the notes in one line. What was read is a count, such as "3 levels".
func (n *Notes) Summary(read string) string {
	assumed, leftOut := slices.Clone(n.assumed), slices.Clone(n.leftOut)
	if n.fellBack || n.current != nil && n.current.FellBack() {
		assumed = append(assumed, "Windows-1252 for text that is not UTF-8 (--encoding names another)")
	}
	if n.lines == 1 {
		leftOut = append(leftOut, fmt.Sprintf("line %d", n.firstLine))
	} else if n.lines > 1 {
		leftOut = append(leftOut, fmt.Sprintf("%s (the first is line %d)", phrase.Count(n.lines, "line"), n.firstLine))
	}
	var summary strings.Builder
	summary.WriteString("read " + read)
	for _, part := range []struct {
		lead  string
		items []string
	}{{" as ", n.shapes}, {"; assumed ", assumed}, {"; left out ", leftOut}} {
		if len(part.items) > 0 {
			summary.WriteString(part.lead + phrase.List(part.items))
		}
	}
	return summary.String()
}
