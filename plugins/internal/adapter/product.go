package adapter

// tileCols is how many columns of a product are computed at once.
const tileCols = 16

// addProduct adds a·b to c, whose rows must be adjacent values. Each value takes its terms in
// order, so its rounding depends neither on the sizes nor on its place.
func addProduct(s *scratch, c, a, b matrix) {
	defer s.release(s.used)
	if b.across != 1 || b.cols%tileCols != 0 {
		b = padded(s, b)
	}
	if c.cols == b.cols {
		addTiles(c, a, b)
		return
	}
	wide := padded(s, c)
	addTiles(wide, a, b)
	c.copyFrom(wide.colRange(0, c.cols))
}

// padded returns a row-major copy of m, with columns of zeros up to a whole number of tiles.
func padded(s *scratch, m matrix) matrix {
	wide := s.zeros(m.rows, wholeTiles(m.cols))
	wide.copyFrom(m)
	return wide
}

func wholeTiles(cols int) int { return (cols + tileCols - 1) / tileCols * tileCols }

// addTilesInGo is addTiles for any CPU.
func addTilesInGo(c, a, b matrix) {
	for i := range c.rows {
		for j := 0; j < c.cols; j += 8 {
			sum := (*[8]float32)(c.row(i)[j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := sum[0], sum[1], sum[2], sum[3], sum[4], sum[5], sum[6], sum[7]
			for k := range a.cols {
				x, y := a.data[i*a.down+k*a.across], (*[8]float32)(b.data[k*b.down+j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			*sum = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}
