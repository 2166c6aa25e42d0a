package stats

import "slices"

// A share is how many of some samples are right.
type share struct{ right, samples float64 }

func (s share) plus(other share) share {
	return share{s.right + other.right, s.samples + other.samples}
}

func (s share) value() float64 { return s.right / max(s.samples, 1) }

// expectedShare returns the expected value of the sum of some parts, drawn evenly.
// However many are drawn it is that of them all, if the parts are equal in size or in value.
func expectedShare(parts []share) (value float64, ok bool) {
	var sum share
	for _, part := range parts {
		sum = sum.plus(part)
	}
	unequalSize := slices.ContainsFunc(parts, func(p share) bool { return p.samples != parts[0].samples })
	unequalValue := slices.ContainsFunc(parts, func(p share) bool { return p.value() != parts[0].value() })
	return sum.value(), !unequalSize || !unequalValue
}
