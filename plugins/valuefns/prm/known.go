package prm

import (
	"regexp"
	"slices"
)

// A known format is that of a published model, and of those that were trained like it.
type known struct {
	Format
	name string

	tensors      []string // all those of its head
	architecture string   // in config.json, if that says enough
	modelName    string   // a regular expression, in lower case
	tokenizer    string   // one that fits, if the model may ship none
	servedAs     string   // the architecture that vLLM must be told, if config.json may name another
}

var twoLayers = []string{"score.0.bias", "score.0.weight", "score.2.bias", "score.2.weight"}

// knownFormats lists lm_head last, since other reward models keep theirs too.
var knownFormats = []known{
	{
		name: "qwen", tensors: twoLayers, architecture: "Qwen2ForProcessRewardModel", modelName: `qwen2\.5-math-(prm|7b-prm)`,
		Format: Format{
			Template: chatSlot, System: `Please reason step by step, and put your final answer within \boxed{}.`,
			Separator: "\n\n", Tag: "<extra_0>", Head: "score", Class: 1,
		},
	}, {
		name: "reasonflux", tensors: twoLayers, modelName: `reasonflux-prm`, servedAs: "Qwen2ForProcessRewardModel",
		Format: Format{Template: chatSlot, Separator: "\n\n", Tag: "<extra_0>", Head: "score", Class: 1},
	}, {
		name: "vgs", tensors: []string{"score.0.weight", "score.2.weight"}, architecture: "Qwen2ForClassifier", modelName: `deepseek-vm`,
		tokenizer: "hf://deepseek-ai/DeepSeek-R1-Distill-Qwen-1.5B/tokenizer.json",
		Format: Format{
			Template: `<｜begin▁of▁sentence｜><｜User｜>{problem} Please think step-by-step and put your final answer within \boxed{}.` + "<｜Assistant｜><think>\n",
			Ending:   "<｜end▁of▁sentence｜>", Head: "score", Class: 1,
		},
	}, {
		name: "skywork", tensors: []string{"v_head.summary.bias", "v_head.summary.weight"}, architecture: "Qwen2ForPrmModel", modelName: `skywork-o1-open-prm`,
		Format: Format{Template: "{bos}{problem}\n", Separator: "\n", keepsBlanks: true, Tag: "\n", Head: "v_head.summary"},
	}, {
		name: "trl", tensors: []string{"score.bias", "score.weight"}, architecture: "Qwen2ForTokenClassification", modelName: `reward-math-sheph?erd`,
		Format: Format{Template: "{bos}{problem}", Separator: "\n", Tag: "\n", Head: "score", Class: 1},
	}, {
		name: "math-shepherd", tensors: []string{"lm_head.weight"}, modelName: `math-shepherd-.*prm`,
		tokenizer: "hf://mistralai/Mistral-7B-v0.1/tokenizer.json",
		Format: Format{
			Template: "{problem} ", Separator: "\n", Step: "Step {n}: {step}", Tag: " ки", Joiner: "\n",
			Head: languageHead, Tokens: []string{" +", " -"},
		},
	},
}

// ownFormat is what a block with a template of its own starts from.
var ownFormat = known{Format: Format{Class: noClass}}

func formatNamed(name string) (known, bool) {
	i := slices.IndexFunc(knownFormats, func(k known) bool { return k.name == name })
	if i < 0 {
		return known{}, false
	}
	return knownFormats[i], true
}

func formatNames() (names []string) {
	for _, k := range knownFormats {
		names = append(names, k.name)
	}
	return names
}

func (k known) matches(modelName string) bool {
	return regexp.MustCompile("(?i)" + k.modelName).MatchString(modelName)
}
