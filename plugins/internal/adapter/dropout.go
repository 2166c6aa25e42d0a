package adapter

import "math/rand/v2"

// dropOut zeroes each value with the given chance, and scales the others to keep their expectation.
func dropOut(values []float32, chance float64, source *rand.PCG) {
	if chance == 0 {
		return
	}
	threshold := uint32(chance * (1 << 16))
	factors := [2]float32{float32(1 / (1 - chance)), 0} // looked up, since a branch would be mispredicted
	var bits uint64
	for i := range values {
		if i%4 == 0 {
			bits = source.Uint64()
		}
		values[i] *= factors[(uint32(uint16(bits))-threshold)>>31]
		bits >>= 16
	}
}
