package reports

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// maxPrinted is the number of an audit's findings that the terminal and Markdown list.
const maxPrinted = 50

// Terminal writes the report as plain text. A verdict that changed comes first, and the conclusion last, where a
// terminal leaves it in view.
func (r *Report) Terminal(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := func(format string, args ...any) { fmt.Fprintln(out, shorten(fmt.Sprintf(format, args...), 1000)) }
	if news := r.verdictNews(); news != "" {
		line("%s", news)
		line("")
	}
	for _, j := range r.jobs {
		line("%s (%s)", j.Name, j.Title)
		for _, fact := range j.Facts {
			line("  %s", fact)
		}
		if bins := chart.Bins(lengthCounts(j.tables.Lengths), 40); len(bins) > 1 {
			line("  %d %s %d", bins[0].First, sparkline(bins), j.Levels.Lengths.Max)
		}
		if j.Levels != nil && j.Levels.Audit != nil {
			for _, f := range first(maxPrinted, j.Levels.Audit.Findings) {
				line("  %s %s: %s: %s", terminalMarks[f.Tone], f.Where, f.Kind, f.Words)
			}
			if rest := j.Levels.Audit.Rest(maxPrinted); rest != "" {
				line("  %s", rest)
			}
		}
		line("")
	}
	for _, s := range sweeps(r.jobs) {
		line("%s", s.Title)
		for _, text := range slices.Concat(s.aligned(), when(s.Note != "", s.Note)) {
			line("  %s", text)
		}
		line("")
	}
	if c := r.comparison(); c != nil {
		line("%s", c.Gist)
		for _, change := range c.Real {
			line("  %s%s", ofJob(change.Job), change.Text)
		}
		if c.Rest != "" {
			line("  %s", c.Rest)
		}
		line("")
	}
	line("%s %s", r.headline(), r.made())
	for _, n := range r.notes {
		line("  %s %s", terminalMarks[n.Tone], n.plain())
	}
	return out.Flush()
}

// aligned returns the lines of a sweep's table, with its columns aligned on the right.
func (s sweep) aligned() []string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, strings.Join(s.Columns, "\t")+"\t")
	for _, r := range s.Rows {
		fmt.Fprintln(table, strings.Join(r.Cells, "\t")+"\t")
	}
	_ = table.Flush() // a Builder cannot fail
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

var terminalMarks = map[tone]string{failure: "✗", advice: "!"}

// sparkline draws a histogram in one line, in which only an empty bin is blank.
func sparkline(bins []chart.Bin) string {
	var line []rune
	for _, height := range scaled(bins, 8) {
		line = append(line, []rune(" ▁▂▃▄▅▆▇█")[height])
	}
	return string(line)
}

// scaled returns the heights of the bins' bars, if the tallest is top. They are rounded up, so that only an empty bin has none.
func scaled(bins []chart.Bin, top float64) (heights []int) {
	most := int64(1)
	for _, b := range bins {
		most = max(most, b.Count)
	}
	for _, b := range bins {
		heights = append(heights, int(math.Ceil(float64(b.Count)/float64(most)*top)))
	}
	return heights
}
