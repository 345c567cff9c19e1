package levelfile

import (
	"slices"
	"strings"
)

// severalLevels reports whether lines or lists are each a level, such as CABA;BCCB;AABC;; rather than a tube, such as
// rouge;bleu;rouge;vert.
func severalLevels(parts []value) bool {
	var unnamed, all wordCount
	even, longest := 0, 0
	for i := range parts {
		texts, separator := parts[i].texts(), byte(0)
		if parts[i].kind == scalar {
			if v, _ := parts[i].expanded(); v.kind == list && !v.flat() {
				return true
			}
			text := unwrap(strings.TrimSuffix(tidy(parts[i].text), ","))
			separator = separatorOf(text)
			texts = split(text, separator)
		}
		if len(texts) < 2 || parts[i].kind == object {
			continue
		}
		texts = unitsOnly(texts)
		if hasTubes(texts, separator) {
			return true
		}
		if lettersComeEven(texts) {
			even++
			longest = max(longest, len(slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) })))
		}
		all.add(texts)
		if len(texts) > 1 && !slices.ContainsFunc(texts, isColorName) && !every(texts, isUnit) {
			unnamed.add(texts)
		}
	}
	// The letters of a tube of short codes, such as og o g og, may come even by chance, so such a line needs company.
	if even > 0 && (even == len(parts) || !all.repeats() || 2*even > len(parts) && longest > 2) {
		return true
	}
	return len(parts) > 1 && 2*len(unnamed.lines) > len(parts) && !unnamed.repeats() && !all.repeats()
}

// A wordCount counts the words of distinct lines.
type wordCount struct {
	lines, words map[string]bool
	total        int
}

func (c *wordCount) add(words []string) {
	if c.lines == nil {
		c.lines, c.words = map[string]bool{}, map[string]bool{}
	}
	if line := strings.Join(words, "\n"); !c.lines[line] {
		c.lines[line], c.total = true, c.total+len(words)
		for _, word := range words {
			c.words[strings.ToLower(word)] = true
		}
	}
}

// repeats tells colours, which come back for each of their units, from tubes, which seldom repeat.
func (c *wordCount) repeats() bool { return 2*len(c.words) <= c.total }

// unitsOnly returns texts without hiding, capacities and marks, and without those that are then padding.
func unitsOnly(texts []string) []string {
	for i, text := range texts {
		if units, _, _ := strings.Cut(text, ":"); len(units) > 1 {
			texts[i] = strings.ReplaceAll(units, "?", "")
		} else {
			texts[i] = units
		}
	}
	return slices.DeleteFunc(texts, isPadding)
}

// hasTubes reports whether the parts of one line are surely tubes: they have / between them, or parts of their own.
func hasTubes(texts []string, separator byte) bool {
	joined := strings.Join(texts, " ")
	switch {
	case len(texts) == 0 || every(texts, isColorName):
		return false
	case separator == '/':
		return true
	case every(texts, isUnit) || strings.Contains(joined, "("):
		return false
	}
	return 2*countFunc(texts, func(text string) bool { return strings.ContainsAny(text, ",/") }) > len(texts) || len(strings.Fields(joined)) > 2*len(texts)
}

// lettersComeEven reports whether each letter of some words comes as often, as the colours of a level do.
func lettersComeEven(texts []string) bool {
	if every(texts, isUnit) || slices.ContainsFunc(texts, isColorName) {
		return false
	}
	counts := map[rune]int{}
	for _, letter := range strings.ToUpper(strings.Join(texts, "")) {
		counts[letter]++
	}
	often, _ := common(counts)
	return often > 1 && counts['('] == 0 && 2*len(slices.Compact(slices.Sorted(slices.Values(texts)))) > len(texts)
}
