package tree_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"ivfx/framework/config"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/internal/fake"
	"ivfx/sdk"
)

// must unwraps a result. A panic fails the test with a trace of the call.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// plant returns the tree of one problem in a new store.
func plant(t *testing.T, g sdk.Generator, settings config.Generator) (fake.Forest, *tree.Tree) {
	f := fake.OpenForest(t, t.TempDir())
	return f, f.Trees(f.Bind(g, settings), 1)[0]
}

func root(t *testing.T, w *tree.Walk, block sdk.Block) tree.Node {
	return must(w.Expand(t.Context(), []tree.Node{{}}, 1, block))[0]
}

// endless never reaches an answer within a test's lengths.
func endless() *fake.Walker { return &fake.Walker{Height: 1 << 20} }

func TestRule1TokensDoNotDependOnHowABranchWasCutIntoRequests(t *testing.T) {
	settings := config.Generator{MaxTokens: 120}
	_, whole := plant(t, endless(), settings)
	_, pieces := plant(t, endless(), settings)
	walk, node := pieces.Walk(0, 1), tree.Node{}
	for !node.Finished() {
		node = must(walk.Expand(t.Context(), []tree.Node{node}, 1, sdk.Block{Tokens: 20}))[0]
	}
	equal(t, "tokens", node.Tokens(), must(whole.Sample(t.Context(), 0)).Tokens())
	if tokens := node.Tokens(); slices.Equal(tokens[:20], tokens[20:40]) {
		t.Error("the second request replayed the first one's random numbers")
	}
}

func TestRule1EveryRequestHasItsOwnEngineSeed(t *testing.T) {
	var mu sync.Mutex
	seeds := map[int64]bool{}
	walker := endless()
	walker.Emitting = func(_ context.Context, r sdk.Request, _ int) error {
		mu.Lock()
		defer mu.Unlock()
		seeds[r.EngineSeed()] = true
		return nil
	}
	_, tr := plant(t, walker, config.Generator{MaxTokens: 100})
	walk := tr.Walk(0, 3)
	roots := must(walk.Expand(t.Context(), []tree.Node{{}}, 3, sdk.Block{Tokens: 5}))
	must(walk.Expand(t.Context(), roots, 2, sdk.Block{Tokens: 5}))
	equal(t, "distinct seeds", len(seeds), 3+6)
}

func TestRule2BranchesWithEqualTokensForkIndependently(t *testing.T) {
	_, tr := plant(t, endless(), config.Generator{MaxTokens: 60})
	walk := tr.Walk(0, 16)
	roots := must(walk.Expand(t.Context(), []tree.Node{{}}, 16, sdk.Block{Tokens: 1})) // of two possible tokens
	seen := map[store.Key]bool{}
	for _, child := range must(walk.Expand(t.Context(), roots, 3, sdk.Block{})) {
		seen[child.Key()] = true
	}
	equal(t, "distinct completions", len(seen), 48)
}

func TestRule2StatesFollowTheTokens(t *testing.T) {
	walker := &fake.Walker{Height: 64}
	f, tr := plant(t, walker, config.Generator{MaxTokens: 10})
	tr.Policy.Capture([]int{2}, 4)
	walk := tr.Walk(0, 8)
	roots := must(walk.Expand(t.Context(), []tree.Node{{}}, 8, sdk.Block{Tokens: 5}))
	for _, n := range must(walk.Expand(t.Context(), roots, 2, sdk.Block{})) {
		var want []sdk.State
		for _, position := range []int{1, 4, 8, 10} {
			want = append(want, sdk.State{Position: position, Layers: walker.States(n.Tokens()[:position-1], []int{2})})
		}
		equal(t, "states", must(tr.States(t.Context(), n, []int{2}, 4)), want)
	}
	equal(t, "states that a fork or its parent had to reread", f.Prefilled(), int64(0))

	// All roots share the state before their first token, and two more before their second.
	generated := f.Generated()
	for _, n := range roots {
		want := walker.States(n.Tokens()[:1], []int{3})
		equal(t, "a reread state", must(tr.States(t.Context(), n.Cut(2), []int{3}, 4))[1].Layers, want)
	}
	equal(t, "states reread for a new layer", f.Prefilled(), int64(3))
	equal(t, "tokens generated for a new layer", f.Generated(), generated)
}

