package conformance

import (
	"context"
	"fmt"
	"slices"

	"ivfx/sdk"
)

// Compare checks that a generator runs the same model as a reference does, and reads the same states.
// Only one of the two is loaded at a time. The subject is started once, and the reference twice;
// the reference is also asked for the layers next to those that are compared.
func Compare(ctx context.Context, subject, reference Subject) Report {
	own, other := newTrial(ctx, subject), newTrial(ctx, reference)
	defer own.discard()
	defer other.discard()
	own.watch.name += " or " + other.Name
	other.watch, other.Layer = own.watch, own.Layer

	c := &pairing{subject: newGeneratorSuite(own), reference: newGeneratorSuite(other)}
	c.reference.margin = 1
	report := Report{Name: own.Name + " against " + other.Name, Kind: sdk.KindGenerator}
	own.makeAll(c.checks(), &report, func(_ string, check func() Result) { check() })
	report.Type, report.Agreement = own.schema.Type, c.agreement
	return report
}

// A pairing checks one generator against another.
type pairing struct {
	subject, reference *generatorSuite

	// From the reference.
	encodings []outcome[[]int32] // of each of trialPrompts
	greedy    outcome[[]run]
	sampled   outcome[[]run]

	agreement []Agreement
}

// An outcome keeps a refusal for the check that it concerns.
type outcome[T any] struct {
	value T
	err   error
}

func keep[T any](value T, err error) outcome[T] { return outcome[T]{value, err} }

func (c *pairing) checks() []check {
	const place = "Layer k is the residual stream after k blocks, before the final norm. A token's state is from " +
		"the step that sampled it, whose input is the token before. If that holds, raise the precision of both."
	return []check{
		{name: "has a reference that answers", run: c.consult, vital: true,
			fix: "Name a generator that passes conformance by itself."},
		{name: "describes the same model", run: c.describes, vital: true,
			fix: "Give both generators the same model."},
		{name: "encodes prompts as the reference does", run: c.encodes,
			fix: "Use the model's own tokenizer and chat template, add BOS at most once, and add nothing to a continuation."},
		{name: "gives the reference's log-probabilities", run: c.predicts,
			fix: "Give both the same weights, at 8 bits or more, and report log-probabilities before temperature."},
		{name: "rereads the states that the reference generated", run: c.rereads, fix: place},
		{name: "generates the states that the reference rereads", run: c.generates, fix: place},
	}
}

var trialPrompts = []sdk.Prompt{
	{Form: sdk.Chat, Text: "What is 12 times 12?"},
	{Form: sdk.Chat, System: "Be brief.", Text: " Сколько будет 2 + 3? 🎉\n\nPut it in \\boxed{}.\n"},
	{Form: sdk.Plain, Text: "Q: 1234567 + 89 =\nA:"},
	{Form: sdk.Continuation, Text: "\n</think>\n\n The answer is"},
}

// consult asks the reference for all that does not depend on the subject.
func (c *pairing) consult(ctx context.Context) error {
	g := c.reference
	defer g.discard()
	if err := g.begin(ctx); err != nil {
		return err
	}
	for _, prompt := range trialPrompts {
		c.encodings = append(c.encodings, keep(g.encode(ctx, prompt)))
	}
	c.greedy.err = g.learn(ctx)
	if c.greedy.value = g.reference; g.model.Depth > 0 {
		c.sampled = keep(g.sample(ctx, nil, upTo(comparedTokens)))
	}
	return nil
}

// begin starts a generator that has had no handshake check.
func (g *generatorSuite) begin(ctx context.Context) error {
	if err := g.greet(ctx); err != nil {
		return err
	}
	if g.schema.Kind != sdk.KindGenerator {
		return fmt.Errorf("%s is a %s, and only generators can be compared", g.Name, g.schema.Kind)
	}
	return g.load(ctx)
}

func (c *pairing) describes(ctx context.Context) error {
	if err := c.subject.begin(ctx); err != nil {
		return err
	}
	a, b := c.subject.model, c.reference.model
	if a.Depth > 0 && b.Depth > 0 && (a.Depth != b.Depth || a.Width != b.Width) {
		return fmt.Errorf("it has %d layers of %d values, and the reference %d of %d", a.Depth, a.Width, b.Depth, b.Width)
	}
	if a.Thinks != b.Thinks || a.OpensThinking != b.OpensThinking {
		return fmt.Errorf("they differ on whether the model thinks (%t, %t), or its prompt opens the thinking (%t, %t)",
			a.Thinks, b.Thinks, a.OpensThinking, b.OpensThinking)
	}
	return nil
}

func (c *pairing) encodes(ctx context.Context) error {
	for i, prompt := range trialPrompts {
		got, err := c.subject.encode(ctx, prompt)
		switch want := c.encodings[i]; {
		case refused(err) && refused(want.err): // such as a chat, with no template
		case want.err != nil:
			return given(quote(prompt.Text), fmt.Errorf("the reference failed: %w", want.err))
		case err != nil:
			return given(quote(prompt.Text), err)
		case !slices.Equal(got, want.value):
			return given(quote(prompt.Text), fmt.Errorf("it gave %v, and the reference %v", got, want.value))
		}
	}
	return nil
}

// predicts compares the likeliest token after each prefix of the reference's greedy runs.
// Near a tie that token may differ, but not its probability.
func (c *pairing) predicts(ctx context.Context) error {
	const untied = -0.36 // a probability of 0.7
	var requests []sdk.Request
	var wanted []sdk.Token
	for _, whole := range c.greedy.value {
		for i, token := range whole.tokens {
			request := whole.Request
			request.Prefix, request.MaxTokens = whole.ids(i), 1
			requests, wanted = append(requests, request), append(wanted, token)
		}
	}
	if c.greedy.err != nil {
		return c.greedy.err
	}
	runs, err := c.subject.generateAll(ctx, len(requests), func(i int) sdk.Request { return requests[i] })
	if err != nil {
		return err
	}
	var most float32
	for i, r := range runs {
		got, want := r.last(), wanted[i]
		if most = max(most, got.LogProb-want.LogProb, want.LogProb-got.LogProb); most > slack || got.ID != want.ID && want.LogProb > untied {
			return r.failf("its likeliest token is %s, and the reference's is %s", describe(got), describe(want))
		}
	}
	return remark(fmt.Sprintf("within %.2g over %d tokens", most, len(runs)))
}
