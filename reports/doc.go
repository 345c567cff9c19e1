// Package reports shows a finished run: as one offline page whose levels can be played, as Markdown for a pull
// request, as text for a terminal, and as JSON.
//
// [New] turns the run's tables into sentences once, and every form shows those same sentences, so the forms cannot
// disagree. A report holds no times and no paths: two runs of one recipe give the same bytes.
//
// # Changing the page
//
// The templates, styles and scripts are in the web folder. They are embedded, so building needs no Node.js. Check them
// with "npm ci && npm run check" in this folder. The tests play levels in Chromium and Firefox, if those are on PATH.
//
// Go draws each empty board and each piece once, and embeds the rules as data (playable.go). All that is particular to
// a puzzle is in its [View] and in its script and style sheet in web/puzzles. To make another puzzle playable, write
// those three, and give the View in the puzzle's registration.
//
// A View hands a level to its script only if an allow-list, such as scriptedSlide, names every rule of the level. Add a
// new rule there once the script plays it. Any other level is replayed from the frames that [Options] give.
package reports
