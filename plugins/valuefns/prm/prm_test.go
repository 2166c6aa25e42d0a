package prm

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"ivfx/internal/testenv"
	"ivfx/sdk"
)

func TestAggregates(t *testing.T) {
	p := given("we add 17.", "so 240", "therefore 3", "café")
	steps := score(t, tiny(t, "trl", ""), p)[0].Steps
	for name, want := range map[string]float64{
		"last": steps[3], "min": slices.Min(steps), "product": steps[0] * steps[1] * steps[2] * steps[3], "mean": floats.Sum(steps) / 4,
	} {
		if got := score(t, tiny(t, "trl", `"aggregate": "`+name+`"`), p)[0].Value; got != want {
			t.Errorf("%s of %v is %v, want %v", name, steps, got, want)
		}
	}
}

func TestAnyTextGetsAScore(t *testing.T) {
	var prefixes []sdk.Prefix
	for _, text := range []string{"", " ", "\n\n\n", "a\x00b", "数学"[:4], "\xff\xfe", "so\n\n", "a\r\n\r\nb", strings.Repeat("7", 300), strings.Repeat("\n", 300)} {
		prefixes = append(prefixes, sdk.Prefix{Problem: problem, Text: []byte(text)}, sdk.Prefix{Text: []byte(text), Finished: true})
	}
	prefixes = append(prefixes, given("", "", "a", ""), given("数学"[:4], "\n"), sdk.Prefix{Problem: strings.Repeat("why \xff", 200)})
	blocks := []*ValueFn{tiny(t, "trl", `"context": 64`)}
	blocks[0].FormatName, blocks[0].Template, blocks[0].Head, blocks[0].Class = "", "{problem}", "score", 1
	for _, format := range formatNames() {
		blocks = append(blocks, tiny(t, format, `"context": 200, "aggregate": "min"`))
	}
	for _, v := range blocks {
		for i, s := range score(t, v, prefixes...) {
			if given := len(prefixes[i].StepEnds); !(s.Value > 0 && s.Value < 1) || given > 0 && len(s.Steps) != given {
				t.Errorf("%s: %q scores %+v", v.FormatName, prefixes[i].Text, s)
			}
		}
	}
}

func TestBadCallsLeaveLaterOnesUnharmed(t *testing.T) {
	v := tiny(t, "qwen", "")
	for _, ends := range [][]int{{4}, {2, 1}, {-1}} {
		if _, err := v.Score(t.Context(), []sdk.Prefix{{Text: []byte("abc"), StepEnds: ends}}); err == nil || !strings.Contains(err.Error(), "cannot end") {
			t.Errorf("steps that end at %v gave %v", ends, err)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := v.Score(cancelled, []sdk.Prefix{given("a")}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	if none, one := score(t, v), score(t, v, given("a")); len(none) != 0 || len(one[0].Steps) != 1 {
		t.Errorf("got %v and %v", none, one)
	}
}

// The second block evicts all the time, and its calls overlap.
func TestScoresDependOnNeitherBatchNorCache(t *testing.T) {
	for _, format := range []string{"skywork", "vgs"} {
		rng := rand.New(rand.NewPCG(3, 4))
		paths := [][]string{sentences(rng, 40, 12)}
		for len(paths) < 24 {
			parent := paths[rng.IntN(len(paths))]
			paths = append(paths, slices.Concat(parent[:1+rng.IntN(len(parent))], sentences(rng, rng.IntN(3), 12)))
		}
		var prefixes []sdk.Prefix
		for i, steps := range paths {
			p := given(steps...)
			p.Problem, p.Finished = problem[i%2:], i%3 == 0
			prefixes = append(prefixes, p)
		}
		want := score(t, tiny(t, format, ""), prefixes...)

		cramped, got := tiny(t, format, `"cache_tokens": 256`), make([][]float64, len(prefixes))
		var calls sync.WaitGroup
		for share := range slices.Chunk(rng.Perm(len(prefixes)), 8) {
			calls.Go(func() {
				for _, i := range share {
					if scores, err := cramped.Score(t.Context(), prefixes[i:i+1]); err == nil {
						got[i] = scores[0].Steps
					}
				}
			})
		}
		calls.Wait()
		largest := 0.0
		for i := range want {
			largest = max(largest, distance(got[i], want[i].Steps))
		}
		if t.Logf("%s: values differ by at most %.5f", format, largest); !(largest <= drift) {
			t.Fail()
		}
	}
}

func TestALongInputIsReadInWindows(t *testing.T) {
	steps := sentences(rand.New(rand.NewPCG(5, 6)), 60, 8)
	long, whole := given(steps...), tiny(t, "qwen", "")
	v := tiny(t, "qwen", `"context": 256`)
	scores := score(t, v, long, given(steps[:2]...))
	if !scores[0].Cut || scores[1].Cut || len(scores[0].Steps) != len(steps) {
		t.Fatalf("got %+v", scores)
	}

	// The last window is the problem and the latest steps, as if there had been no others.
	in, err := v.loaded.encode(long)
	testenv.Check(t, err)
	windows, _ := in.windows(256)
	last, kept := windows[len(windows)-1], 0
	for _, id := range last.Tokens {
		if id == v.loaded.tag[0] {
			kept++
		}
	}
	alone := score(t, whole, given(steps[len(steps)-kept:]...))[0]
	if alone.Cut || distance([]float64{alone.Value}, []float64{scores[0].Value}) > drift {
		t.Errorf("the last %d steps alone score %v, and all of them %v", kept, alone.Value, scores[0].Value)
	}

	// Where no step's value is asked for, that window is all that is read.
	fresh := tiny(t, "qwen", `"context": 256`)
	long.StepEnds = nil
	if s := score(t, fresh, long)[0]; !s.Cut || s.Steps != nil || decodedBy(fresh) != len(last.Tokens) {
		t.Errorf("got %+v after %d tokens", s, decodedBy(fresh))
	}
}
