package nulldist

// A Class pools the values of a Law from Low to High.
type Class struct {
	Low, High int
	Chance    float64
}

// minExpected is the fewest draws that a class may expect.
const minExpected = 10

// Pool splits a law into classes that each have a chance of at least share, and expect enough of so many draws. The
// classes depend on no observed value. Fewer than two mean that the draws are too few for a test.
func (l Law) Pool(draws, share float64) []Class {
	var classes []Class
	var open Class
	for value, p := range l {
		open.High, open.Chance = value, open.Chance+p
		if open.Chance >= max(share, minExpected/draws) {
			classes = append(classes, open)
			open = Class{Low: value + 1}
		}
	}
	if last := len(classes) - 1; last >= 0 {
		classes[last].High, classes[last].Chance = len(l)-1, classes[last].Chance+open.Chance
	}
	return classes
}

// A Fit compares the counts of a number's values with its law.
type Fit struct {
	Statistic float64 // Pearson's, over the classes
	Law       ChiSquare
	P         float64
	Worst     Class   // the class that is farthest from its chance, in standard errors
	Share     float64 // of the draws that fell in it
}

// FitOf tests counts by value against two or more classes. The test is exact for two.
func FitOf(counts []uint64, classes []Class, draws float64) Fit {
	var fit Fit
	chances := make([]float64, len(classes))
	hits, worst := 0.0, -1.0
	for i, class := range classes {
		hits = 0
		for _, count := range counts[class.Low : class.High+1] {
			hits += float64(count)
		}
		gap := hits - draws*class.Chance
		term := gap * gap / (draws * class.Chance)
		if term/(1-class.Chance) > worst {
			worst, fit.Worst, fit.Share = term/(1-class.Chance), class, hits/draws
		}
		chances[i], fit.Statistic = class.Chance, fit.Statistic+term
	}
	fit.Law = Multinomial(chances, draws)
	if len(classes) == 2 {
		fit.P = Binomial(hits, draws, chances[1])
	} else {
		fit.P = fit.Law.Upper(fit.Statistic)
	}
	return fit
}
