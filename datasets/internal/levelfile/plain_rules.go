package levelfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// takeGoal finds a board under a heading such as "Goal state:" in the head of plain text, and makes it the goal of all
// the file's levels. It returns the first and last lines that they take, or zeros. A line such as "Goal: 123804765"
// holds for the levels above it too, if it ends a file that the head holds whole, and is its only goal.
func (p *plain) takeGoal(head []string) (from, to int, err error) {
	lines, labelledGoals := significant(head), 0
	for i, line := range head {
		goal := value{kind: list, line: p.in.Line + i + 1, key: strings.Trim(tidy(line), ":=\t ")}
		label, board, _ := strings.Cut(strings.ReplaceAll(goal.key, "=", ":"), ":")
		label = strings.TrimSpace(label)
		unknown := p.mayNameGoal(label)
		if unknown && !p.Options.Ignores(label) {
			return 0, 0, p.in.Errorf(goal.line, `%s may be the goal, not a level; if it is, name it "goal", or pass --ignore %s to solve without it`,
				phrase.Quote(label), shellWord(label))
		}
		if board != "" && len(lines) > 0 && p.keys().of(label).field == goalField && !p.Options.Ignores(label) && !p.isCustom() {
			if labelledGoals++; labelledGoals == 1 && strings.TrimSpace(line) == lines[len(lines)-1] && len(head) < records.MaxHeadLines {
				p.above = p.gather(&value{kind: object, items: []value{{key: label, text: strings.TrimSpace(board)}}}, p.above)
			}
		}
		if p.keys().of(goal.key).field != goalField && (!unknown || label != goal.key) || strings.ContainsAny(goal.key, "[(") || p.isCustom() ||
			slices.ContainsFunc([]string{"solved", "final", "end"}, goal.named) { // which may name a level
			continue
		}
		rest := head[i+1:]
		blanks := max(0, slices.IndexFunc(rest, func(line string) bool { return strings.TrimSpace(line) != "" }))
		for _, row := range rest[blanks:] {
			if cells := cellsOf(&value{text: row}); len(cells) == 0 || !every(cells, isCell) {
				break
			}
			goal.items = append(goal.items, value{text: tidy(row)})
		}
		switch {
		case len(goal.items) == 0:
			continue
		case from > 0:
			return 0, 0, p.in.Errorf(goal.line, "%s heads a second goal; give each level its own in JSON, or in CSV with the header board,goal", phrase.Quote(line))
		case p.Options.Ignores(goal.key):
			p.Notes.LeaveOut(goal.key)
		default:
			p.above.fields[goalField] = &goal
		}
		from, to = goal.line, goal.line+blanks+len(goal.items)
	}
	return from, to, nil
}

// goalLike matches a label that speaks of a goal and of nothing else. "Final" and "Target practice" are levels' names.
var goalLike = regexp.MustCompile(`(?i)^(the )?((win|winning|desired|expected|destination|wanted)|` +
	`(goal|target|win|winning|desired|expected|destination|wanted|solved|final|finish|finished|end|ending|result|solution)` +
	`[ _-]?(state|board|grid|position|config|configuration|layout|tiles|order|pattern|matrix|arrangement))$`)

// mayNameGoal reports whether a label that is no field's name may stand for a goal.
func (p *plain) mayNameGoal(label string) bool {
	return goalLike.MatchString(label) && !p.isCustom() && p.keys().of("goal").field == goalField && p.keys().of(label).field != goalField
}

// checkBelow refuses a file whose last lines, which hold for no level, would change the level above them.
func (p *plain) checkBelow() error {
	if p.below == nil || p.last.fields[boardField] == nil {
		return nil
	}
	return p.checkLate(p.above, p.below, p.last)
}
