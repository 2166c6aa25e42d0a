package sdk

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ivfx/internal/property"
)

func TestVectorsRoundToTheNearestBFloat16(t *testing.T) {
	round := func(x float32) float32 { return NewVector([]float32{x}).AppendFloats(nil)[0] }
	property.Check(t, func(t *rapid.T) {
		x := rapid.Float32Range(1e-30, 1e30).Draw(t, "x")
		if y := round(x); math.Abs(float64(y-x)) > float64(x)/256 || round(y) != y || round(-x) != -y {
			t.Fatalf("%g became %g", x, y)
		}
	})
	if a, b := round(1+1.0/256), round(1+3.0/256); a != 1 || b != 1+4.0/256 {
		t.Errorf("ties became %g and %g, want the even ones", a, b)
	}
	if y := round(math.Float32frombits(0x7fffffff)); !math.IsNaN(float64(y)) {
		t.Errorf("NaN became %g", y)
	}
}

// Plugins in other languages must draw the same numbers. These are SplitMix64's first from seed 0.
func TestRandomNumbersAreSplitMix64(t *testing.T) {
	if got := (Request{}).Uniform(1); got != float64(uint64(0xe220a8397b1dcdaf)>>11)/(1<<53) {
		t.Errorf("Uniform(1) = %v", got)
	}
	if got := (Request{Prefix: []int32{0}}).EngineSeed(); got != 0x6e789e6aa1b965f4>>1 {
		t.Errorf("EngineSeed() = %x", got)
	}
}

func TestSchemaRefusesWhatCannotBeServed(t *testing.T) {
	type oddType struct {
		Searcher
		N uint8 `json:"n"`
	}
	type oddTag struct {
		Searcher
		N int `json:"n" ivfx:"optional"`
	}
	for want, impl := range map[string]any{"not a Generator": &struct{}{}, "pointer": oddTag{}, "uint8": &oddType{}, `"optional"`: &oddTag{}} {
		if _, err := (Plugin{Impl: impl}).Schema(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
