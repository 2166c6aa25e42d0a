package vllm

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

const cachePrefix = "kv_"

// A precision is how a model's numbers are held. An empty field is as published.
type precision struct{ dtype, quantization, cache string }

// published is the part of config.json that a server's precision and width are compared with.
type published struct {
	DType     string `json:"dtype"`
	OldDType  string `json:"torch_dtype"`
	Quantized any    `json:"quantization_config"`
	Width     int    `json:"hidden_size"`
}

func readPublished(folder string) (c published, err error) {
	text, err := os.ReadFile(filepath.Join(folder, "config.json"))
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		return c, fmt.Errorf("vLLM needs a model folder with a config.json: %w", err)
	}
	if c.DType = cmp.Or(c.DType, c.OldDType); c.DType != "float16" {
		c.DType = "bfloat16" // vLLM narrows float32 to it
	}
	return c, nil
}

// departures lists how a precision differs from the published one, as a block declares it.
func (c published) departures(p precision) (parts []string) {
	dtype := cmp.Or(map[string]string{"half": "float16", "float": "float32", "auto": c.DType, "": c.DType}[p.dtype], p.dtype)
	if dtype != c.DType {
		parts = append(parts, dtype)
	}
	if p.quantization != "" && c.Quantized == nil {
		parts = append(parts, p.quantization)
	}
	if p.cache != "" && p.cache != "auto" && p.cache != dtype {
		parts = append(parts, cachePrefix+p.cache)
	}
	return parts
}

// checkPrecision refuses departures other than those declared.
func (o Options) checkPrecision(subject string, departures []string) error {
	switch found := strings.Join(departures, "+"); found {
	case o.Precision:
		return nil
	case "":
		return fmt.Errorf("%s runs the model as published, but the block has precision = %q; remove that, or change vLLM's flags", subject, o.Precision)
	default:
		return fmt.Errorf("%s runs the model at another precision than the block declares, which changes its results; "+
			"set precision = %q, or change vLLM's --dtype, --quantization or --kv-cache-dtype", subject, found)
	}
}

// checkServer judges as much of a server's model as can be seen.
func (o Options) checkServer(s Served, m metrics) error {
	c, err := readPublished(o.Model)
	switch {
	case err != nil:
		return err
	case s.Module != nil && c.Width != 0 && s.Module.Width != c.Width:
		return fmt.Errorf("%s serves another model: its states have %d values, not %d", s.Address, s.Module.Width, c.Width)
	case s.Module != nil:
		return o.checkPrecision(s.Address, c.departures(precision{s.Module.DType, s.Module.Quantization, s.Module.CacheType}))
	case m.cacheType != "": // the weights cannot be seen, so the block is believed about them
		weights := slices.DeleteFunc(strings.Split(o.Precision, "+"), func(part string) bool { return part == "" || strings.HasPrefix(part, cachePrefix) })
		return o.checkPrecision(s.Address, append(weights, c.departures(precision{cache: m.cacheType})...))
	}
	return nil
}
