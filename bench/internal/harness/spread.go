package harness

import (
	"fmt"
	"slices"
)

// A Spread is the median and the range of some figures.
type Spread struct{ Median, Least, Most float64 }

// SpreadOf needs at least one figure.
func SpreadOf(figures []float64) Spread {
	x := slices.Sorted(slices.Values(figures))
	last := len(x) - 1
	return Spread{(x[last/2] + x[len(x)/2]) / 2, x[0], x[last]}
}

// Text returns "MEDIAN (LEAST to MOST)", with so many decimal places.
func (s Spread) Text(places int) string {
	return fmt.Sprintf("%.*f (%.*f to %.*f)", places, s.Median, places, s.Least, places, s.Most)
}
