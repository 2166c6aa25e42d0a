package adapter

import (
	"iter"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
)

// An attention is the input of one causal head. Each row is a step's query, key and value.
type attention struct{ matrix }

func (a attention) width() int      { return a.cols / 3 }
func (a attention) scale() float32  { return float32(1 / math.Sqrt(float64(a.width()))) }
func (a attention) queries() matrix { return a.colRange(0, a.width()) }
func (a attention) keys() matrix    { return a.colRange(a.width(), 2*a.width()) }
func (a attention) values() matrix  { return a.colRange(2*a.width(), a.cols) }

// A band is some consecutive steps. The weights of all steps at once would take quadratic memory.
type band struct{ from, to int }

// own and seen return the rows of the band's steps, and of all steps up to its end.
func (b band) own(m matrix) matrix  { return m.rowRange(b.from, b.to) }
func (b band) seen(m matrix) matrix { return m.rowRange(0, b.to) }

// dots multiplies the band's own rows by the padded columns that it sees.
func (b band) dots(s *scratch, rows, columns matrix) matrix {
	dots := s.zeros(b.to-b.from, wholeTiles(b.to))
	addProduct(s, dots, b.own(rows), columns.colRange(0, dots.cols))
	return dots.colRange(0, b.to)
}

// weights yields softmax(query·key/√width) for each band, with zeros for later steps.
// What is taken from s for one band is released before the next.
func (a attention) weights(s *scratch) iter.Seq2[band, matrix] {
	return func(yield func(band, matrix) bool) {
		keys := padded(s, a.keys().transposed())
		for from, mark := 0, s.used; from < a.rows; from += tileCols {
			b := band{from, min(from+tileCols, a.rows)}
			weights := b.dots(s, a.queries(), keys)
			for t := range weights.rows {
				softmax(weights.row(t)[:from+t+1], a.scale())
				clear(weights.row(t)[from+t+1:])
			}
			if !yield(b, weights) {
				return
			}
			s.release(mark)
		}
	}
}

func softmax(scores []float32, scale float32) {
	top, sum := slices.Max(scores), float32(0)
	for u, score := range scores {
		scores[u] = float32(math.Exp(float64(scale * (score - top))))
		sum += scores[u]
	}
	vek32.MulNumber_Inplace(scores, 1/sum)
}

// mix returns, for each step, the weighted mean of the values up to it.
func (a attention) mix(s *scratch) matrix {
	mixed := s.zeros(a.rows, a.width())
	for b, weights := range a.weights(s) {
		addProduct(s, b.own(mixed), weights, b.seen(a.values()))
	}
	return mixed
}

// gradient takes the result of mix and its gradient, and returns the gradient of a.
func (a attention) gradient(s *scratch, mixed, dMixed matrix) matrix {
	d, values, scale := attention{s.zeros(a.rows, a.cols)}, padded(s, a.values().transposed()), a.scale()
	for b, weights := range a.weights(s) {
		dScores := b.dots(s, dMixed, values)
		for t := range weights.rows {
			dScore, mean := dScores.row(t), vek32.Dot(dMixed.row(b.from+t), mixed.row(b.from+t))
			for u, weight := range weights.row(t) {
				dScore[u] = scale * weight * (dScore[u] - mean)
			}
		}
		addProduct(s, b.own(d.queries()), dScores, b.seen(a.keys()))
		addProduct(s, b.seen(d.keys()), dScores.transposed(), b.own(a.queries()))
		addProduct(s, b.seen(d.values()), weights.transposed(), b.own(dMixed))
	}
	return d.matrix
}
