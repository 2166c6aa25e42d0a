package plugin

import (
	"os"
	"slices"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

const stateBytes = 2 * width

// inEachLanguage measures one plugin of each SDK.
func inEachLanguage(b *testing.B, role string, measure func(*testing.B, *host.Process)) {
	for _, language := range []string{"go", "python"} {
		b.Run(language, func(b *testing.B) {
			args := []string{os.Args[0], role}
			if language == "python" {
				args = append(testenv.PythonSDK(b), "idle.py", role)
			}
			p, err := host.Start(b.Context(), host.Command{Name: role, Args: args})
			testenv.Check(b, err)
			defer p.Close()
			testenv.Check(b, p.Configure(b.Context(), map[string]any{}))
			measure(b, p)
		})
	}
}

func score(prefixes []sdk.Prefix) func(*testing.B, *host.Process) {
	return func(b *testing.B, p *host.Process) {
		fn, err := p.ValueFn(b.Context())
		testenv.Check(b, err)
		b.SetBytes(int64(len(prefixes) * len(prefixes[0].States) * stateBytes))
		for b.Loop() {
			_, err := fn.Score(b.Context(), prefixes)
			testenv.Check(b, err)
		}
	}
}

// longPrefix has the states of 16,384 tokens at the paper's stride.
func longPrefix() (p sdk.Prefix) {
	for i := range 65 {
		p.States = append(p.States, sdk.State{Position: max(1, 256*i), Layers: []sdk.Vector{make(sdk.Vector, stateBytes)}})
	}
	return p
}

// BenchmarkCall is one round trip, with no other in flight.
func BenchmarkCall(b *testing.B) {
	inEachLanguage(b, "scorer", score([]sdk.Prefix{{Problem: "What is 6 × 7?", Text: []byte("The answer is 42.")}}))
}

// BenchmarkStatesToScore sends one round of a DVTS tree at a time.
func BenchmarkStatesToScore(b *testing.B) {
	inEachLanguage(b, "scorer", score(slices.Repeat([]sdk.Prefix{longPrefix()}, 8)))
}

func BenchmarkStatesToTrain(b *testing.B) {
	inEachLanguage(b, "scorer", func(b *testing.B, p *host.Process) {
		fn, err := p.ValueFn(b.Context())
		testenv.Check(b, err)
		const examples = 200
		example := sdk.Example{Prefix: longPrefix()}
		b.SetBytes(int64(examples * len(example.States) * stateBytes))
		for b.Loop() {
			_, err := fn.Train(b.Context(), sdk.Training{Examples: func(yield func(sdk.Example, error) bool) {
				for i := 0; i < examples && yield(example, nil); i++ {
				}
			}})
			testenv.Check(b, err)
		}
	})
}

// BenchmarkStatesFromAGenerator asks for the state of every token.
func BenchmarkStatesFromAGenerator(b *testing.B) {
	inEachLanguage(b, "emitter", func(b *testing.B, p *host.Process) {
		g, err := p.Generator(b.Context())
		testenv.Check(b, err)
		request := sdk.Request{MaxTokens: sdk.MaxRequestTokens, Layers: []int{1}}
		for i := range request.MaxTokens {
			request.Positions = append(request.Positions, i+1)
		}
		b.SetBytes(sdk.MaxRequestTokens * stateBytes)
		for b.Loop() {
			testenv.Check(b, g.Generate(b.Context(), request, func([]sdk.Token) error { return nil }))
		}
	})
}
