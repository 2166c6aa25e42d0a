package adapter

// A matrix is a view of values. Activations have a row for each step.
type matrix struct {
	rows, cols   int
	down, across int // distances in data to the next row, and to the next column
	data         []float32
}

func rowMajor(rows, cols int, data []float32) matrix { return matrix{rows, cols, cols, 1, data} }

func (m matrix) at(i, j int) *float32 { return &m.data[i*m.down+j*m.across] }

// row needs the values of a row to be adjacent.
func (m matrix) row(i int) []float32 { return m.data[i*m.down:][:m.cols:m.cols] }

func (m matrix) transposed() matrix { return matrix{m.cols, m.rows, m.across, m.down, m.data} }

func (m matrix) rowRange(from, to int) matrix {
	return matrix{to - from, m.cols, m.down, m.across, m.data[from*m.down:]}
}

func (m matrix) colRange(from, to int) matrix {
	return matrix{m.rows, to - from, m.down, m.across, m.data[from*m.across:]}
}

// copyFrom fills the top left corner of m.
func (m matrix) copyFrom(source matrix) {
	for i := range source.rows {
		if m.across == 1 && source.across == 1 {
			copy(m.row(i), source.row(i))
			continue
		}
		for j := range source.cols {
			*m.at(i, j) = *source.at(i, j)
		}
	}
}
