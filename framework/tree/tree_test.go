package tree_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"ivfx/framework/config"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/internal/fake"
	"ivfx/sdk"
)

func TestStopStrings(t *testing.T) {
	for _, test := range []struct {
		name         string
		thinks       bool
		tokens, stop []string
		text         string
		length       int
	}{
		{"inside a token", false, []string{"a", "b.\nc", "d"}, []string{"\n"}, "ab.", 2},
		{"across tokens", false, []string{"a", "\n", "Q", ":", "d"}, []string{"\nQ:"}, "a", 4},
		{"the earliest", false, []string{"a", "xy"}, []string{"y", "x"}, "a", 2},
		{"not while thinking", true, []string{"a", "\n\n", "</think>", "\n\n", "b", "\n\n", "c"}, []string{"\n\n"}, "a\n\n</think>\n\nb", 6},
		{"nor in thinking that the model opens", false, []string{"<think>", "\n", "</think>", "b", "\n", "c"}, []string{"\n"}, "<think>\n</think>b", 5},
	} {
		for _, block := range []int{0, 1} {
			settings := config.Generator{MaxTokens: 20, Stop: test.stop, Chat: true}
			f, tr := plant(t, &fake.Reciter{Tokens: test.tokens, Thinks: test.thinks}, settings)
			walk, n := tr.Walk(0, 1), tree.Node{}
			for !n.Finished() {
				n = must(walk.Expand(t.Context(), []tree.Node{n}, 1, sdk.Block{Tokens: block}))[0]
			}
			want := []any{test.text, test.length, false}
			equal(t, test.name, []any{string(n.Text()), n.Len(), n.Truncated()}, want)

			f.Store.Close()
			f = fake.OpenForest(t, f.Store.Dir)
			n = must(f.Trees(f.Bind(nil, settings), 1)[0].Sample(t.Context(), 0))
			equal(t, test.name+", from the store", []any{string(n.Text()), n.Len(), n.Truncated()}, want)
		}
	}
}

func TestForcedTextIsNoStopString(t *testing.T) {
	_, tr := plant(t, &fake.Reciter{Tokens: []string{"a", "b", "c", "\n", "d", "\n\n"}}, config.Generator{MaxTokens: 20, Stop: []string{"\n\n"}})
	closing := tree.Closing{Text: "\n\n", Tokens: []int32{1, 1}}
	n := must(tr.RollOut(t.Context(), must(tr.Sample(t.Context(), 0)).Cut(1), 0, closing, 0))
	equal(t, "text", string(n.Text()), "a\n\n\nd")
}

func TestRollOutsStoreNeitherStatesNorLogProbs(t *testing.T) {
	walker := endless()
	f, tr := plant(t, walker, config.Generator{MaxTokens: 12})
	tr.Policy.Capture([]int{1}, 1)
	sample := must(tr.Sample(t.Context(), 0))
	walker.Emitting = func(_ context.Context, r sdk.Request, _ int) error {
		equal(t, "layers asked for", len(r.Layers), 0)
		return nil
	}
	n := must(tr.RollOut(t.Context(), sample.Cut(4), 0, tree.Closing{}, 0))
	segments := must(f.Store.Segments(store.Branch{Tree: tr.Key, Key: n.Branch(), At: 4}))
	equal(t, "tokens and log-probabilities", []int{len(segments[0].Tokens), len(segments[0].LogProbs), len(sample.LogProbs())}, []int{8, 0, 12})
}

func TestIdentityCoversThePolicyAndNothingElse(t *testing.T) {
	f := fake.OpenForest(t, t.TempDir())
	key := func(change func(*config.Generator)) store.Key {
		settings := config.Generator{Sampling: sdk.Sampling{Temperature: 0.6, TopP: 0.95}, MaxTokens: 9, Stop: []string{"a", "b"}, Chat: true}
		change(&settings)
		return f.Trees(f.Bind(endless(), settings), 1)[0].Key
	}
	base := key(func(*config.Generator) {})
	equal(t, "another name and order of stops", key(func(g *config.Generator) { g.Name, g.Stop = "x", []string{"b", "a"} }), base)
	for name, change := range map[string]func(*config.Generator){
		"temperature": func(g *config.Generator) { g.Sampling.Temperature = math.Nextafter(0.6, 1) },
		"top_p":       func(g *config.Generator) { g.Sampling.TopP = 1 },
		"top_k":       func(g *config.Generator) { g.Sampling.TopK = 1 },
		"min_p":       func(g *config.Generator) { g.Sampling.MinP = 0.1 },
		"max_tokens":  func(g *config.Generator) { g.MaxTokens++ },
		"seed":        func(g *config.Generator) { g.Seed++ },
		"system":      func(g *config.Generator) { g.System = "x" },
		"stop":        func(g *config.Generator) { g.Stop = nil },
	} {
		if key(change) == base {
			t.Errorf("another %s keeps the same tree", name)
		}
	}
}

