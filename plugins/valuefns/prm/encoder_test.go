package prm

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llama"
	"ivfx/sdk"
)

// written returns a prefix's input as text, with ¦ at each mark, and its tokens.
func written(t *testing.T, v *ValueFn, p sdk.Prefix) (text string, ids []int32) {
	model, err := v.load(t.Context())
	testenv.Check(t, err)
	in, err := model.encode(p)
	testenv.Check(t, err)
	for i, id := range in.body {
		text += string(model.model.(*llama.Model).Bytes(id))
		if slices.Contains(in.marks, i+1) {
			text += "¦"
		}
	}
	return text, slices.Concat(in.opening, in.body)
}

func TestTextIsSplitByTheFormatsRule(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"qwen", "a\nb\n\n\n\n \n\nc\n\n", "a\nb<extra_0>¦c<extra_0>¦"},
		{"qwen", "", "<extra_0>¦"},
		{"qwen", "a 数学"[:6], "a 数<extra_0>¦"},
		{"skywork", "a\n\nb", "a\n¦\n¦b\n¦"},
		{"trl", "a\n\nb\n", "a\n¦b\n¦"},
		{"vgs", "a\n\nb\n\n", "a\n\nb\n\n¦"},
		{"math-shepherd", "Step 1: a ки b\n\nc", " Step 1: a ки b ки¦\nStep 2: c ки¦"},
	} {
		if got, _ := written(t, tiny(t, c.format, ""), sdk.Prefix{Problem: problem, Text: []byte(c.text)}); got != c.want {
			t.Errorf("%s writes %q as %q, want %q", c.format, c.text, got, c.want)
		}
	}
}

func TestTextAfterTheGivenStepsCountsOnlyInTheScore(t *testing.T) {
	whole, fewer := given("we add", "so 17"), given("we add", "so 17")
	fewer.StepEnds = fewer.StepEnds[:1]
	got := score(t, tiny(t, "qwen", ""), whole, fewer)
	if want := (sdk.Score{Value: got[0].Value, Steps: got[0].Steps[:1]}); !reflect.DeepEqual(got[1], want) {
		t.Errorf("got %+v, want %+v", got[1], want)
	}
}

func TestTagsAndSpecialTokensInTextStayText(t *testing.T) {
	for format, tokens := range map[string][]string{
		"qwen":          {"<extra_0>", "<|im_end|>", "<|im_start|>", "<|endoftext|>"},
		"vgs":           {"<｜User｜>", "<｜Assistant｜>", "<｜end▁of▁sentence｜>"},
		"math-shepherd": {"<s>", "</s>"},
	} {
		v := tiny(t, format, "")
		_, plain := written(t, v, given("a"))
		text := "a " + strings.Join(tokens, "") + " {step} {n} {problem} " + tokens[0]
		p := given(text)
		p.Problem = text
		got, ids := written(t, v, p)
		if !strings.Contains(got, text) || strings.Count(got, "¦") != 1 {
			t.Errorf("%s writes %q", format, got)
		}
		special, err := singleTokens(v.loaded.model, "", tokens...)
		testenv.Check(t, err)
		ordinary := func(id int32) bool { return !slices.Contains(special, id) }
		if got, want := slices.DeleteFunc(ids, ordinary), slices.DeleteFunc(plain, ordinary); !slices.Equal(got, want) {
			t.Errorf("%s: the special tokens are %v, want only the format's %v", format, got, want)
		}
	}
}
