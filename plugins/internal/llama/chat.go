package llama

import (
	"strconv"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/tokenizer"
)

func readChatTemplate(model yzma.Model) tokenizer.Template {
	return tokenizer.NewTemplate(yzma.ModelChatTemplate(model, ""), func(role string) (string, bool) {
		text, _ := yzma.ModelMetaValStr(model, "tokenizer.ggml."+role+"_token_id")
		id, err := strconv.Atoi(text)
		if err != nil {
			return "", false
		}
		return yzma.VocabGetText(yzma.ModelGetVocab(model), yzma.Token(id)), true
	})
}
