package prm

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// A head is one linear layer, or two with a ReLU between them.
type head struct {
	layers []linear
	class  int
}

// A linear layer has a unit for each of its outputs.
type linear []unit

type unit struct {
	weights []float32
	bias    float32
}

func (h *head) value(x []float32) float64 {
	for i, layer := range h.layers {
		if i > 0 {
			vek32.MaximumNumber_Inplace(x, 0)
		}
		x = layer.apply(x)
	}
	return probability(vek32.ToFloat64(x), h.class)
}

// probability is that of a class: by softmax, or for a lone logit by the sigmoid.
func probability(logits []float64, class int) float64 {
	if len(logits) == 1 {
		logits = []float64{logits[0], 0}
	}
	return min(1, math.Exp(logits[class]-floats.LogSumExp(logits)))
}

// goodClass returns the class whose probability is the value, for a head of so many.
func (f Format) goodClass(classes int) (int, error) {
	if max(f.Class, 0) >= classes || f.Class == noClass && classes > 1 && len(f.Tokens) == 0 {
		return 0, sdk.Invalid("class", "must say which of the head's %d classes is the good one, from 0", classes)
	}
	return max(f.Class, 0), nil
}

func (l linear) apply(x []float32) []float32 {
	y := make([]float32, len(l))
	for i, u := range l {
		y[i] = vek32.Dot(u.weights, x) + u.bias
	}
	return y
}

// readHead reads a format's head. If there are tokens, only their rows are its classes.
func readHead(weights *gguf.Heads, f Format, tokens []int32) (*head, error) {
	names, err := layerNames(weights.Names(), f.Head)
	if err != nil {
		return nil, err
	}
	h, width := new(head), weights.Width
	for _, name := range names {
		layer, err := readLinear(weights, name, tokens, width)
		if err != nil {
			return nil, err
		}
		h.layers, width = append(h.layers, layer), len(layer)
	}
	h.class, err = f.goodClass(width)
	return h, err
}

// layerNames returns the layers of a head, which must account for all its tensors.
func layerNames(tensors []string, head string) ([]string, error) {
	var layers []string
	for _, tensor := range tensors {
		if strings.HasPrefix(tensor, head+".") && !strings.HasSuffix(tensor, ".bias") {
			layers = append(layers, strings.TrimSuffix(tensor, ".weight"))
		}
	}
	if !slices.Equal(layers, []string{head}) && !slices.Equal(layers, []string{head + ".0", head + ".2"}) {
		return nil, sdk.Invalid("head", "%q needs %[1]s.weight, or %[1]s.0.weight and %[1]s.2.weight, and no other layer; the model's heads are %q", head, tensors)
	}
	return layers, nil
}

// readLinear reads some rows of a layer, or with none all of them.
func readLinear(weights *gguf.Heads, name string, rows []int32, width int) (linear, error) {
	if rows == nil {
		for row := range weights.Rows(name + ".weight") {
			rows = append(rows, int32(row))
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s.weight is empty", name)
	}
	layer := make(linear, len(rows))
	for i, row := range rows {
		var err error
		if layer[i].weights, err = weights.Read(name+".weight", int(row), width); err != nil {
			return nil, err
		}
		if weights.Rows(name+".bias") > 0 {
			bias, err := weights.Read(name+".bias", int(row), 1)
			if err != nil {
				return nil, err
			}
			layer[i].bias = bias[0]
		}
	}
	return layer, nil
}
