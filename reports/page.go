package reports

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
)

//go:embed web/*.html web/*.css web/*.js web/puzzles
var web embed.FS

// pageLimit is the most bytes that a page's sections may take. The rest of a page is bounded by counts, and the
// whole stays under 3 MB.
const pageLimit = 2_400_000

// Patterns of the files in web. A script comes after those that it imports, and a style sheet after those that it overrides.
var (
	scripts = []string{
		"dom.js", "board.js", "puzzles/*.js", "hints.js", "game.js", "drawing.js", "drag.js", "sheet.js", "player.js",
		"replay.js", "pins.js", "dialog.js", "browser.js", "cards.js", "heatmap.js", "campaign.js", "page.js",
	}
	styles = []string{
		"page.css", "run.css", "tables.css", "chart.css", "boards.css", "player.css", "puzzles/*.css", "browser.css", "cards.css", "campaign.css",
	}
)

// templates are parsed on first use, since most commands write no page.
var templates = sync.OnceValue(func() *template.Template {
	// A page that is a single file cannot import, so the modules become one plain script.
	script := `"use strict";` + regexp.MustCompile(`(?m)^(import .*\n|export )`).ReplaceAllString(joined(scripts), "")
	hash := sha256.Sum256([]byte(script))
	return template.Must(template.New("").Funcs(template.FuncMap{
		"script":     func() template.JS { return template.JS(script) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"style":      func() template.CSS { return template.CSS(joined(styles)) },
		"keys":       keysAsCode,
		"comma":      humanize.Comma,
		"line":       oneLine,
		"pValue":     pValue,
		"sentence":   sentence,
		"subject":    func(test string) string { return testSubjects[test] },
	}).ParseFS(web, "web/*.html"))
})

// joined returns files in web one after another. A browser hashes a script with Unix line ends, so it gives them those.
func joined(patterns []string) string {
	var all []byte
	for _, pattern := range patterns {
		names, _ := fs.Glob(web, "web/"+pattern) // The patterns are constants, and the files are embedded.
		for _, name := range names {
			content, _ := web.ReadFile(name)
			all = append(all, content...)
		}
	}
	return strings.ReplaceAll(string(all), "\r\n", "\n")
}

// render executes one of the templates.
func render(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// keysAsCode sets the backquoted parts of a remedy as code.
func keysAsCode(remedy string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(remedy), "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}
