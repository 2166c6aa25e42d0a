package vllm

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ivfx/plugins/internal/vllm"
	"ivfx/plugins/internal/vllm/module"
)

// protocol is the version of the module's requests and replies.
const protocol = 1

const orReread = "or set states = generator.NAME to have another generator reread the tokens"

// WriteModule puts the module that returns states in a folder, and returns the shell command of a server that loads it.
func WriteModule(folder, model string, layers []int) (string, error) {
	folder, err := filepath.Abs(folder)
	if err == nil {
		err = os.MkdirAll(folder, 0o755)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, module.FileName), module.Source, 0o644)
	}
	return serveCommand(folder, []string{model}, layers), err
}

func serveCommand(folder string, model []string, layers []int) string {
	return "PYTHONPATH=" + vllm.Quote(folder) + " " + vllm.ServeLine(slices.Concat(model, module.Flags(layers))...)
}

// checkStates refuses a server that cannot return these layers, and says what to start instead.
func (g *Generator) checkStates(s vllm.Served, layers []int) error {
	var fault string
	switch {
	case len(layers) == 0:
		return nil
	case s.Module == nil:
		fault = "is a plain one, which returns none"
	case s.Module.Protocol != protocol:
		fault = "has the module of another version of ivfx"
	case slices.ContainsFunc(layers, func(layer int) bool { return !slices.Contains(s.Module.Layers, layer) }):
		fault = "keeps only layers " + commas(s.Module.Layers)
	default:
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.Command) > 0 {
		return fmt.Errorf("a request needs layers %s, which the host did not announce before the servers started", commas(layers))
	}
	layers = distinct(slices.Concat(layers, g.outlook.Layers))
	model := vllm.Arguments(g.Files.Path)
	if g.tokenizer.PaddedSentencePiece() {
		model = append(model, noTokenizer)
	}
	return fmt.Errorf("this run needs the states of layers %s, but the server at %s %s. Start it with\n"+
		"    ivfx vllm-module ivfx-module --layers %[1]s\n    %[4]s\n%s",
		commas(layers), s.Address, fault, serveCommand("ivfx-module", model, layers), orReread)
}

func distinct(numbers []int) []int { return slices.Compact(slices.Sorted(slices.Values(numbers))) }

func commas(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ",")
}
