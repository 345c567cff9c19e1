package analyze

import "math"

// A Curve rises steadily from From to To. With a Tooth, it drops back after every so many slots to give the player a
// rest, and has caught up with the line by the end of that tooth. It always begins at From and ends at To.
//
//	        /
//	  /|  /       Tooth = 3
//	/  |/
type Curve struct {
	From, To float64
	Slots    int
	Tooth    int     // under 2 for a straight line
	Dip      float64 // how deep; if zero, what the line rises in one tooth
}

// Targets returns the curve's value in each slot.
func (c Curve) Targets() []float64 {
	rise, tooth, dip := (c.To-c.From)/float64(max(1, c.Slots-1)), max(1, c.Tooth), c.Dip
	if dip == 0 {
		dip = math.Abs(rise) * float64(tooth)
	}
	targets := make([]float64, c.Slots)
	for i := range targets {
		target := c.From + rise*float64(i)
		first := i - i%tooth
		if last := min(first+tooth, c.Slots) - 1; first > 0 && i < last {
			target -= dip * float64(last-i) / float64(last-first)
		}
		targets[i] = roundTarget(target)
	}
	return targets
}

// roundTarget lets a pack say 1.3 and 0, not 1.2999999999999998 and -0.
func roundTarget(target float64) float64 {
	target = math.Round(1e9*target) / 1e9
	if target == 0 {
		return 0
	}
	return target
}
