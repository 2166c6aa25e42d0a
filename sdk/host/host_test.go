package host_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ivfx/internal/fake"
	"ivfx/internal/testenv"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

// TestMain lets this binary be a plugin, or a host that is about to be killed.
func TestMain(m *testing.M) {
	plugins := map[string]any{"generator": &fake.Walker{Height: 4}, "mirror": &mirror{Rate: 0.5}, "searcher": &climber{}, "forecaster": &forecaster{}}
	switch role := os.Args[len(os.Args)-1]; {
	case plugins[role] != nil:
		sdk.Serve(sdk.Plugin{Type: role, Impl: plugins[role]})
	case role == "required calls":
		serveRequiredCalls()
	case role == "host":
		p, _ := host.Start(context.Background(), command("mirror"))
		v, _ := p.ValueFn(context.Background())
		_, err := v.Score(context.Background(), []sdk.Prefix{{Problem: "spawn"}})
		fmt.Println(err)
		time.Sleep(time.Hour)
	case role == "host of a slow starter":
		c := shell(`sleep 600 & sleep 0.2; echo $$ $!; wait`)
		c.Name, c.Log = "block.mirror", os.Stdout
		host.Start(context.Background(), c)
	default:
		m.Run()
	}
}

func command(role string) host.Command {
	return host.Command{Name: "block." + role, Args: []string{os.Args[0], role}}
}

