package adapter

import "math/rand/v2"

// dropOut zeroes each value with the given chance, and scales the others to keep their expectation.
func dropOut(values []float32, chance float64, source *rand.PCG) {
	if chance == 0 {
		return
	}
	threshold := uint32(chance * (1 << 16))
	factors := [2]float32{float32(1 / (1 - chance)), 0} // looked up, since a branch would be mispredicted
	factor := func(bits uint64) float32 { return factors[(uint32(uint16(bits))-threshold)>>31] }
	for ; len(values) >= 4; values = values[4:] {
		bits := source.Uint64()
		values[0] *= factor(bits)
		values[1] *= factor(bits >> 16)
		values[2] *= factor(bits >> 32)
		values[3] *= factor(bits >> 48)
	}
	for i := range values {
		values[i] *= factor(source.Uint64())
	}
}
