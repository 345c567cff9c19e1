package datasets

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// pbnGame has the fifteen tags that PBN's export format requires, in its order and with its line ends. Those of a site,
// players and play do not apply to a board that has only been dealt, and so are empty.
var pbnGame = strings.ReplaceAll(`[Event "%s"]
[Site ""]
[Date ""]
[Board "%d"]
[West ""]
[North ""]
[East ""]
[South ""]
[Dealer "%c"]
[Vulnerable "%s"]
[Deal "%[3]c:%[5]s"]
[Scoring ""]
[Declarer ""]
[Contract ""]
[Result ""]

`, "\n", "\r\n")

// ExportPractice is Export to PBN for boards at which nothing is at stake. It accepts any seed and any shuffle.
func (r *Run) ExportPractice(ctx context.Context, w io.Writer, job string) (rows int64, err error) {
	return r.exportPBN(interruptible{ctx, w}, job, true)
}

// exportPBN writes a job's stored deals in Portable Bridge Notation. They must be four hands of 13 from 52 cards; the
// first is North's. Deal seq is board seq+1, with the dealer and vulnerability that the laws of bridge give that board.
func (r *Run) exportPBN(w io.Writer, job string, practice bool) (rows int64, err error) {
	jobs, err := r.exportedJobs(formatPBN, job)
	if err != nil {
		return 0, err
	}
	j := &jobs[0]
	if !j.Dealt() || j.CardList != "" || j.Deck != 52 || j.Decks != 1 || j.Players != 4 || j.Hand != 13 {
		return 0, inputerr.Inputf("PBN holds four hands of 13 from 52 cards, and job %s is not that; "+
			"export it in another format, or run a cards job with deck = 52 and players = 4", j.Name)
	}
	if !practice {
		if err := r.checkPlayable(j); err != nil {
			return 0, err
		}
	}
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "% PBN 2.1\r\n% EXPORT\r\n")
	for deal, err := range r.Deals(j.Name) {
		if err == nil {
			err = writePBNGame(out, deal)
		}
		if err != nil {
			return rows, err
		}
		rows++
	}
	return rows, out.Flush()
}

// checkPlayable returns an input error unless nobody can guess a job's deals, and their shuffle is not biased.
func (r *Run) checkPlayable(j *plan.Job) error {
	tables, err := r.Summary()
	if err != nil {
		return err
	}
	verdicts := map[string]bool{}
	for _, test := range tables.Of(j.Name).Fairness {
		verdicts[test.Verdict] = true
	}
	const practice = "or add --practice if nothing is at stake"
	shuffledHere := j.Source == nil
	switch {
	case shuffledHere && r.Plan.Guessable():
		return inputerr.Inputf("the seed %q can be guessed, and anyone who has it can deal these boards; deal new ones with --seed secret, %s", r.Plan.Seed, practice)
	case verdicts[row.Fail]:
		return inputerr.Inputf("the shuffle of job %s failed its tests, so these boards may be unfair; deal new ones with fisher-yates, %s", j.Name, practice)
	case shuffledHere && !verdicts[row.Pass] && j.Shuffle != "fisher-yates":
		return inputerr.Inputf("job %s has too few deals to show that the shuffle %s is fair; deal new boards with fisher-yates or a larger count, %s", j.Name, j.Shuffle, practice)
	}
	return nil
}

func writePBNGame(w io.Writer, deal *row.Deal) error {
	var hands [4]string
	if len(deal.Hands) != len(hands) {
		return fmt.Errorf("deal %d of job %s is damaged: it has %d hands", deal.Seq, deal.Job, len(deal.Hands))
	}
	dealer := int(deal.Seq % 4)
	for i := range hands {
		hands[i] = pbnHand(deal.Hands[(dealer+i)%4])
	}
	vulnerable := [...]string{"None", "NS", "EW", "All"}[(deal.Seq+deal.Seq/4)%4]
	_, err := fmt.Fprintf(w, pbnGame, deal.Job, deal.Seq+1, "NESW"[dealer], vulnerable, strings.Join(hands[:], " "))
	return err
}

// pbnHand rewrites a hand in the notation as its four suits, each from the ace down.
func pbnHand(hand string) string {
	var suits [4]string
	for suit := range suits {
		for value := 14; value >= 2; value-- {
			if card := cards.Suit(suit).Of(value); strings.Contains(hand, card.String()) {
				suits[suit] += card.Rank()
			}
		}
	}
	return strings.Join(suits[:], ".")
}
