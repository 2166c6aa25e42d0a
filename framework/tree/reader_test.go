package tree_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"ivfx/framework/config"
	"ivfx/internal/fake"
	"ivfx/sdk"
)

// A recorder keeps the requests that reach a walker.
type recorder struct {
	fake.Walker
	mu       sync.Mutex
	requests []sdk.Request
}

func (r *recorder) Generate(ctx context.Context, request sdk.Request, emit func([]sdk.Token) error) error {
	r.mu.Lock()
	r.requests = append(r.requests, request)
	r.mu.Unlock()
	return r.Walker.Generate(ctx, request, emit)
}

func TestOneRereadServesEveryLayerAndStride(t *testing.T) {
	const samples = 16
	forest, sampler, reader := fake.OpenForest(t, t.TempDir()), &recorder{Walker: fake.Walker{Height: 10}}, &recorder{Walker: fake.Walker{Height: 10}}
	policy, other := forest.Bind(sampler, config.Generator{MaxTokens: 500}), forest.Bind(reader, config.Generator{})
	if err := policy.ReadWith(other, other.Engine); err != nil {
		t.Fatal(err)
	}
	strides := map[int]int{1: 2, 2: 3, 4: 7} // by layer
	for layer, stride := range strides {
		policy.Capture([]int{layer}, stride)
	}
	planted := forest.Trees(policy, 1)[0]
	var group errgroup.Group
	for i := range samples {
		for layer, stride := range strides {
			group.Go(func() error {
				n, err := planted.Sample(t.Context(), i)
				if err != nil {
					return err
				}
				states, err := planted.States(t.Context(), n, []int{layer}, stride)
				for _, s := range states {
					if diff := cmp.Diff(sampler.States(n.Tokens()[:s.Position-1], []int{layer}), s.Layers); diff != "" {
						return fmt.Errorf("token %d of sample %d:\n%s", s.Position, i, diff)
					}
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if n := len(reader.requests); n == 0 || n > samples {
		t.Errorf("%d samples took %d rereads", samples, n)
	}
	for _, r := range sampler.requests {
		if r.MaxTokens == 0 || len(r.Layers)+len(r.Positions) > 0 {
			t.Fatalf("the sampler was asked for states: %+v", r)
		}
	}
}
