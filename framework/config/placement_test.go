package config

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ivfx/internal/property"
)

func TestADeviceReadsBackInAnySpelling(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		want := Device{GPUs: rapid.SliceOfNDistinct(rapid.IntRange(0, 63), 1, 8, rapid.ID).Draw(t, "gpus")}
		prefix := rapid.SampledFrom([]string{"", " ", "cuda:", " CUDA:"}).Draw(t, "prefix")
		got, err := ParseDevice(prefix + strings.ReplaceAll(want.String(), ",", ","+prefix))
		if err != nil || got.CPU || !slices.Equal(got.GPUs, want.GPUs) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestWhatIsNoDeviceIsRefused(t *testing.T) {
	for _, text := range []string{"cuda", "-1", "1.5", "0,", "cpu,0", "0-3", "true", "99999999999999999999"} {
		if d, err := ParseDevice(text); err == nil {
			t.Errorf("%q gave %+v", text, d)
		}
	}
}