func equal(t *testing.T, got, want any, err error) {
	t.Helper()
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

// A mirror shows what reached it, and misbehaves as a problem's text says.
type mirror struct {
	Rate   float64  `json:"rate" doc:"A rate."`
	File   sdk.File `json:"file" ivfx:"required"`
	Hint   []string `json:"hint" ivfx:"operational"`
	loaded string
}

func (m *mirror) Check() error {
	if m.Rate > 1 {
		return sdk.Invalid("rate", "must be at most %d", 1)
	}
	return nil
}

func (m *mirror) Needs() sdk.Needs {
	return sdk.Needs{States: true, LogProbs: true, Source: sdk.Source{Model: m.loaded, Digest: m.File.Digest, Width: 3, Layers: []int{2}, Stride: 4}}
}

func (m *mirror) Load(_ context.Context, weights []byte) error {
	m.loaded = string(weights)
	return nil
}

func (m *mirror) Train(_ context.Context, t sdk.Training) (sdk.Trained, error) {
	seen := fmt.Append(nil, t.Source)
	for example, err := range t.Examples {
		seen = fmt.Append(seen, example, err)
	}
	return sdk.Trained{Weights: seen, History: []sdk.Epoch{{Train: 1, Validation: 2}}}, nil
}

func (m *mirror) Score(ctx context.Context, prefixes []sdk.Prefix) (scores []sdk.Score, _ error) {
	for _, p := range prefixes {
		switch p.Problem {
		case "crash":
			fmt.Println("last words")
			os.Exit(3)
		case "hang":
			<-ctx.Done()
		case "skip":
			continue
		case "token":
			return nil, fmt.Errorf("[%s]", os.Getenv("HF_TOKEN")+os.Getenv("IVFX_TEST_OTHER"))
		case "spawn":
			child := exec.Command("sleep", "600")
			child.Stderr = os.Stderr
			child.Start()
			return nil, fmt.Errorf("%d %d", os.Getpid(), child.Process.Pid)
		}
		scores = append(scores, sdk.Score{Value: m.Rate, Steps: []float64{float64(len(p.Text))}, Cut: p.Finished})
	}
	return scores, nil
}

func TestSchemaAndSettings(t *testing.T) {
	p := testenv.StartPlugin(t, command("mirror"))
	equal(t, p.Schema.Settings, []sdk.Setting{
		{Name: "rate", Type: sdk.TypeNumber, Doc: "A rate.", Default: []byte("0.5")},
		{Name: "file", Type: sdk.TypeFile, Required: true},
		{Name: "hint", Type: sdk.TypeStringList, Default: []byte("null"), Operational: true},
	}, nil)
	equal(t, []any{p.Schema.Kind, p.Schema.Trains, len(p.Schema.Revision)}, []any{sdk.KindValueFn, true, 64}, nil)

	invalid, _ := errors.AsType[*sdk.SettingError](p.Configure(t.Context(), map[string]any{"rate": 2}))
	equal(t, invalid, &sdk.SettingError{Setting: "rate", Problem: "must be at most 1"}, nil)
	testenv.WantError(t, p.Configure(t.Context(), map[string]any{"rat": 1}), "rat")
}

func TestValueFnsCrossTheWireWhole(t *testing.T) {
	p := testenv.StartPlugin(t, command("mirror"))
	p.Configure(t.Context(), map[string]any{"file": sdk.File{Digest: "abc"}})
	v, _ := p.ValueFn(t.Context())
	err := v.Load(t.Context(), []byte("name"))
	equal(t, v.Needs(), (&mirror{loaded: "name", File: sdk.File{Digest: "abc"}}).Needs(), err)

	example := sdk.Example{Labels: []sdk.Label{{Position: 1, Value: 0.25}}, Prefix: sdk.Prefix{
		Problem: "é", Text: []byte{0xc3}, Finished: true, Tokens: []int32{5}, LogProbs: []float32{-1},
		States: []sdk.State{{Position: 1, Layers: []sdk.Vector{{1, 2}, {3, 4}}}}, StepEnds: []int{1},
	}}
	var failure error
	training := sdk.Training{Source: v.Needs().Source, Examples: func(yield func(sdk.Example, error) bool) {
		_ = yield(example, nil) && yield(sdk.Example{Validation: true}, failure)
	}}
	got, err := v.Train(t.Context(), training)
	want, _ := new(mirror).Train(t.Context(), training)
	equal(t, got, want, err)
	failure = errors.New("the store failed")
	_, err = v.Train(t.Context(), training)
	testenv.WantError(t, err, "the store failed")

	large := []sdk.Prefix{{Text: make([]byte, 40<<20)}, {Text: make([]byte, 7), Finished: true}}
	scores, err := v.Score(t.Context(), large)
	equal(t, scores, []sdk.Score{{Value: 0.5, Steps: []float64{40 << 20}}, {Value: 0.5, Steps: []float64{7}, Cut: true}}, err)
}

func TestGeneratorsCrossTheWireWhole(t *testing.T) {
	remote, _ := testenv.StartPlugin(t, command("generator")).Generator(t.Context())
	for seed := range uint64(10) {
		request := sdk.Request{Prefix: []int32{fake.Up}, MaxTokens: 5, Seed: seed << 60, Stop: []string{"dd"}, Layers: []int{1, 3}, Positions: []int{3}}
		var replies [2][]sdk.Token
		for i, g := range []sdk.Generator{remote, &fake.Walker{Height: 4}} {
			g.Generate(t.Context(), request, func(tokens []sdk.Token) error {
				replies[i] = append(replies[i], tokens...)
				return nil
			})
		}
		if len(replies[0]) == 0 || fmt.Sprint(replies[0]) != fmt.Sprint(replies[1]) {
			t.Errorf("got %v, want %v", replies[0], replies[1])
		}
	}
}

// A climber expands its best node twice, and returns that.
type climber struct{}

func (*climber) Shape() sdk.Shape {
	return sdk.Shape{Units: 1, Roots: 2, Samples: 3, NeedsScores: true}
}

func (*climber) Search(ctx context.Context, tree sdk.Tree, _ *rand.Rand) ([]sdk.Node, error) {
	nodes, err := tree.Expand(ctx, []sdk.Node{{}}, 2, sdk.Block{Tokens: 3, Delimiter: "x"})
	if err != nil || nodes[1] != (sdk.Node{ID: 2, Score: 0.5, Length: 3, Finished: true, Class: 4}) {
		return nil, fmt.Errorf("got %v, %v", nodes, err)
	}
	return tree.Expand(ctx, nodes[1:], 1, sdk.Block{})
}

type loggingTree []string

func (l *loggingTree) Expand(_ context.Context, parents []sdk.Node, n int, b sdk.Block) ([]sdk.Node, error) {
	*l = append(*l, fmt.Sprint(parents[0].ID, n, b))
	return []sdk.Node{{ID: 7}, {ID: 2, Score: 0.5, Length: 3, Finished: true, Class: 4}}[:n], nil
}

func TestSearchersCrossTheWireWhole(t *testing.T) {
	s, _ := testenv.StartPlugin(t, command("searcher")).Searcher(t.Context())
	var tree loggingTree
	nodes, err := s.Search(t.Context(), &tree, rand.New(rand.NewPCG(1, 1)))
	equal(t, []any{s.Shape(), nodes, tree}, []any{new(climber).Shape(), []sdk.Node{{ID: 7}}, loggingTree{"0 2 {3 x}", "2 1 {0 }"}}, err)
}

func TestFaultsGiveClearErrors(t *testing.T) {
	t.Setenv("HF_TOKEN", "secret")
	t.Setenv("IVFX_TEST_OTHER", "other")
	t.Setenv("TMPDIR", "/"+strings.Repeat("long", 50))
	v, _ := testenv.StartPlugin(t, command("mirror")).ValueFn(t.Context())
	score := func(ctx context.Context, problem string) error {
		_, err := v.Score(ctx, []sdk.Prefix{{Problem: problem}})
		return err
	}
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := score(brief, "hang"); err == nil {
		t.Error("a call outlived its context")
	}
	testenv.WantError(t, score(t.Context(), "token"), "block.mirror: [other]")
	testenv.WantError(t, score(t.Context(), "skip"), "0 scores for 1 prefixes")
	testenv.WantError(t, score(t.Context(), "crash"), "block.mirror crashed (exit status 3)", "last words")

	for script, want := range map[string]string{"echo no module >&2": "no module", "printf hello; exit 4": "(exit status 4); it last printed:\n  hello"} {
		_, err := host.Start(t.Context(), host.Command{Name: "block", Args: []string{"sh", "-c", script}})
		testenv.WantError(t, err, "block did not start", want)
	}
	_, err := host.Start(t.Context(), shell(`"$0" mirror 2>&1 | { read -r line; echo "1|2|${line#1|1|}"; }`))
	testenv.WantError(t, err, "block did not start", "version")
	_, err = host.Start(t.Context(), host.Command{Name: "block", Args: []string{"./absent"}})
	testenv.WantError(t, err, "block did not start", "absent")
}

// shell runs a script in which $0 is this binary.
func shell(script string) host.Command {
	return host.Command{Name: "block", Args: []string{"sh", "-c", script, os.Args[0]}}
}

func TestWhatPrecedesTheHandshakeIsOnlyLogged(t *testing.T) {
	var log bytes.Buffer
	c := shell(`echo '1|1|unix|/nowhere|grpc'; printf '%05000d'; exec "$0" mirror`)
	c.Log = &log
	testenv.StartPlugin(t, c).Close()
	if !strings.HasPrefix(log.String(), "block: 1|1|unix|/nowhere|grpc\nblock: 000") || strings.Count(log.String(), "\n") != 2 {
		t.Errorf("the log is %q", &log)
	}
}

// wantGone waits for the end of the processes whose ids follow the colon in a mirror's error.
func wantGone(t *testing.T, message string) {
	var pids [2]int
	if _, err := fmt.Sscanf(message, "block.mirror: %d %d", &pids[0], &pids[1]); err != nil {
		t.Fatal(message)
	}
	testenv.AwaitExit(t, pids[:]...)
}

func TestCloseEndsGrandchildren(t *testing.T) {
	p := testenv.StartPlugin(t, command("mirror"))
	v, _ := p.ValueFn(t.Context())
	_, err := v.Score(t.Context(), []sdk.Prefix{{Problem: "spawn"}})
	p.Close()
	wantGone(t, err.Error())
}

func TestPluginsEndWithAKilledHost(t *testing.T) {
	for _, role := range []string{"host", "host of a slow starter"} {
		cmd := exec.Command(os.Args[0], role)
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		message, _ := bufio.NewReader(stdout).ReadString('\n')
		cmd.Process.Kill()
		cmd.Wait()
		wantGone(t, message)
	}
}
