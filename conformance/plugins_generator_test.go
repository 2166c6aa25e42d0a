package conformance

import (
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"ivfx/sdk"
)

// A toy is a language model whose logits are a hash of all that it has read. Token 0 ends the text.
type toy struct {
	Weights   int     `json:"weights"`
	Sharpness float64 `json:"sharpness"`
	Rounding  float64 `json:"rounding"` // the most by which a logit or a state moves, from call to call
	Residual  float64 `json:"residual"` // the weight in a state of what all layers share

	outlook *sdk.Outlook
}

func (m *toy) Expect(o sdk.Outlook) { m.outlook = &o }

const toyVocabulary = 20

func (*toy) Model(context.Context) (sdk.Model, error) {
	return sdk.Model{Depth: 4, Width: 8, Context: 4096}, nil
}

func (*toy) Encode(_ context.Context, p sdk.Prompt) ([]int32, error) {
	if p.Form == sdk.Chat && fault == "no template" {
		return nil, errors.New("the model has no chat template")
	}
	if fault != "no system" {
		p.Text = p.System + p.Text
	}
	if p.Form != sdk.Continuation || fault == "adds BOS" {
		p.Text = "^" + p.Text
	}
	return []rune(p.Text), nil
}

// activations returns the logits, or for a layer above 0 its state.
func (m *toy) activations(read []int32, layer int) []float64 {
	hash := fnv.New64a()
	hash.Write([]byte(string(read)))
	rng, values := rand.New(rand.NewPCG(hash.Sum64(), uint64(8*m.Weights+layer))), make([]float64, toyVocabulary)
	for i := range values {
		values[i] = m.Sharpness*rng.NormFloat64() + m.Rounding*(2*rand.Float64()-1)
	}
	return values
}

// states returns those from which the last of the tokens was sampled.
func (m *toy) states(tokens []int32, layers []int) (states []sdk.Vector) {
	read := tokens[:len(tokens)-1]
	switch fault {
	case "early states":
		read = read[:len(read)-1]
	case "late states":
		read = tokens
	}
	shared := m.activations(read, 7)
	for _, layer := range layers {
		scale := 1.0
		switch fault {
		case "one layer":
			layer = 1
		case "early layers":
			layer = max(layer-1, 1)
		case "late layers":
			layer = min(layer+1, 4)
		case "normed":
			scale = 0.5
		case "zero states":
			scale = 0
		}
		var values []float32
		for i, x := range m.activations(read, layer)[:8] {
			values = append(values, float32(scale*(x+1+m.Residual*shared[i])))
		}
		states = append(states, sdk.NewVector(values))
	}
	return states
}

func (m *toy) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	r = meddle(ctx, r)
	if err := misread(&r); err != nil {
		return err
	}
	if fault == "fixed layers" && (m.outlook == nil || slices.ContainsFunc(r.Layers, func(l int) bool { return !slices.Contains(m.outlook.Layers, l) })) {
		return errors.New("it was not started with these layers")
	}
	read, text := slices.Concat(r.Prompt, r.Prefix), ""
	var tokens []sdk.Token
	if r.MaxTokens == 0 {
		for _, position := range r.Positions {
			if fault == "rereads early" {
				position--
			}
			tokens = append(tokens, sdk.Token{States: m.states(read[:len(r.Prompt)+position], r.Layers)})
		}
		return emit(tokens)
	}
	engine := rand.New(rand.NewPCG(uint64(r.EngineSeed()), 0))
	for last := false; !last; {
		position := len(r.Prefix) + len(tokens) + 1
		u := r.Uniform(position)
		switch fault {
		case "engine":
			u = engine.Float64()
		case "replays":
			u = r.Uniform(len(tokens) + 1)
		}
		token := draw(m.activations(read, 0), r.Sampling, u)
		if token.End = token.ID == 0; !token.End || fault == "spells its end" {
			token.Bytes = []byte{' ', byte('a' + token.ID)}
		}
		text += string(token.Bytes)
		last = token.End && fault != "runs on" || len(tokens)+1 == r.MaxTokens ||
			slices.ContainsFunc(r.Stop, func(stop string) bool {
				return strings.Contains(text, stop) && (fault != "stops within tokens" || len(stop) <= 2)
			})
		if read = append(read, token.ID); last && fault == "late last" {
			read = append(read, 0)
		}
		if last || slices.Contains(r.Positions, position) {
			token.States = m.states(read, r.Layers)
		}
		tokens = append(tokens, token)
	}
	return emit(tokens)
}

// misread changes a request as the fault has it.
func misread(r *sdk.Request) error {
	if slices.Contains(r.Layers, 5) && fault != "any layer" {
		return errors.New("no such layer")
	}
	switch s := &r.Sampling; fault {
	case "refuses":
		if s.TopK > 0 || s.TopP < 1 || s.MinP > 0 || len(r.Stop) > 0 {
			return errors.New("only temperature is supported")
		}
	case "always fails":
		return errors.New("no device")
	case "no prompt":
		r.Prompt = nil
	case "default top-k":
		s.TopK = cmp.Or(s.TopK, 5)
	case "only cold":
		if s.Temperature > 0.1 {
			s.Temperature = 1
		}
	case "temperature twice":
		s.Temperature *= s.Temperature
	case "one more":
		r.MaxTokens++
	case "clamps":
		r.MaxTokens = min(r.MaxTokens, 1)
	case "drops prefix":
		r.Prefix = nil
	case "unseeded":
		r.Seed = rand.Uint64()
	case "one seed":
		r.Seed = 0
	case "default min-p":
		s.MinP = max(s.MinP, 0.9)
	case "only greedy":
		s.Temperature = math.Ceil(s.Temperature)
	case "no temperature":
		s.Temperature = 1
	case "no top-k":
		s.TopK = 0
	case "no top-p":
		s.TopP = 1
	case "no min-p":
		s.MinP = 0
	case "no stop":
		r.Stop = nil
	case "no layers":
		r.Layers = nil
	case "rereads late":
		if r.MaxTokens == 0 {
			r.Prompt, r.Prefix = append(r.Prompt, r.Prefix[0]), r.Prefix[1:]
		}
	}
	return nil
}

func draw(logits []float64, s sdk.Sampling, u float64) sdk.Token {
	best, ids := slices.Max(logits), make([]int, len(logits))
	weigh := func(id int) float64 { return math.Exp((logits[id] - best) / max(s.Temperature, 1e-9)) }
	total := func(ids []int) (sum float64) {
		for _, id := range ids {
			sum += weigh(id)
		}
		return sum
	}
	norm := 0.0
	for id := range ids {
		ids[id], norm = id, norm+math.Exp(logits[id])
	}
	slices.SortFunc(ids, func(a, b int) int { return cmp.Compare(logits[b], logits[a]) })
	ids = ids[:cmp.Or(s.TopK, len(ids))]
	kept := 1
	for kept < len(ids) && total(ids[:kept]) < s.TopP*total(ids) && weigh(ids[kept]) >= s.MinP {
		kept++
	}
	ids = slices.Sorted(slices.Values(ids[:kept]))
	i := 0
	for total(ids[:i+1]) < u*total(ids) {
		i++
	}
	logProb := logits[ids[i]] - math.Log(norm)
	if fault == "tempered" {
		logProb = math.Log(weigh(ids[i]) / total(ids))
	}
	return sdk.Token{ID: int32(ids[i]), LogProb: float32(logProb)}
}
