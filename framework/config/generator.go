package config

import (
	"errors"
	"fmt"
	"slices"

	"ivfx/sdk"
)

func defaultGenerator() *Generator {
	return &Generator{Sampling: sdk.Sampling{Temperature: 1, TopP: 1}, MaxTokens: 1024, Chat: true}
}

func (g *Generator) fields() []field {
	stop := bind("stop", sdk.TypeStringList, &g.Stop, checkStop)
	stop.Default = []byte("[]")
	return []field{
		bind("temperature", sdk.TypeNumber, &g.Sampling.Temperature, between(0.0, 100)).
			doc("Divides the logits, before top_k, top_p and min_p; 0 is greedy."),
		integer("top_k", &g.Sampling.TopK, 0, maxTokens).
			doc("Keeps this many of the likeliest tokens; 0 keeps all."),
		bind("top_p", sdk.TypeNumber, &g.Sampling.TopP, checkTopP).
			doc("Keeps the fewest likeliest tokens that have this much probability; 1 keeps all."),
		bind("min_p", sdk.TypeNumber, &g.Sampling.MinP, between(0.0, 1)).
			doc("Drops tokens with less than this share of the likeliest one's probability."),
		integer("max_tokens", &g.MaxTokens, 1, maxTokens).
			doc("The most tokens in a completion."),
		bind("seed", sdk.TypeInt, &g.Seed, nil).
			doc("Another seed draws other samples."),
		bind("system", sdk.TypeString, &g.System, nil).
			doc("The system prompt; empty leaves the chat template's own."),
		stop.doc("Strings that end a completion."),
		bind("chat", sdk.TypeBool, &g.Chat, nil).
			doc("Puts the problem in the model's chat template; with false, it is the whole prompt."),
	}
}

func (d *decoder) generator(pluginType string) *Generator {
	g := defaultGenerator()
	g.PluginBlock = d.pluginBlock(sdk.KindGenerator, pluginType, g.fields())
	if g.System != "" && !g.Chat {
		d.fail("system", "system needs the chat template, but chat = false; remove one, or put the text in the dataset's problem")
	}
	if _, ok := asReference(d.values["states"]); ok { // anything else may be a setting of the plugin's
		d.report(g.statesField().fill(&d.Block, d.values))
		delete(g.attrs, "states")
		delete(g.values, "states")
	}
	if b := g.States; b != nil && b.States != nil {
		d.fail("states", "%s takes its own states from %s; name that one instead", b.Address(), b.States.Address())
	}
	return g
}

func (g *Generator) statesField() field {
	f := blockRef("generator", &g.States)
	f.Name, f.Operational = "states", true
	return f.doc("Another generator of the same model, which rereads the samples for their hidden states.")
}

func checkTopP(p float64) error {
	if p <= 0 || p > 1 {
		return fmt.Errorf("must be above 0 and at most 1, not %v", p)
	}
	return nil
}

func checkStop(stop []string) error {
	if slices.Contains(stop, "") {
		return errors.New("must not hold an empty string, which would end every completion at once")
	}
	return nil
}
