package prm

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/sdk"
)

// A variant is a copy of a tiny model, perhaps with one text replaced in one file.
type variant struct{ format, file, old, new string }

func (c variant) block(t *testing.T, settings string) *ValueFn {
	original := testenv.RewardModel(t, c.format)
	folder := filepath.Join(t.TempDir(), "model")
	testenv.Check(t, os.CopyFS(folder, os.DirFS(original)))
	v := block(t, folder, settings)
	if c.file == "" {
		v.Files.Digest = original
		return v
	}
	text, err := os.ReadFile(filepath.Join(folder, c.file))
	if err != nil || !strings.Contains(string(text), c.old) {
		t.Fatalf("%s lacks %q: %v", c.file, c.old, err)
	}
	testenv.Check(t, os.WriteFile(filepath.Join(folder, c.file), []byte(strings.Replace(string(text), c.old, c.new, 1)), 0o644))
	return v
}

func TestAModelIsKnownByItsFilesOrItsSettings(t *testing.T) {
	for _, c := range []struct {
		variant
		settings, like string
	}{
		{variant{format: "qwen"}, "", "qwen"},
		{variant{format: "vgs"}, "", "vgs"},
		{variant{format: "skywork"}, "", "skywork"},
		{variant{format: "trl"}, "", "trl"},
		{variant{"reasonflux", "config.json", "{", `{"_name_or_path": "Gen-Verse/ReasonFlux-PRM-7B",`}, "", "reasonflux"},
		{variant{format: "trl"}, `"format": "qwen", "template": "{problem}", "separator": "\n", "tag": "\n"`, "trl"},
		{variant{format: "reasonflux"}, `"template": "{chat}", "separator": "\n\n", "tag": "<extra_0>", "head": "score", "class": 1`, "reasonflux"},
		{variant{format: "math-shepherd"}, `"template": "{problem} ", "separator": "\n", "step": "Step {n}: {step}",
			"tag": " ки", "joiner": "\n", "head": "lm_head", "tokens": [" +", " -"]`, "math-shepherd"},
	} {
		v := c.block(t, c.settings)
		if c.format == "vgs" {
			v.Tokenizer = r1Tokenizer(t)
		}
		testenv.Check(t, v.Check())
		p := sdk.Prefix{Problem: problem, Text: []byte("we add\n17\n\nso 240"), Finished: true}
		if got, want := score(t, v, p), score(t, tiny(t, c.like, ""), p); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v scores %v, want %v", c, got, want)
		}
	}
}

func TestALoneTokenizerStandsForTheModelsOwn(t *testing.T) {
	v := variant{format: "math-shepherd"}.block(t, `"format": "math-shepherd"`)
	v.Tokenizer = sdk.File{Path: filepath.Join(t.TempDir(), "other.json"), Digest: "lone"}
	testenv.Check(t, os.Rename(filepath.Join(v.Files.Path, "tokenizer.json"), v.Tokenizer.Path))
	testenv.Check(t, os.Remove(filepath.Join(v.Files.Path, "tokenizer_config.json")))
	if got, want := score(t, v, given("a", "b")), score(t, tiny(t, "math-shepherd", ""), given("a", "b")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatWouldBeAGuessIsRefused(t *testing.T) {
	for _, c := range []struct {
		variant
		settings, want string
	}{
		{variant{format: "math-shepherd"}, "", "describe it with template, separator, tag, head and class"},
		{variant{"skywork", "config.json", "ForPrmModel", "ForCausalLM"}, "", `heads ["v_head.summary.bias" "v_head.summary.weight"]) is not`},
		{variant{format: "trl"}, `"tag": "ки"`, `tag needs "ки" to be one token`},
		{variant{format: "vgs"}, "", `add tokenizer = "hf://deepseek-ai/`},
		{variant{format: "qwen"}, `"format": "vgs"`, "ending needs"},
		{variant{format: "qwen"}, `"format": "skywork"`, `the model's heads are ["lm_head.weight" "score.0.bias"`},
		{variant{format: "math-shepherd"}, `"format": "math-shepherd", "template": "{chat}"`, "has no chat template"},
		{variant{format: "qwen"}, `"template": "{chat}", "head": "score"`, "which of the head's 2 classes"},
		{variant{format: "skywork"}, `"class": 1`, "which of the head's 1 classes"},
		{variant{format: "qwen"}, `"context": 5000`, "at most the model's own, 4096"},
		{variant{format: "qwen"}, `"head": "score.2", "tokens": ["a", "b"]`, "tokens applies only"},

		{variant{format: "qwen"}, `"format": "Qwen"`, "format must be one of"},
		{variant{format: "qwen"}, `"aggregate": "max"`, "aggregate must be one of"},
		{variant{format: "qwen"}, `"context": 4`, "context must be at least"},
		{variant{format: "qwen"}, `"template": "Q:"`, "template must hold"},
		{variant{format: "qwen"}, `"template": "{problem} {step}"`, "template cannot hold"},
		{variant{format: "qwen"}, `"template": "{problem}"`, "head must be given"},
		{variant{format: "qwen"}, `"template": "{problem}", "head": "lm_head"`, "tokens must be given"},
		{variant{format: "qwen"}, `"tokens": ["a", "a"]`, "different tokens"},
		{variant{format: "qwen"}, `"step": "Step {n}"`, "step must hold"},
		{variant{format: "qwen"}, `"class": -2`, "class must be"},
		{variant{format: "trl"}, `"system": "Judge."`, "system applies only"},
	} {
		v := c.block(t, c.settings)
		err := v.Check()
		if err == nil {
			_, err = v.Score(t.Context(), []sdk.Prefix{given("a")})
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got error %v", c, err)
		}
	}
}
