package adapter

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ivfx/internal/property"
	"ivfx/sdk"
)

func TestReadsVectorsAsTheSDKDoes(t *testing.T) {
	edges := rapid.SampledFrom([]float32{3.38e38, -3.38e38, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN())})
	property.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float32Range(-1e6, 1e6), 1, 20).Draw(t, "values")
		values[rapid.IntRange(0, len(values)-1).Draw(t, "place")] = edges.Draw(t, "edge")
		v := sdk.NewVector(values)
		want := v.AppendFloats(nil)
		if widen(values, v); !slices.EqualFunc(values, want, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) }) {
			t.Fatalf("got %v, want %v", values, want)
		}
		if allFinite(v) == slices.ContainsFunc(want, func(x float32) bool { return !finite(float64(x)) }) {
			t.Fatalf("allFinite(%v) is %v", want, allFinite(v))
		}
	})
}
