package gguf

import "encoding/json"

// A chatTemplate is a string, or the one named "default" in a list.
type chatTemplate string

func (t *chatTemplate) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var named []struct{ Name, Template string }
	err := json.Unmarshal(data, &named)
	for _, n := range named {
		if n.Name == "default" {
			*t = chatTemplate(n.Template)
		}
	}
	return err
}

// readTemplate returns the chat template, if there is one. A file of its own comes first.
func readTemplate(folder string) (string, error) {
	var config struct {
		Template chatTemplate `json:"chat_template"`
	}
	text, err := readText(folder, "chat_template.jinja")
	if err == nil {
		config.Template = chatTemplate(text)
	} else if optional(err) == nil {
		err = optional(readJSON(folder, "tokenizer_config.json", &config))
	}
	return string(config.Template), err
}