func TestScheduleFillsTheBudgetAndRunsSharedRootsTogether(t *testing.T) {
	f := fake.OpenForest(t, t.TempDir())
	policy := f.Bind(endless(), config.Generator{MaxTokens: 100})
	policy.Engine.Capacity = sdk.Capacity{Requests: 64, Tokens: 800}
	trees := f.Trees(policy, 5)
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		began, started := time.Now(), map[[2]int][]time.Duration{} // by problem and group of four roots
		var jobs []tree.Job
		for _, roots := range []int{1, 4} { // as best-of-8, and two trees of four beams
			for problem, tr := range trees {
				for first := 0; first < 8; first += roots {
					jobs = append(jobs, tree.Job{Tree: tr, FirstRoot: first, Roots: roots, Run: func(context.Context) error {
						mu.Lock()
						group := [2]int{problem, first / 4}
						started[group] = append(started[group], time.Since(began))
						mu.Unlock()
						time.Sleep(time.Second)
						return nil
					}})
				}
			}
		}
		if err := tree.Schedule(t.Context(), jobs); err != nil {
			t.Fatal(err)
		}
		equal(t, "groups", len(started), 10)
		for group, times := range started { // 800 tokens hold the 8 roots of one problem
			equal(t, "start times", times, slices.Repeat([]time.Duration{time.Duration(group[0]) * time.Second}, 5))
		}
	})
}

func TestScheduleStopsAtTheFirstFailure(t *testing.T) {
	_, tr := plant(t, endless(), config.Generator{MaxTokens: 100})
	broken := errors.New("broken")
	jobs := make([]tree.Job, 1000)
	for i := range jobs {
		jobs[i] = tree.Job{Tree: tr, FirstRoot: i, Roots: 1, Run: func(ctx context.Context) error {
			if i == 3 {
				return broken
			}
			<-ctx.Done()
			return ctx.Err()
		}}
	}
	if err := tree.Schedule(t.Context(), jobs); err != broken {
		t.Errorf("got %v, want the first failure", err)
	}
}

func TestScheduleCountsRollOuts(t *testing.T) {
	_, tr := plant(t, endless(), config.Generator{MaxTokens: 100})
	tr.Policy.Engine.Capacity.Requests = 16
	synctest.Test(t, func(t *testing.T) {
		var jobs []tree.Job
		for i := range 12 { // two kinds of labels on each of six roots
			jobs = append(jobs, tree.Job{Tree: tr, FirstRoot: i % 6, Roots: 1, Rollouts: 4, Run: func(context.Context) error {
				time.Sleep(time.Second)
				return nil
			}})
		}
		began := time.Now()
		tree.Schedule(t.Context(), jobs)
		equal(t, "waves of 16 roll-outs", int(time.Since(began).Seconds()), 3)
	})
}

func TestAForkCostsNoCopyOfItsPrefix(t *testing.T) {
	_, tr := plant(t, endless(), config.Generator{MaxTokens: 4000})
	walk := tr.Walk(0, 1)
	parent := root(t, walk, sdk.Block{Tokens: 3000})
	held := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	before := held()
	children := must(walk.Expand(t.Context(), []tree.Node{parent}, 200, sdk.Block{Tokens: 1}))
	if each := (held() - before) / len(children); each > 4*parent.Len() {
		t.Errorf("a child of one token holds %d bytes", each)
	}
	equal(t, "a fork's prefix", children[199].Tokens()[:3000], parent.Tokens())
}
