package adapter

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ivfx/sdk"
)

func TestAnAdapterSurvivesItsFile(t *testing.T) {
	for _, attention := range []bool{true, false} {
		settings := defaults
		settings.Epochs, settings.Attention = 1, attention
		saved, _, err := train(t.Context(), settings, plantedTraining(20))
		if err != nil {
			t.Fatal(err)
		}
		file, err := saved.encode()
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := decode(file)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(saved, loaded, cmp.AllowUnexported(adapter{}, scaler{}, network{}, linear{}, matrix{})); diff != "" {
			t.Error(diff)
		}
	}
}

// format1 is a file that every later version must load. Never regenerate it.
func format1(t *testing.T) []byte {
	t.Helper()
	file, err := os.ReadFile("testdata/format1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFormat1KeepsItsScores(t *testing.T) {
	v := New(Outcomes)
	if err := v.Load(t.Context(), format1(t)); err != nil {
		t.Fatal(err)
	}
	var prefix sdk.Prefix
	for i, row := range [][]float32{{1, -2, 0.5, 3}, {0, 1, -1, 2}, {-3, 0.25, 2, -1}} {
		layers := []sdk.Vector{sdk.NewVector(row[:2]), sdk.NewVector(row[2:])}
		prefix.States = append(prefix.States, sdk.State{Position: max(1, 4*i), Layers: layers})
	}
	want := []float64{0.855988, 0.538157, 0.614827}
	if diff := cmp.Diff(want, mustScore(t, v, prefix)[0].Steps, cmpopts.EquateApprox(0, 1e-5)); diff != "" {
		t.Error(diff)
	}
}

func TestRefusesBadFiles(t *testing.T) {
	good := format1(t)
	replaced := func(old, with string) []byte { return bytes.Replace(good, []byte(old), []byte(with), 1) }
	edited := func(edit func(*adapter)) []byte {
		a, err := decode(good)
		if err != nil {
			t.Fatal(err)
		}
		edit(a)
		file, err := a.encode()
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	for want, file := range map[string][]byte{
		"not a safetensors file":    []byte("version https://git-lfs.github.com/spec/v1"),
		"not a whole safetensors":   good[:len(good)-1],
		"ivfx did not write them":   replaced(versionKey, strings.ToUpper(versionKey)),
		"format 1: upgrade ivfx":    replaced(versionKey+`":"1"`, versionKey+`":"2"`),
		"source is missing":         replaced(`"source"`, `"SOURCE"`),
		`inputs are ["tokens"]`:     replaced("states", "tokens"),
		"head.bias of shape [2]":    replaced("head.bias", "head.BIAS"),
		"is I32":                    replaced("F32", "I32"),
		"is F32 [4 3], and should":  replaced("[3,4]", "[4,3]"),
		"hold 10 tensors":           replaced(`\"attention\":true`, `\"attention\":null`),
		"stride 0":                  edited(func(a *adapter) { a.source.Stride = 0 }),
		"gives 6 values a step":     edited(func(a *adapter) { a.source.Width = 3 }),
		"and width 1099511627776":   edited(func(a *adapter) { a.network.Width = 1 << 40 }),
		"std must be positive":      edited(func(a *adapter) { a.scaler.deviation[1] = 0 }),
		"projection.bias holds NaN": edited(func(a *adapter) { a.network.projection.bias[0] = float32(math.NaN()) }),
	} {
		if err := New(Outcomes).Load(t.Context(), file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestADamagedFileIsRefusedOrScoresInRange(t *testing.T) {
	good, rng := format1(t), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		file := slices.Clone(good)
		file[rng.IntN(len(file))] ^= 1 << rng.IntN(8)
		a, err := decode(file)
		if err != nil {
			continue
		}
		if values, err := a.values(new(scratch), noise(rng, a.source, 2, nil)); err == nil && !(values[1] >= 0 && values[1] <= 1) {
			t.Fatalf("got %v from %q", values, file)
		}
	}
}
