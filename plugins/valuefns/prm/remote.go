package prm

import (
	"cmp"
	"fmt"

	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/plugins/internal/vllm"
	"ivfx/sdk"
)

// servedHead is the only head besides lm_head that vLLM loads.
const servedHead = "score"

// Remote says where the model runs, if not in this process.
type Remote struct {
	URL        string `json:"url" ivfx:"remote" doc:"A vLLM server that runs the model, in place of llama.cpp. Its API key comes from VLLM_API_KEY."`
	ServedName string `json:"served_name" ivfx:"operational" doc:"The model's name on that server, where its path there does not show that it is this one."`
}

func (v *ValueFn) checkRemote() error {
	if err := vllm.CheckURL(v.URL); err != nil {
		return sdk.Invalid("url", "%v", err)
	}
	base, stated := v.statedFormat()
	switch head := v.over(base.Format).Head; {
	case v.Precision != "" && llama.CheckPrecision(v.Precision) == nil:
		return sdk.Invalid("precision", `cannot be %q with url; leave it out, or say what the server runs, such as "fp8"`, v.Precision)
	case !stated:
		return sdk.Invalid("format", "must be given with url, as one of %q, since the model's weights are not read", formatNames())
	case base.name == "vgs":
		return sdk.Invalid("url", "cannot be used with the format vgs, since vLLM has no model with its head of three classes; leave it out to run on llama.cpp")
	case head != servedHead && head != languageHead:
		return sdk.Invalid("url", "cannot be used with the head %q, which vLLM does not load; leave it out to run on llama.cpp, "+
			"or serve a copy in which the head is named %q, and set head to that", head, servedHead)
	}
	return nil
}

// connect reads no weights, and leaves the server's faults to the first request.
func (v *ValueFn) connect() (*rewardModel, error) {
	base, _ := v.statedFormat()
	if err := cmp.Or(v.checkFolder(), v.checkTokenizer(base)); err != nil {
		return nil, err
	}
	tokens, err := tokenizer.Open(gguf.Source{Folder: v.Files.Path, Tokenizer: v.Tokenizer.Path, Backbone: true})
	if err != nil {
		return nil, err
	}
	r, err := v.newRewardModel(v.over(base.Format), tokens, tokens.ConvertedContext()) // so that both read the same windows
	if err != nil {
		return nil, err
	}
	pool, err := vllm.Connect([]string{v.URL}, vllm.Options{Model: v.Files.Path, Name: v.ServedName, Precision: v.Precision})
	if err != nil {
		return nil, err
	}
	r.reader, r.paysByStep = &server{pool, r.encoder, serveCommand(v.Files.Path, base, r.Head)}, r.Head == languageHead
	return r, nil
}

// serveCommand returns the shell's command for a server of the model in a folder.
func serveCommand(folder string, base known, head string) string {
	arguments := vllm.Arguments(folder)
	if head != languageHead {
		arguments = append(arguments, "--runner", "pooling", "--pooler-config", `{"task":"token_classify","tok_pooling_type":"ALL"}`)
	}
	if base.servedAs != "" {
		arguments = append(arguments, "--hf-overrides", fmt.Sprintf(`{"architectures":[%q]}`, base.servedAs))
	}
	return vllm.ServeLine(arguments...)
}
