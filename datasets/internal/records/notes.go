package records

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// Notes gather what to tell the user about the reading of one file or several. The zero value is ready for use.
type Notes struct {
	shapes, used, assumed shortList
	names, leftOut        shortList // what was left out: names as the file has them, and descriptions of other parts
	lines, firstLine      int       // that were left out
	converted             bool      // the text of the file at hand was made from another format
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
func (n *Notes) Shape(name string) {
	if !n.converted {
		n.shapes.add(name)
	}
}

// format notes a format that is not text, in place of the shape of the text that is made from it.
func (n *Notes) format(name string) {
	n.shapes.add(name)
	n.converted = true
}

// Use notes a rule that the file or a flag states, and that the summary should name all the same.
func (n *Notes) Use(what string) { n.used.add(what) }

// Assume notes something that the file does not say, in words that follow "assumed".
func (n *Notes) Assume(what string) { n.assumed.add(what) }

// LeaveOut notes the name of a field, column or file that was not used.
func (n *Notes) LeaveOut(name string) { n.names.add(name) }

// LeaveOutRows notes a kind of row that was not used, such as those for another puzzle.
func (n *Notes) LeaveOutRows(kind string) { n.leftOut.add("the rows " + kind) }

// LeaveOutLine notes a line that was not used, and was neither blank nor a comment.
func (n *Notes) LeaveOutLine(line int) {
	if n.lines++; n.lines == 1 {
		n.firstLine = line
	}
}

// Summary returns the notes in one line. What was read is a count, such as "3 levels".
func (n *Notes) Summary(read string) string {
	var leftOut []string
	for i, name := range n.names {
		if i < maxNoted { // after which comes the word "more"
			name = phrase.Quote(name)
		}
		leftOut = append(leftOut, name)
	}
	leftOut = append(leftOut, n.leftOut...)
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
	}{{" as ", n.shapes}, {"; used ", n.used}, {"; assumed ", n.assumed}, {"; left out ", leftOut}} {
		if len(part.items) > 0 {
			summary.WriteString(part.lead + phrase.List(part.items))
		}
	}
	return summary.String()
}
