package adapter

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"ivfx/internal/property"
)

// Small whole numbers make every sum exact, so all ways to multiply must agree to the bit.
func TestProductsMatchTheDefinitionAndTouchNothingElse(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		view := func(rows, cols int, transposed bool) matrix {
			if transposed {
				rows, cols = cols, rows
			}
			margin := rng.IntN(3)
			m := new(scratch).zeros(rows+margin, cols+margin)
			for i := range m.data {
				m.data[i] = float32(rng.IntN(17) - 8)
			}
			if m = m.rowRange(0, rows).colRange(0, cols); transposed {
				return m.transposed()
			}
			return m
		}
		rows, depth, cols := 1+rng.IntN(11), 1+rng.IntN(600), 1+rng.IntN(50)
		if rng.IntN(2) == 0 {
			cols = wholeTiles(cols)
		}
		a, b, c := view(rows, depth, rng.IntN(2) == 0), view(depth, cols, rng.IntN(2) == 0), view(rows, cols, false)
		want, s := c, new(scratch)
		want.data = slices.Clone(c.data)
		for i := range rows {
			for j := range cols {
				for k := range depth {
					*want.at(i, j) += *a.at(i, k) * *b.at(k, j)
				}
			}
		}
		portable := padded(s, c)
		addTilesInGo(portable, a, padded(s, b))
		addProduct(s, c, a, b)
		if !slices.Equal(want.data, c.data) {
			t.Fatal(cmp.Diff(want.data, c.data))
		}
		if !slices.Equal(padded(s, want).data, portable.data) {
			t.Fatal("in Go:", cmp.Diff(padded(s, want).data, portable.data))
		}
	})
}
