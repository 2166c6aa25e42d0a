package adapter

// A matrix is row-major. Activations have a row for each step.
type matrix struct {
	rows, cols int
	data       []float32
}

func (m matrix) row(i int) []float32 { return m.data[i*m.cols : (i+1)*m.cols : (i+1)*m.cols] }

// A scratch hands out the matrices of one sequence, and reuses their memory for the next.
// As garbage, they would double a heap that holds gigabytes of states.
type scratch struct {
	memory []float32
	used   int
}

// zeros returns a matrix that is valid until the next reset.
func (s *scratch) zeros(rows, cols int) matrix {
	start := s.used
	s.used += rows * cols
	if s.used > len(s.memory) {
		s.memory = make([]float32, s.used+s.used/4) // earlier matrices keep the old array
	}
	data := s.memory[start:s.used:s.used]
	clear(data)
	return matrix{rows, cols, data}
}

func (s *scratch) reset() { s.used = 0 }

// addScaled adds a·x to y.
func addScaled(y []float32, a float32, x []float32) {
	y = y[:len(x)]
	for i, value := range x {
		y[i] += a * value
	}
}
