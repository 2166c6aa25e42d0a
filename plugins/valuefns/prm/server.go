package prm

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"ivfx/plugins/internal/engine"
	"ivfx/plugins/internal/vllm"
)

// A server reads a head's values from a stock vLLM server.
type server struct {
	pool    *vllm.Pool
	format  *encoder
	command string // that starts one which fits
}

func (s *server) Read(ctx context.Context, readings []engine.Reading) ([][]float64, error) {
	values := make([][]float64, len(readings))
	requests, running := errgroup.WithContext(ctx)
	requests.SetLimit(vllm.DefaultConcurrency)
	for i, r := range readings {
		values[i] = make([]float64, len(r.Marks))
		if s.format.Head != languageHead {
			requests.Go(func() error { return s.classify(running, r, values[i]) })
			continue
		}
		for k, mark := range r.Marks { // the server's prefix cache spares it the steps before
			requests.Go(func() error { return s.predict(running, r.Tokens[:mark], &values[i][k]) })
		}
	}
	err := requests.Wait()
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\na server for this block starts with: %s", err, s.command)
	}
	return values, err
}

// classify asks for the head's logits at every token, since only the marks tell a tag from text that looks like one.
func (s *server) classify(ctx context.Context, r engine.Reading, values []float64) error {
	var reply struct {
		Data []struct {
			Logits [][]float64 `json:"data"`
		} `json:"data"`
	}
	err := s.pool.Post(ctx, vllm.Call{Path: "/pooling", Body: func(served vllm.Served) (any, error) {
		return map[string]any{"model": served.Name, "input": r.Tokens, "task": "token_classify", "use_activation": false}, served.Fits(len(r.Tokens))
	}}, &reply)
	if err != nil {
		return err
	}
	if len(reply.Data) != 1 || len(reply.Data[0].Logits) != len(r.Tokens) {
		return errors.New("the server does not return the head's logits at every token")
	}
	for k, mark := range r.Marks {
		if values[k], err = s.value(reply.Data[0].Logits[mark-1]); err != nil {
			return err
		}
	}
	return nil
}

// predict asks for the classes' log-probabilities as the next token. No default of the server's may change them.
func (s *server) predict(ctx context.Context, tokens []int32, value *float64) error {
	var reply struct {
		Choices []struct {
			LogProbs struct {
				Top []map[string]float64 `json:"top_logprobs"`
			} `json:"logprobs"`
		} `json:"choices"`
	}
	err := s.pool.Post(ctx, vllm.Call{Path: "/v1/completions", Given: tokens, New: 1, Body: func(served vllm.Served) (any, error) {
		return map[string]any{
			"model": served.Name, "prompt": tokens, "max_tokens": 1,
			"logprobs": 0, "logprob_token_ids": s.format.classes, "return_tokens_as_token_ids": true,
			"temperature": 1, "top_p": 1, "top_k": 0, "min_p": 0, "repetition_penalty": 1,
			"allowed_token_ids": s.format.classes, // vLLM dies if it samples an id that only pads the vocabulary
		}, served.Fits(len(tokens) + 1)
	}}, &reply)
	if err != nil {
		return err
	}
	var top map[string]float64
	if len(reply.Choices) == 1 && len(reply.Choices[0].LogProbs.Top) == 1 {
		top = reply.Choices[0].LogProbs.Top[0]
	}
	logits := make([]float64, len(s.format.classes))
	for i, id := range s.format.classes {
		var found bool
		if logits[i], found = top[fmt.Sprint("token_id:", id)]; !found {
			return errors.New("the server does not return the log-probabilities of logprob_token_ids, as vLLM 0.32 does")
		}
	}
	*value, err = s.value(logits)
	return err
}

func (s *server) value(logits []float64) (float64, error) {
	class, err := s.format.goodClass(len(logits))
	if err != nil {
		return 0, err
	}
	return probability(logits, class), nil
}
