package fake

import (
	"fmt"
	"testing"

	"ivfx/framework/answer"
	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/sdk"
)

// A Forest is a store of samples, open for one test.
type Forest struct {
	*tree.Forest
	Store *store.Store
	t     testing.TB
}

// OpenForest opens the store in dir, until it is closed or the test ends.
func OpenForest(t testing.TB, dir string) Forest {
	t.Helper()
	s, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return Forest{tree.NewForest(s), s, t}
}

// Bind returns the policy of a generator in this process.
func (f Forest) Bind(g sdk.Generator, settings config.Generator) *tree.Policy {
	f.t.Helper()
	engine := tree.Engine{Generator: g, Identity: store.Hash("fake"), Load: func() error { return nil }, Name: "fake", Digest: "fake"}
	policy, err := f.Policy(f.t.Context(), &settings, engine)
	if err != nil {
		f.t.Fatal(err)
	}
	return policy
}

// Trees returns the trees of n problems whose answer is [Gold].
func (f Forest) Trees(policy *tree.Policy, n int) (trees []*tree.Tree) {
	f.t.Helper()
	for i := range n {
		text := fmt.Sprint("problem ", i)
		planted, err := policy.Tree(f.t.Context(), dataset.Problem{Text: text, Prompt: text, Gold: Gold, Line: i + 1}, answer.Extractor{})
		if err != nil {
			f.t.Fatal(err)
		}
		trees = append(trees, planted)
	}
	return trees
}