func TestRule3APrefixRevealsNothingOfItsStoredTail(t *testing.T) {
	settings := config.Generator{MaxTokens: 100}
	_, grown := plant(t, &fake.Walker{Height: 4}, settings)
	_, fresh := plant(t, &fake.Walker{Height: 4}, settings)
	for i := range 20 {
		whole := must(grown.Sample(t.Context(), i))
		block := sdk.Block{Tokens: whole.Len() - 1} // all but the end of text
		got, want := root(t, grown.Walk(i, 1), block), root(t, fresh.Walk(i, 1), block)
		equal(t, "a prefix of a stored branch",
			[]any{got.Finished(), got.Tokens(), got.Text(), got.LogProbs()},
			[]any{false, want.Tokens(), want.Text(), want.LogProbs()})
	}
}

func TestRule3AUnitGetsAContinuationOnceAndARollOutNever(t *testing.T) {
	_, tr := plant(t, endless(), config.Generator{MaxTokens: 60})
	stored := must(tr.Sample(t.Context(), 0))
	expandTwice := func() (keys []store.Key) {
		walk := tr.Walk(0, 1)
		parent := root(t, walk, sdk.Block{Tokens: 4})
		for range 2 {
			for _, child := range must(walk.Expand(t.Context(), []tree.Node{parent}, 2, sdk.Block{})) {
				keys = append(keys, child.Key())
			}
		}
		return keys
	}
	children := expandTwice()
	equal(t, "the first child", children[0], stored.Key())
	equal(t, "another row's children", expandTwice(), children)

	seen := map[store.Key]bool{}
	for _, key := range children {
		seen[key] = true
	}
	for i := range 4 {
		seen[must(tr.RollOut(t.Context(), stored.Cut(4), i, tree.Closing{}, 0)).Key()] = true
	}
	equal(t, "distinct children and roll-outs", len(seen), 8)
}

func TestRule4AGrowingBranchIsCommittedEvery1024Tokens(t *testing.T) {
	walker := endless()
	f, tr := plant(t, walker, config.Generator{MaxTokens: 2500})
	branch := store.Branch{Tree: tr.Key, Key: root(t, tr.Walk(0, 1), sdk.Block{Tokens: 1}).Branch()}
	f.Store.Commit()
	checks := 0
	walker.Emitting = func(_ context.Context, _ sdk.Request, position int) error {
		if position%1024 != 2 {
			return nil
		}
		checks++
		// Another connection sees what would survive a crash.
		survivor := must(store.OpenReadOnly(f.Store.Dir))
		defer survivor.Close()
		committed := 0
		for _, segment := range must(survivor.Segments(branch)) {
			committed += len(segment.Tokens)
		}
		equal(t, "tokens committed", committed, position-1)
		return nil
	}
	must(tr.Sample(t.Context(), 0))
	equal(t, "checks", checks, 3)
}

func TestRule4AFailureKeepsWhatCameBeforeIt(t *testing.T) {
	walker, broken := endless(), errors.New("broken")
	walker.Emitting = func(_ context.Context, _ sdk.Request, position int) error {
		if position == 31 {
			return broken
		}
		return nil
	}
	settings := config.Generator{MaxTokens: 50}
	f, tr := plant(t, walker, settings)
	if _, err := tr.Sample(t.Context(), 0); !errors.Is(err, broken) {
		t.Fatalf("got %v, want the generator's error", err)
	}
	f.Store.Close()

	rerun := fake.OpenForest(t, f.Store.Dir)
	_, unbroken := plant(t, endless(), settings)
	resumed := must(rerun.Trees(rerun.Bind(endless(), settings), 1)[0].Sample(t.Context(), 0))
	equal(t, "tokens", resumed.Tokens(), must(unbroken.Sample(t.Context(), 0)).Tokens())
	equal(t, "tokens generated again", rerun.Generated(), int64(20))
}

