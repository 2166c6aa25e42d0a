package harness

import "testing"

func TestTheMedianOfAnEvenCountLiesBetweenTheMiddleTwo(t *testing.T) {
	for want, figures := range map[string][]float64{
		"2.0 (2.0 to 2.0)": {2},
		"1.5 (1.0 to 2.0)": {2, 1},
		"2.0 (1.0 to 9.0)": {9, 1, 2},
		"3.0 (1.0 to 9.0)": {4, 9, 1, 2},
	} {
		if got := SpreadOf(figures).Text(1); got != want {
			t.Errorf("%v gives %s, want %s", figures, got, want)
		}
	}
}
