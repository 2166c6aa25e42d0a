package config_test

import (
	"path/filepath"
	"testing"

	"ivfx/framework/config"
	"ivfx/sdk"
)

var schema = sdk.Schema{Settings: []sdk.Setting{
	{Name: "model", Type: sdk.TypeModel, Required: true},
	{Name: "head", Type: sdk.TypeFile},
	{Name: "name", Type: sdk.TypeString},
	{Name: "threads", Type: sdk.TypeInt},
	{Name: "rate", Type: sdk.TypeNumber},
	{Name: "fast", Type: sdk.TypeBool},
	{Name: "tags", Type: sdk.TypeStringList},
	{Name: "ids", Type: sdk.TypeIntList},
	{Name: "rates", Type: sdk.TypeNumberList},
	{Name: "headers", Type: sdk.TypeStringMap},
}}

func TestSettings(t *testing.T) {
	e := mustLoad(t, `plugin "generator" "x" { command = ["x"] }`+"\n"+generator(
		"temperature = 0.5", `model = "hf://a/b"`, `head = "heads/one"`, "name = null", "threads = 2", "rate = 1",
		"fast = false", "tags = []", "ids = [1, 2]", "rates = [0.5]", `headers = { a = "b" }`))
	got, err := e.Generators[0].Settings(schema)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, got, map[string]any{
		"model": "hf://a/b", "head": filepath.Join(e.Plugins[0].Dir, "heads/one"), "threads": 2, "rate": 1.0,
		"fast": false, "tags": []string{}, "ids": []int{1, 2}, "rates": []float64{0.5}, "headers": map[string]string{"a": "b"},
	})
}

func TestBadSettings(t *testing.T) {
	for line, want := range map[string]string{
		"model = null":          "model is required",
		`model = ""`:            "must not be empty",
		"thread = 2":            `did you mean "threads"?`,
		"temprature = 1":        `did you mean "temperature"?`,
		"threads = 2.5":         "threads must be a whole number",
		"rate = 1e400":          "rate must be a number",
		"ids = [1, 0.5]":        "list of whole numbers",
		"name = [1]":            "name must be a string",
		"headers = generator.g": "map of strings",
	} {
		_, err := mustLoad(t, generator(line)+prelude).Generators[0].Settings(schema)
		wantError(t, err, line, want)
	}
}

func TestBadSchemas(t *testing.T) {
	v := mustLoad(t, prelude).ValueFns[0]
	_, err := v.Settings(sdk.Schema{Settings: []sdk.Setting{{Name: "layer", Type: sdk.TypeInt}}})
	wantError(t, err, "rename it in the plugin")
	_, err = v.Settings(sdk.Schema{Settings: []sdk.Setting{{Name: "x", Type: "tensor"}}})
	wantError(t, err, `unknown type "tensor"`)
}

func TestCommonSettingsStateTheirDefaults(t *testing.T) {
	got := map[string]string{}
	for _, kind := range []sdk.Kind{sdk.KindGenerator, sdk.KindValueFn, sdk.KindSearcher} {
		for _, setting := range config.CommonSettings(kind) {
			got[setting.Name] = string(setting.Default)
			if setting.Doc == "" || setting.Type == "" {
				t.Errorf("%s lacks a doc or a type", setting.Name)
			}
		}
	}
	equal(t, got, map[string]string{
		"temperature": "1", "top_k": "0", "top_p": "1", "min_p": "0", "max_tokens": "1024", "seed": "0", "system": `""`, "stop": "[]", "chat": "true",
		"labels": "", "weights": "", "layer": "", "stride": "", "allow_other_model": "false", "device": "", "env": "{}", "states": "",
	})
}
