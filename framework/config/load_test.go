package config_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ivfx/framework/config"
	"ivfx/sdk"
)

// prelude declares one block of each kind for tests to refer to.
const prelude = `
generator "llamacpp" "g" {}
searcher "bon" "s" {}
valuefn "prm" "v" {}
dataset "d" {
  source  = "d.jsonl"
  problem = record.q
  answer  = record.a
}
`

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// load reads text as the file main.hcl, with vars of the form K=V.
func load(t *testing.T, text string, vars ...string) (*config.Experiment, error) {
	t.Helper()
	values := map[string]string{}
	for _, v := range vars {
		name, value, _ := strings.Cut(v, "=")
		values[name] = value
	}
	return config.Load(filepath.Join(folder(t, map[string]string{"main.hcl": text}), "main.hcl"), values)
}

func mustLoad(t *testing.T, text string, vars ...string) *config.Experiment {
	t.Helper()
	e, err := load(t, text, vars...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*config.Error](err); !ok {
		t.Fatalf("got %v, want a *config.Error with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}

func equal[T any](t *testing.T, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

var ignoreBlocks = cmpopts.IgnoreTypes(config.Block{}, config.PluginBlock{})

func TestLoadResolvesBlocksInAnyOrder(t *testing.T) {
	e, err := config.Load("testdata/paper.hcl", nil)
	if err != nil {
		t.Fatal(err)
	}
	dir, _ := filepath.Abs("testdata")
	r1, dapo, aime, early, table := e.Generators[0], e.Datasets[0], e.Datasets[1], e.Labels[0], e.Tables[0]

	equal(t, r1, &config.Generator{Sampling: sdk.Sampling{Temperature: 0.6, TopP: 0.95}, MaxTokens: 16384, Chat: true}, ignoreBlocks)
	equal(t, []any{r1.Address(), r1.Name, r1.Kind, r1.Type}, []any{"generator.r1", "r1", sdk.KindGenerator, "llamacpp"})
	equal(t, []any{dapo.Source, dapo.Limit, *dapo.Shuffle}, []any{"hf://datasets/org/name/train.jsonl", 1400, int64(0)})
	equal(t, []any{aime.Source, aime.Instruction, aime.Shuffle == nil},
		[]any{filepath.Join(dir, "aime25.jsonl"), `Put your final answer within \boxed{}.`, true})
	equal(t, early, &config.Labels{
		Kind: config.EarlyStop, Completions: 8, Rollouts: 8, Stride: 256, Validation: 200, Test: 200, Closing: "\n</think>\n\n",
	}, ignoreBlocks, cmpopts.IgnoreFields(config.Labels{}, "Generator", "Dataset"))
	equal(t, e.Plugins, []*config.Plugin{{Kind: sdk.KindValueFn, Type: "mine", Command: []string{"python", "my_prm.py"}, Dir: dir}}, ignoreBlocks)
	equal(t, e.ValueFns[1].Weights, filepath.Join(dir, "adapter.safetensors"))

	if early.Generator != r1 || early.Dataset != dapo || e.ValueFns[0].Labels != early {
		t.Error("a reference does not point to its block")
	}
	if table.Columns[0] != (config.Column{Name: "aime25", Dataset: aime}) || table.Columns[1] != (config.Column{Name: "early.test", Labels: early}) {
		t.Errorf("the columns are %v", table.Columns)
	}
}

func TestRowsTakeTheTablesDefaults(t *testing.T) {
	e := mustLoad(t, prelude+`
table "t" {
  columns   = [dataset.d]
  generator = generator.g
  searcher  = searcher.s
  valuefn   = valuefn.v
  budget    = [32, 8]
  row "inherits" {}
  row "clears" {
    valuefn = null
    budget  = null
  }
  row "overrides" {
    select = "best"
    budget = 4
  }
}`)
	var got [][]any
	for _, r := range e.Tables[0].Rows {
		got = append(got, []any{r.Name, r.Generator.Name, r.Searcher.Name, r.ValueFn != nil, string(r.Select), r.Budgets})
	}
	equal(t, got, [][]any{
		{"inherits", "g", "s", true, "weighted", []int{32, 8}},
		{"clears", "g", "s", false, "majority", []int(nil)},
		{"overrides", "g", "s", true, "best", []int{4}},
	})
	equal(t, e.Tables[0].Bootstrap, "problems")

	inherits, overrides := e.Tables[0].Rows[0], e.Tables[0].Rows[2]
	wantError(t, inherits.Errorf("budget", "too %s", "large"), `table.t.row["inherits"]: too large`, "budget    = [32, 8]")
	wantError(t, overrides.Errorf("budget", "too large"), "budget = 4")
	wantError(t, inherits.Errorf("select", "wrong"), `row "inherits"`)
	if !errors.Is(inherits.Errorf("", "reading: %w", fs.ErrNotExist), fs.ErrNotExist) {
		t.Error("Errorf lost the error that it wraps")
	}
}

func TestSweepsKeepTheOrderWritten(t *testing.T) {
	e := mustLoad(t, prelude+`
table "t" {
  for_each  = { wide = 32, narrow = 4 }
  columns   = [dataset["d"]]
  generator = local.policy
  searcher  = searcher.s
  budget    = each.value
  row "first" { valuefn = valuefn.layer["16"] }
  dynamic "row" {
    for_each = valuefn.layer
    labels   = ["${each.key} ${row.key}"]
    content { valuefn = row.value }
  }
  dynamic "row" {
    for_each = [valuefn.v]
    iterator = it
    labels   = [it.value.name]
    content { valuefn = it.value }
  }
}
valuefn "ivf" "layer" {
  for_each = local.layers
  layer    = each.value
}
locals {
  layers = [for i in range(3) : local.first * pow(2, i)]
  first  = 4
  policy = generator.g
}`)
	var got [][]any
	for _, r := range e.Tables[0].Rows {
		got = append(got, []any{r.Name, r.ValueFn.Address(), r.ValueFn.Layer, r.Budgets[0]})
	}
	equal(t, got, [][]any{
		{"first", `valuefn.layer["16"]`, 16, 4},
		{"narrow 4", `valuefn.layer["4"]`, 4, 4},
		{"narrow 8", `valuefn.layer["8"]`, 8, 4},
		{"narrow 16", `valuefn.layer["16"]`, 16, 4},
		{"v", "valuefn.v", 0, 4},
	})
	equal(t, []string{e.Tables[0].Name, e.Tables[1].Name}, []string{`t["narrow"]`, `t["wide"]`})
}

func TestAFolderIsOneExperiment(t *testing.T) {
	t.Setenv("IVFX_TEST_SEED", "7")
	dir := folder(t, map[string]string{
		"a.hcl":      "generator \"x\" \"a\" {\n system = local.system\n seed = env(\"IVFX_TEST_SEED\")\n top_k = env(\"IVFX_TEST_UNSET\", 5)\n}",
		"b.hcl":      `locals { system = file("system.txt") }`,
		"system.txt": "\ufeffBe brief.\r\nBe right.",
		".#a.hcl":    "an editor's lock",
	})
	e, err := config.Load(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	g := e.Generators[0]
	equal(t, []any{g.System, g.Seed, g.Sampling.TopK}, []any{"Be brief.\nBe right.", int64(7), 5})

	_, err = load(t, "# nothing yet\n")
	wantError(t, err, "declares no block")
	_, err = config.Load(t.TempDir(), nil)
	wantError(t, err, "holds no .hcl file")
	_, err = config.Load(filepath.Join(dir, "absent.hcl"), nil)
	wantError(t, err, "absent.hcl", "no such file")
}
