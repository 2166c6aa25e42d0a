package tests

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ivfx/framework/answer"
	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/hub"
	"ivfx/framework/label"
	"ivfx/framework/tree"
	"ivfx/framework/value"
	"ivfx/internal/fake"
	"ivfx/internal/testenv"
	"ivfx/plugins/generators/llamacpp"
	"ivfx/plugins/generators/vllm"
	"ivfx/sdk"
)

// r1Shaped returns a tiny model with R1-Distill's special tokens and its real template.
func r1Shaped(t *testing.T) sdk.ModelFiles {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testenv.TinyModels(t)["qwen2"])); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "chat_template.jinja"), testenv.R1Template(t), 0o666); err != nil {
		t.Fatal(err)
	}
	model, err := hub.New(nil, nil).Model(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return sdk.ModelFiles{Path: model.Path, Digest: model.Digest}
}

func TestR1sTemplateOpensItsThinkingAfterOneBOS(t *testing.T) {
	files, local := r1Shaped(t), llamacpp.Plugin().Impl.(*llamacpp.Generator)
	local.Files = files
	for _, g := range []sdk.Generator{local, &vllm.Generator{Files: files}} {
		got, err := g.Encode(t.Context(), sdk.Prompt{Form: sdk.Chat, System: "Be brief.", Text: "What is 1 + 1?"})
		want, _ := g.Encode(t.Context(), sdk.Prompt{Form: sdk.Continuation, Text: "<｜begin▁of▁sentence｜>Be brief.<｜User｜>What is 1 + 1?<｜Assistant｜><think>\n"})
		if model, _ := g.Model(t.Context()); err != nil || !slices.Equal(got, want) || !model.Thinks || !model.OpensThinking {
			t.Errorf("%T: got %v, %v and %+v, want %v", g, got, err, model, want)
		}
	}
}

type trace struct {
	Completion, Instruction string
	Answer                  json.Number
	Correct                 bool `json:"is_correct"`

	pieces []string
}

// A replayer writes recorded traces, in pieces that part their tags. After a closing it writes the trace's reply.
type replayer struct {
	sdk.Generator
	closing []int32
	traces  map[string]*trace // by their prompts
}

const firstPiece = 1 << 20

func (p *replayer) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	pieces, next := p.traces[fmt.Sprint(r.Prompt)].pieces, 0
	if n := len(r.Prefix); n > 0 {
		next = int(r.Prefix[n-1]) - firstPiece + 1
	}
	if next < 0 {
		if !slices.Equal(r.Prefix[len(r.Prefix)-len(p.closing):], p.closing) {
			return fmt.Errorf("a prefix ends in %v, which is not the closing", r.Prefix[len(r.Prefix)-len(p.closing):])
		}
		next = len(pieces) - 1
	}
	var tokens []sdk.Token
	for ; len(tokens) < r.MaxTokens && next <= len(pieces); next++ {
		tokens = append(tokens, sdk.Token{ID: int32(firstPiece + next), End: next == len(pieces)})
		if next < len(pieces) {
			tokens[len(tokens)-1].Bytes = []byte(pieces[next])
		}
	}
	return emit(tokens)
}

func TestRecordedR1TracesAreCutInsideTheirThinkingAndGradedAfterIt(t *testing.T) {
	lines, err := os.ReadFile(testenv.SharedData(t, "graded/r1_distill_qwen-7b_aime25.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	block := config.Labels{Kind: config.EarlyStop, Completions: 1, Rollouts: 1, Stride: 256, Closing: "\n</think>\n\n"}
	g := &replayer{Generator: &vllm.Generator{Files: r1Shaped(t)}, traces: map[string]*trace{}}
	g.closing, _ = g.Encode(t.Context(), sdk.Prompt{Form: sdk.Continuation, Text: block.Closing})
	policy := fake.OpenForest(t, t.TempDir()).Bind(g, config.Generator{MaxTokens: 1 << 16, Chat: true})
	policy.Model.Context = 0

	var traces []*trace
	var trees []*tree.Tree
	for line := range bytes.Lines(lines) {
		r := new(trace)
		if err := json.Unmarshal(line, r); err != nil {
			t.Fatal(err)
		}
		// The template has written the opening tag.
		thought, reply, closed := strings.Cut(strings.TrimPrefix(r.Completion, "<think>\n"), "</think>")
		if closed {
			thought += "</think>"
		}
		r.pieces = append(regexp.MustCompile(`(?s).{1,3}`).FindAllString(thought, -1), reply)
		prompt, _ := g.Encode(t.Context(), sdk.Prompt{Form: sdk.Chat, Text: r.Instruction})
		planted, err := policy.Tree(t.Context(), dataset.Problem{Text: r.Instruction, Prompt: r.Instruction, Gold: r.Answer.String()}, answer.Extractor{})
		if err != nil {
			t.Fatal(err)
		}
		g.traces[fmt.Sprint(prompt)], traces, trees = r, append(traces, r), append(trees, planted)
	}

	fn := value.Fn{Config: &config.ValueFn{Labels: &block}, Plugin: &fake.Judge{}}
	scorer, _ := fn.On(policy)
	set, err := label.NewSet(t.Context(), &block, trees, nil, true)
	if err != nil {
		t.Fatal(err)
	}
	seen, right := 0, 0.0
	for example, err := range set.Examples(t.Context(), scorer) {
		if err != nil {
			t.Fatal(err)
		}
		r, cut, outcome := traces[seen], example.Labels[0], example.Labels[len(example.Labels)-1]
		if cut.Position%block.Stride != 0 || strings.Contains(strings.Join(r.pieces[:cut.Position], ""), "</think>") {
			t.Errorf("trace %d is cut at %d of its %d pieces of thinking", seen, cut.Position, len(r.pieces)-1)
		}
		if (outcome.Value == 1) != r.Correct || cut.Value != outcome.Value {
			t.Errorf("trace %d has the labels %v, and its makers graded it %v", seen, example.Labels, r.Correct)
		}
		seen, right = seen+1, right+outcome.Value
	}
	if seen != 30 || right != 12 {
		t.Errorf("%v of %d are right, want 12 of 30", right, seen)
	}
}
