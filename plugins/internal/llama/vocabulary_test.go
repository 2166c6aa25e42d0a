package llama

import (
	"slices"
	"strings"
	"sync"
	"testing"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/internal/testenv"
	"ivfx/sdk"
)

func decode(m *Model, ids []int32) string {
	var text strings.Builder
	for _, id := range ids {
		text.Write(m.Bytes(id))
	}
	return text.String()
}

func TestSmolLM2ReadsAChatWithoutPython(t *testing.T) {
	m := open(t, testenv.SmolLM2(t), "q8_0")
	ids := encode(t, m, sdk.Chat, "What is the capital of France?")
	ids = append(ids, encode(t, m, sdk.Continuation, "The capital of France is")...)
	logits := lastLogits(t, m, ids)
	if next := m.Bytes(int32(slices.Index(logits, slices.Max(logits)))); string(next) != " Paris" {
		t.Errorf("%q goes on with %q", decode(m, ids), next)
	}
}

func TestBytesSpellAContinuation(t *testing.T) {
	const text = "So 12\x00  café 数学🙂\n\n<think>\n</think> done"
	for name, folder := range testenv.TinyModels(t) {
		for _, path := range []string{folder, foreignGGUF(t, name)} {
			m := open(t, path, "")
			if got := decode(m, encode(t, m, sdk.Continuation, text)); got != text {
				t.Errorf("%s: got %q", path, got)
			}
		}
	}
}

func TestOnlyEndTokensEndAndTheyAreEmpty(t *testing.T) {
	tiny := testenv.TinyModels(t)
	for path, want := range map[string][]string{
		tiny["llama"]:           {"<|eot_id|>"},
		foreignGGUF(t, "llama"): {"<|eot_id|>", "<|end_of_text|>"},
		tiny["mistral"]:         {"</s>"},
		tiny["qwen2"]:           {"<｜end▁of▁sentence｜>"},
		tiny["qwen3"]:           {"<|im_end|>", "<|endoftext|>"},
		variant(t, "qwen3", "generation_config.json", `{"eos_token_id": 602}`): {"<|im_end|>", "<|im_start|>"},
	} {
		m := open(t, path, "")
		var got []string
		for id := range int32(m.VocabSize()) {
			if m.Ends(id) {
				got = append(got, yzma.VocabGetText(m.vocab, yzma.Token(id))+string(m.Bytes(id)))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s ends at %q, want %q", path, got, want)
		}
	}
}

// llama.cpp's own tokeniser is the authority on a file that was converted elsewhere.
func TestForeignGGUFIsTokenisedAsLlamaCppDoes(t *testing.T) {
	for _, name := range []string{"llama", "mistral"} {
		path := foreignGGUF(t, name)
		m := open(t, path, "")
		reference, err := yzma.ModelLoadFromFile(path, yzma.ModelDefaultParams())
		testenv.Check(t, err)
		defer yzma.ModelFree(reference)
		for _, prompt := range prompts() {
			got, want := encode(t, m, sdk.Plain, prompt.Text), yzma.Tokenize(yzma.ModelGetVocab(reference), prompt.Text, true, true)
			if !slices.EqualFunc(got, want, func(a int32, b yzma.Token) bool { return a == int32(b) }) {
				t.Fatalf("%s, %q:\n got %v\nwant %v", name, prompt.Text, got, want)
			}
		}
	}
}

func TestChatHasOneBOS(t *testing.T) {
	for _, path := range []string{testenv.TinyModels(t)["qwen2"], foreignGGUF(t, "qwen2")} {
		m := open(t, path, "")
		const want = "<｜begin▁of▁sentence｜><｜User｜>hello<｜Assistant｜><think>\n"
		if got := decode(m, encode(t, m, sdk.Chat, "hello")); got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestBadTemplateStopsOnlyChat(t *testing.T) {
	for template, phrase := range map[string]string{
		"":                                      "no chat template; set chat = false",
		"{% for %}":                             "cannot be read",
		"{{ raise_exception('no such role') }}": "no such role",
	} {
		m := open(t, withTemplate(t, template), "")
		_, err := m.Encode(sdk.Prompt{Text: "hello"})
		testenv.WantError(t, err, phrase)
		encode(t, m, sdk.Plain, "hello")
	}
}

func TestInvalidUTF8IsRefused(t *testing.T) {
	_, err := open(t, testenv.SmolLM2(t), "q8_0").Encode(sdk.Prompt{Form: sdk.Plain, Text: "caf\xe9"})
	testenv.WantError(t, err, "not valid UTF-8")
}

func TestConcurrentEncodingGivesTheSameIDs(t *testing.T) {
	m, all := open(t, testenv.SmolLM2(t), "q8_0"), prompts()[:400]
	got := make([][]int32, len(all))
	var encoders sync.WaitGroup
	for i, prompt := range all {
		encoders.Go(func() { got[i], _ = m.Encode(prompt) })
	}
	encoders.Wait()
	for i, prompt := range all {
		if want, err := m.Encode(prompt); err != nil || !slices.Equal(got[i], want) {
			t.Fatalf("%#v: got %v, then %v, %v", prompt, got[i], want, err)
		}
	}
}
