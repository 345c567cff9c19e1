package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// markdownLimit keeps the summary within the 65,536 characters of a comment on a GitHub pull request.
const markdownLimit = 60_000

// markdown is a document that takes blocks until one does not fit.
type markdown struct {
	strings.Builder
	cut bool
}

func (m *markdown) add(format string, args ...any) {
	block := fmt.Sprintf(format, args...)
	if m.cut = m.cut || m.Len()+len(block) > markdownLimit; !m.cut {
		m.WriteString(block)
	}
}

// Markdown writes the report for a pull request or a CI job's summary, with each job's details folded away.
func (r *Report) Markdown(w io.Writer) error {
	var m markdown
	m.add("## %s %s\n\n%s %s.\n", markdownMarks[worst(r.notes)], escape(r.headline()), r.made(), escape(r.title()))
	if len(r.notes) > 0 {
		m.add("\n### Needs attention\n\n")
	}
	for _, n := range r.notes {
		m.add("- %s %s\n", markdownMarks[n.Tone], strings.TrimSpace(boldJob(n.Job)+escape(n.Text)+" "+n.Remedy))
	}
	if c := r.comparison(); c != nil {
		m.add("\n### What changed\n\n%s\n\n", escape(c.Gist))
		for _, change := range c.Real {
			m.add("- %s%s\n", boldJob(change.Job), escape(change.Text))
		}
		if c.Rest != "" {
			m.add("\n%s\n", c.Rest)
		}
	}
	for _, s := range sweeps(r.jobs) {
		m.add("\n### %s\n\n%s|%s\n", escape(s.Title), tableRow(s.Columns), strings.Repeat("--:|", len(s.Columns)))
		for _, r := range s.Rows {
			m.add("%s", tableRow(r.Cells))
		}
		if s.Note != "" {
			m.add("\n%s\n", s.Note)
		}
	}
	m.add("\n### Jobs\n\n| | Job | Makes | Result |\n|---|---|---|---|\n")
	for _, j := range r.jobs {
		m.add("| %s | %s | %s | %s |\n", markdownMarks[j.Tone()], escape(j.Name), escape(j.Title), j.Gist)
	}
	fold := "<details>"
	if len(r.jobs) == 1 {
		fold = "<details open>"
	}
	for _, j := range r.jobs {
		if m.cut {
			break
		}
		m.add("\n%s<summary>%s</summary>\n\n%s\n</details>\n", fold, htmlEscaper.Replace(j.Name), j.markdown())
	}
	if m.cut {
		m.WriteString("\nThe rest does not fit here; see report.html.\n")
	}
	_, err := io.WriteString(w, m.String())
	return err
}

var markdownMarks = map[tone]string{good: "✅", advice: "⚠️", failure: "❌"}

func tableRow(cells []string) string {
	text := "|"
	for _, cell := range cells {
		text += " " + escape(cell) + " |"
	}
	return text + "\n"
}

func boldJob(name string) string {
	if name == "" {
		return ""
	}
	return "**" + escape(name) + "**: "
}

func (j *job) markdown() string {
	var m markdown
	if j.Rules != "" {
		m.add("%s\n\n", escape(j.Rules))
	}
	for _, fact := range j.Facts {
		m.add("- %s\n", escape(fact))
	}
	if j.Deals != nil {
		m.add("\n| Test | Verdict | p | Detail |\n|---|---|--:|---|\n")
		for _, t := range j.Deals.Tests {
			m.add("| %s | %s | %s | %s |\n", escape(t.Test), escape(t.Verdict), escape(pValue(t.PValue)), escape(t.Reason.V))
		}
	} else if a := j.Levels.Audit; a != nil && a.total > 0 {
		m.add("\n| | Level | Finding | Detail |\n|---|---|---|---|\n")
		for _, f := range first(maxPrinted, a.Findings) {
			m.add("| %s | %s | %s | %s |\n", markdownMarks[f.Tone], escape(f.Where), escape(f.Kind), escape(f.Words))
		}
		if rest := a.Rest(maxPrinted); rest != "" {
			m.add("\n%s\n", rest)
		}
	}
	if bins := chart.Bins(lengthCounts(j.tables.Lengths), 16); len(bins) > 0 {
		m.add("\n```text\n%s```\n", textHistogram(bins))
	}
	if h := j.heatMap(18, 18); h != nil {
		m.add("\n```text\n%s```\n", textHeatMap(h))
	}
	return m.String()
}

func textHistogram(bins []chart.Bin) string {
	text := fmt.Sprintf("%11s %9s\n", "length", "levels")
	for i, width := range scaled(bins, 30) {
		lengths := span(bins[i].First, bins[i].Last)
		text += strings.TrimRight(fmt.Sprintf("%11s %9s %s", lengths, humanize.Comma(bins[i].Count), strings.Repeat("█", width)), " ") + "\n"
	}
	return text
}

// textHeatMap draws each cell as two characters. A piece named ``` cannot close the code block, since more follows on its line.
func textHeatMap(h *heatMap) string {
	shades := [2*chart.Shades + 1]string{5: "  ", "··", "░░", "▒▒", "▓▓", "██"}
	text := "Pieces (down) by place (across); a fuller block is more often.\n"
	if h.expected != nil {
		shades = [...]string{"--", "--", " -", " ·", " ·", " ·", " ·", " ·", " +", "++", "++"}
		text = "Pieces (down) by place (across); + and - are 3 standard errors or more from chance, ++ and -- 4 or more.\n"
	}
	for i, name := range h.Rows {
		text += fmt.Sprintf("%9s │", htmlEscaper.Replace(name))
		for _, shade := range h.Shades[i*len(h.Columns):][:len(h.Columns)] {
			text += shades[shade+chart.Shades]
		}
		text += "│\n"
	}
	return text
}

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// markdownEscaper also breaks what GitHub would turn into a link, a mention or a reference. U+2060 has no width.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"://", `\://`, "www.", `www\.`, "@", "@&#8288;", "#", "\\#&#8288;",
)

// escape returns text that Markdown shows as it is, on one line.
func escape(text string) string { return markdownEscaper.Replace(htmlEscaper.Replace(oneLine(text))) }
