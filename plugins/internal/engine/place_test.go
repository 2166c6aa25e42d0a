package engine

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ivfx/internal/property"
	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
)

const gib = 1 << 30

// r1 is R1-Distill-Qwen-7B in BF16.
var r1 = demand{Footprint: llama.Footprint{Weights: 15_231_233_024, Cell: 57344, Logits: 4 * 152064}, least: firstCells, enough: usualCells}

func vacant(gibibytes ...int64) (vacancies []vacancy) {
	for i, free := range gibibytes {
		vacancies = append(vacancies, vacancy{llamalib.GPU{Name: fmt.Sprint(i)}, free * gib})
	}
	return vacancies
}

func TestOneGPUIsUsedUnlessMoreAreNamedOrNeeded(t *testing.T) {
	named, crowded := r1, r1
	named.all, crowded.reserve = true, 16*gib
	for _, c := range []struct {
		demand
		free []vacancy
		want string
	}{
		{r1, vacant(80, 80), "0"},
		{r1, vacant(30, 80, 80), "1"},
		{r1, vacant(12, 12, 12), "0 and 1"},
		{r1, vacant(16, 0), "0"},
		{named, vacant(80, 80), "0 and 1"},
		{crowded, vacant(24, 24), "0 and 1"},
	} {
		if gpus, _, err := c.place(c.free); err != nil || names(gpus) != c.want {
			t.Errorf("among %v got %q, %v; want %q", c.free, names(gpus), err, c.want)
		}
	}
}

func TestModelThatDoesNotFitGetsTheNumbersAndTheFix(t *testing.T) {
	crowded, greedy := r1, r1
	crowded.reserve, greedy.least = 16*gib, 1<<20
	for want, d := range map[string]demand{
		"24.0 GiB is free, and it needs 31.7 GiB (14.2 GiB of weights":             crowded,
		"16.0 GiB kept for other models); give the other models a device of their": crowded,
		"set cache_tokens = 149504, quantise":                                      greedy,
	} {
		if _, _, err := d.place(vacant(24)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPlacementLeavesTheReserveFree(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		d := r1
		d.Weights, d.reserve = rapid.Int64Range(0, 70*gib).Draw(t, "weights"), rapid.Int64Range(0, 30*gib).Draw(t, "reserve")
		d.all = rapid.Bool().Draw(t, "all")
		vacancies := vacant(rapid.SliceOfN(rapid.Int64Range(0, 80), 1, 4).Draw(t, "free")...)
		gpus, cells, err := d.place(vacancies)
		left := -d.Weights - int64(cells)*d.Cell
		for _, v := range vacancies {
			if strings.Contains(names(gpus), v.Name) {
				left += v.free
			}
		}
		if err == nil && (left < d.reserve+workBytes || cells < d.least) {
			t.Fatalf("%d cells on %s leave %d bytes", cells, names(gpus), left)
		}
	})
}
