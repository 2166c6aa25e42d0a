package vllm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Command starts one vLLM server, and lacks the model and the address.
type Command []string

// Check returns what is wrong with the command, in words that follow the setting's name.
func (c Command) Check() error {
	if len(c) == 0 || c[0] == "" {
		return errors.New(`must name a program, as in ["vllm", "serve"]`)
	}
	for _, reserved := range []struct{ flags, reason string }{
		{"--model --served-model-name --revision --tokenizer --hf-overrides --hf-config-path --model-weights", "the block's model is what is served"},
		{"--host --port --uds --api-key --ssl-certfile --grpc --headless", "each server gets a free port on loopback, and a key of its own"},
		{"--data-parallel-size -dp", "one server is started for each GPU"},
		{"--trust-remote-code", "a model's own code is never run"},
		{"--config", "flags in a file cannot be checked"},
		{"--logprobs-mode --logits-processors --watermark-config", "it would change what is sampled or recorded"},
	} {
		for flag := range strings.FieldsSeq(reserved.flags) {
			if _, found := c.Flag(flag); found {
				return fmt.Errorf("must leave out %s, since %s", flag, reserved.reason)
			}
		}
	}
	if i := slices.Index(c, "serve"); i >= 0 && i+1 < len(c) && !strings.HasPrefix(c[i+1], "-") {
		return errors.New("must leave out the model after serve, since the block's model is what is served")
	}
	if format, _ := c.Flag("--load-format"); format == "dummy" {
		return errors.New("must leave out --load-format dummy, since the block's model is what is served")
	}
	if c.GPUs() < 1 {
		return errors.New("must give --tensor-parallel-size and --pipeline-parallel-size as positive numbers")
	}
	return nil
}

// Flag returns the last value of a flag under any of its names, as vLLM would read it.
func (c Command) Flag(names ...string) (value string, found bool) {
	for i, argument := range c {
		name, attached, joined := strings.Cut(argument, "=")
		name, _, _ = strings.Cut(name, ".") // which sets one key of a JSON flag
		if !slices.Contains(names, strings.ReplaceAll(name, "_", "-")) {
			continue
		}
		if value, found = attached, true; !joined && i+1 < len(c) {
			value = c[i+1]
		}
	}
	return value, found
}

// GPUs returns how many GPUs one server takes.
func (c Command) GPUs() int {
	size := func(names ...string) int {
		value, _ := c.Flag(names...)
		n, _ := strconv.Atoi(cmp.Or(value, "1"))
		return max(n, 0)
	}
	return size("--tensor-parallel-size", "-tp") * size("--pipeline-parallel-size", "-pp")
}

func (c Command) precision() (p precision) {
	p.dtype, _ = c.Flag("--dtype")
	p.quantization, _ = c.Flag("--quantization", "-q")
	p.cache, _ = c.Flag("--kv-cache-dtype")
	return p
}

// withModel puts the model where the program takes it.
func (c Command) withModel(folder string) Command {
	if i := slices.Index(c, "serve"); i >= 0 {
		return slices.Insert(slices.Clone(c), i+1, folder)
	}
	return append(slices.Clip(c), "--model", folder)
}

// WithDefault adds a flag, unless the command has it or its negation.
func (c Command) WithDefault(flag string, values ...string) Command {
	name := strings.TrimPrefix(strings.TrimPrefix(flag, "--"), "no-")
	if _, found := c.Flag("--"+name, "--no-"+name); found {
		return c
	}
	return slices.Concat(c, Command{flag}, values)
}