func TestRule4OnlyInactivityTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pause atomic.Int64
		turn := make(chan struct{}, 1) // one request at a time, so that others wait for hours
		walker := endless()
		walker.Emitting = func(ctx context.Context, r sdk.Request, position int) error {
			if position == 1 {
				turn <- struct{}{}
			}
			if position == r.MaxTokens {
				defer func() { <-turn }()
			}
			select {
			case <-time.After(time.Duration(pause.Load())):
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		_, tr := plant(t, walker, config.Generator{MaxTokens: 20})

		pause.Store(int64(tr.Policy.Patience - time.Second))
		if _, err := tr.Walk(0, 3).Expand(t.Context(), []tree.Node{{}}, 3, sdk.Block{}); err != nil {
			t.Fatalf("slow but steady requests failed: %v", err)
		}
		pause.Store(int64(tr.Policy.Patience + time.Second))
		if _, err := tr.Sample(t.Context(), 3); err == nil || !strings.Contains(err.Error(), "has returned nothing") {
			t.Fatalf("got %v, want a timeout", err)
		}
	})
}

func TestRule5ConcurrentReadersHaveOneWriter(t *testing.T) {
	walker := endless()
	walker.Emitting = func(context.Context, sdk.Request, int) error {
		time.Sleep(20 * time.Microsecond)
		return nil
	}
	settings := config.Generator{MaxTokens: 64}
	f := fake.OpenForest(t, t.TempDir())
	nodes := make([]tree.Node, 16)
	var readers sync.WaitGroup
	for i := range nodes {
		tr := f.Trees(f.Bind(walker, settings), 1)[0] // as if from another block and another dataset
		readers.Go(func() { nodes[i] = root(t, tr.Walk(0, 1), sdk.Block{Tokens: 4 * (i + 1)}) })
	}
	readers.Wait()
	equal(t, "tokens generated", f.Generated(), int64(64))
	for i, n := range nodes {
		equal(t, "tokens", n.Tokens(), nodes[15].Tokens()[:4*(i+1)])
	}
}

func TestRule6TheEndOfTextCountsAsAToken(t *testing.T) {
	reciter := &fake.Reciter{Tokens: []string{"a", " 7", " b"}}
	for limit, want := range map[int][]any{3: {3, true, ""}, 4: {4, false, "7"}, 5: {4, false, "7"}} {
		_, tr := plant(t, reciter, config.Generator{MaxTokens: limit})
		n := must(tr.Sample(t.Context(), 0))
		equal(t, "length, truncation and answer", []any{n.Len(), n.Truncated(), tr.Answer(n)}, want)
	}
}

func TestRule6ForcedTokensCountTowardTheLimit(t *testing.T) {
	_, tr := plant(t, endless(), config.Generator{MaxTokens: 10})
	sample := must(tr.Sample(t.Context(), 0))
	closing := must(tr.Policy.Closing(t.Context(), "!!!"))
	for cut, want := range map[int][]any{5: {10, false}, 6: {10, true}, 7: {10, true}, 9: {10, true}} {
		n := must(tr.RollOut(t.Context(), sample.Cut(cut), 0, closing, 0))
		equal(t, "length and truncation", []any{n.Len(), n.Truncated()}, want)
	}
}

func TestRule6ADelimiterEndsABlockNeverABranch(t *testing.T) {
	settings := config.Generator{MaxTokens: 60}
	_, blocks := plant(t, endless(), settings)
	_, whole := plant(t, endless(), settings)
	walk, node := blocks.Walk(0, 1), tree.Node{}
	for !node.Finished() {
		before := len(node.Text())
		node = must(walk.Expand(t.Context(), []tree.Node{node}, 1, sdk.Block{Delimiter: "\nu"}))[0]
		block := string(node.Text()[before:])
		if i := strings.Index(block, "\nu"); i != len(block)-2 && (i >= 0 || !node.Finished()) {
			t.Fatalf("the block %q does not end at its first delimiter", block)
		}
	}
	equal(t, "tokens", node.Tokens(), must(whole.Sample(t.Context(), 0)).Tokens())
	equal(t, "tokens that the walk cost", walk.Tokens, 60)
}
