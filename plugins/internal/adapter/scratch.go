package adapter

// A scratch hands out the matrices of one sequence, and reuses their memory for the next.
// As garbage, they would double a heap that holds gigabytes of states.
type scratch struct {
	memory []float32
	used   int
}

// dirty returns a row-major matrix of any values, which is valid until it is released.
func (s *scratch) dirty(rows, cols int) matrix {
	start := s.used
	s.used += rows * cols
	if s.used > len(s.memory) {
		s.memory = make([]float32, s.used+s.used/4) // earlier matrices keep the old array
	}
	return rowMajor(rows, cols, s.memory[start:s.used:s.used])
}

func (s *scratch) zeros(rows, cols int) matrix {
	m := s.dirty(rows, cols)
	clear(m.data)
	return m
}

// release takes back all that was handed out since s.used was mark.
func (s *scratch) release(mark int) { s.used = mark }

func (s *scratch) reset() { s.release(0) }
