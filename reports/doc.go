// Package reports shows a finished run: as one offline page whose levels can be played, as Markdown for a pull
// request, as text for a terminal, and as JSON.
//
// [New] turns the run's tables into sentences once, and every view shows those same sentences, so the views cannot
// disagree. A report holds no times and no paths: two runs of one recipe give the same bytes.
//
// The page's template, styles and scripts are in the web folder. The scripts know no particular level or board.
// Go draws each empty board and each piece once, and embeds the board's graph and rules as data (playable.go).
// A level whose rules the scripts do not know is replayed from the frames that [Options] give.
package reports
