package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// These types are the fields of the JSON report, which scripts rely on: add fields, never change one.
type (
	runJSON struct {
		Seed     string           `json:"seed"`
		Version  string           `json:"version"`
		OK       bool             `json:"ok"`
		TimedOut bool             `json:"timed_out"`
		Failures []string         `json:"failures"`
		Advice   []string         `json:"advice"`
		Jobs     []jobJSON        `json:"jobs"`
		Drift    []analyze.Change `json:"drift"`
	}
	jobJSON struct {
		Name       string                `json:"name"`
		Puzzle     string                `json:"puzzle"`
		Count      int64                 `json:"count"`
		Distinct   row.Opt[int64]        `json:"distinct"`
		GivenUp    int64                 `json:"given_up"`
		Sweep      *plan.Sweep           `json:"sweep"`
		Lengths    *analyze.Lengths      `json:"lengths"`
		Difficulty *analyze.Difficulties `json:"difficulty"`
		Ratings    []row.Rating          `json:"ratings"`
		Draws      map[string]int64      `json:"draws"`
		Saturation *analyze.Saturation   `json:"saturation"`
		Unsolvable *analyze.Share        `json:"unsolvable_share"`
		OneParity  row.Opt[bool]         `json:"one_parity"`
		Findings   []row.Finding         `json:"findings"`
		Verdict    row.Opt[string]       `json:"verdict"`
		Reason     row.Opt[string]       `json:"reason"`
		Tests      []row.Test            `json:"tests"`
	}
)

// JSON writes the report as one object on one line. It always has every key, null where it does not apply.
func (r *Report) JSON(w io.Writer) error {
	failures := r.Failures()
	out := runJSON{r.plan.ShownSeed(), r.plan.Version, len(failures) == 0, r.timedOut, failures, []string{}, []jobJSON{}, r.changes}
	for _, n := range withTone(r.notes, advice) {
		out.Advice = append(out.Advice, n.plain())
	}
	for _, j := range r.jobs {
		out.Jobs = append(out.Jobs, j.json())
	}
	text, err := appendJSON(nil, out)
	if err != nil {
		return err
	}
	// An audit may have millions of findings, so they go straight from its table into the list left empty for them.
	buffered := bufio.NewWriter(w)
	for _, j := range r.jobs {
		if j.Levels != nil && j.Levels.Audit != nil {
			const list = `"findings":[` // no string has this, for its quotes would be escaped
			before, after, _ := bytes.Cut(text, []byte(list))
			fmt.Fprint(buffered, string(before), list)
			if err := writeFindings(buffered, j.Levels.Audit.all); err != nil {
				return err
			}
			text = after
		}
	}
	fmt.Fprintln(buffered, string(text))
	return buffered.Flush()
}

func writeFindings(w io.Writer, findings iter.Seq2[*row.Finding, error]) error {
	var text []byte
	for f, err := range findings {
		if err == nil {
			text, err = appendJSON(text, f)
		}
		if err == nil {
			_, err = w.Write(text)
		}
		if err != nil {
			return err
		}
		text = append(text[:0], ',')
	}
	return nil
}

func appendJSON(text []byte, value any) ([]byte, error) {
	out := bytes.NewBuffer(text)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

func (j *job) json() jobJSON {
	out := jobJSON{Name: j.Name, Puzzle: j.Puzzle, Count: j.total.Count, Distinct: j.total.Distinct, GivenUp: j.total.GivenUp, Sweep: j.Sweep}
	if d := j.Deals; d != nil {
		out.Verdict, out.Reason, out.Tests = row.Some(d.Verdict), row.Some(d.reason), d.Tests
		return out
	}
	l := j.Levels
	out.Lengths, out.Saturation, out.Unsolvable = &l.Lengths, l.saturation, l.unsolvable
	if l.Difficulties.Count > 0 {
		out.Difficulty, out.Ratings = &l.Difficulties, j.tables.Ratings
	}
	if l.Audit != nil {
		out.Findings = []row.Finding{} // JSON fills it
		return out
	}
	out.OneParity, out.Draws = row.Some(l.oneParity), map[string]int64{}
	for _, d := range j.tables.Draws {
		out.Draws[d.Outcome] = d.Count
	}
	return out
}

// plain returns the note on one line.
func (n note) plain() string {
	return strings.TrimSpace(ofJob(n.Job) + n.Text + " " + n.Remedy)
}

func ofJob(name string) string {
	if name == "" {
		return ""
	}
	return name + ": "
}
