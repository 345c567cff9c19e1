package row

import (
	"math"
	"reflect"
	"strconv"
)

// Round keeps 12 significant digits of a figure that is to be stored. The rest are errors of floating point, which would
// store a sure win as 0.9999999999999999.
func Round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return rounded
}

// RoundBits is Round for a logarithm, whose error does not shrink as it nears 0: that same win has 1.6e-16 bits.
func RoundBits(x float64) float64 { return math.Round(x*1e11) / 1e11 }

// Round rounds every figure of the metrics.
func (m *Metrics) Round() {
	m.Difficulty.V, m.CarefulDifficulty.V = RoundBits(m.Difficulty.V), RoundBits(m.CarefulDifficulty.V)
	fields := reflect.ValueOf(m).Elem()
	for i := range fields.NumField() {
		if figure, ok := fields.Field(i).Addr().Interface().(*Opt[float64]); ok && figure.OK {
			figure.V = Round(figure.V)
		}
	}
}
