package config_test

import (
	"fmt"
	"strings"
	"testing"
)

func block(header string, lines ...string) string {
	return header + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func generator(lines ...string) string { return block(`generator "x" "x"`, lines...) }

func dataset(lines ...string) string {
	return block(`dataset "x"`, append(lines, `source = "x.jsonl"`, "problem = record.q", "answer = record.a")...)
}

func labels(lines ...string) string {
	return block(`labels "x"`, append(lines, "generator = generator.g", "dataset = dataset.d")...)
}

func table(lines ...string) string {
	return block(`table "x"`, append(lines, "columns = [dataset.d]", "generator = generator.g", "searcher = searcher.s", `row "r" {}`)...)
}

var steps = dataset("steps = record.s", "first_error = record.label")

func quote(cells string) string { return block(`quote "q"`, `source = "s"`, cells) }

// recorded is a table of a dataset with completions, but no scores.
func recorded(lines ...string) string {
	return dataset("completions = record.c") + block(`table "x"`, append(lines, "columns = [dataset.x]")...)
}

func columns(list string) string { return strings.Replace(table(), "[dataset.d]", list, 1) }

// Each mistake gives one error, which shows the line marked with #!.
func TestMistakes(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{`generater "x" "x" {} #!`, `did you mean "generator"?`},
		{`generator "x" {} #!`, `generator "TYPE" "NAME"`},
		{`generator "other" "g" {} #!`, "generator.g is already declared"},
		{`generator "x" "my model" {} #!`, "must start with a letter"},
		{`seed = 1 #!`, "outside any block"},
		{table(`baseline = "R" #!`), `did you mean "r"?`},
		{table(`baseline = "q" #!`, quote("cells = { d = 1 }")), "has no samples to pair"},
		{"slurm {}\nslurm {} #!", "a slurm block already"},
		{`slurm "gpu" {} #!`, "the form slurm { … }"},
		{block("slurm", "shards = 0 #!"), "from 1 to 1000"},
		{block("slurm", `options = ["--time=1"] #!`), "must be a map"},
		{block("slurm", `options = { array = "1-4" } #!`), "cannot set array"},
		{block("slurm", `options = { depend = "afterok:1" } #!`), "cannot set dependency"},
		{block("slurm", `options = { "--time" = 1 } #!`), "without its first dashes"},
		{block("slurm", `options = { t = 1 } #!`), "a long option"},
		{block("slurm", `options = { time = [1] } #!`), "give time a string"},
		{block("slurm", `options = { comment = "a\nb" } #!`), "one line"},
		{block("slurm", `stage "serach" {} #!`), `did you mean "search"?`},
		{block("slurm", `stages "search" {} #!`), `did you mean "stage"?`},
		{block("slurm", `stage "train" {}`, `stage "train" {} #!`), "has a block already"},
		{block("slurm", `stage "train" { options = { signal = "USR1" } } #!`), "cannot set signal"},
		{table(`metric = "f1"`, "threshold = 50 #!"), "from 0 to 1"},
		{table("threshold = 0.5 #!"), `threshold is for metric = "f1"`},
		{table(`metric = "auc"`, `bootstrap = "samples" #!`), "resamples problems"},
		{recorded(`metric = "auc"`, `row "r" {} #!`), "set scores in dataset.x"},
		{recorded(`metric = "brier"`, `row "r" { generator = generator.g } #!`), "give the row a valuefn"},
		{dataset("steps = record.s #!"), "set first_error"},
		{steps + columns("[dataset.x] #!"), `only metric = "f1" measures`},
		{steps + block(`table "x"`, `metric = "f1"`, "columns = [dataset.x]", `row "r" {} #!`), "give the row a valuefn"},
		{block(`table "x"`, `metric = "f1"`, "columns = [dataset.d] #!"), "set steps and first_error in dataset.d"},
		{table("highlights = 4 #!"), "from 0 to 3"},
		{table(`samples = "recoded" #!`), `did you mean "recorded"?`},
		{table(`samples = "recorded" #!`), "dataset.d has no recorded samples"},
		{table(quote("cells = { e = 1 } #!")), `"e", which is not a column`},
		{table(quote("cells = { d = [1, 2, 3] } #!")), "[percentage, its ±]"},
		{table(quote("cells = { d = 419 } #!")), "from 0 to 100"},
		{table(quote("cells = [41.9] #!")), `as in { "d" = [41.9, 1.4] }`},
		{table(`quote "q" { cells = { d = 1 } } #!`), "source is required"},
		{recorded(`row "r" {} #!`), `unless samples = "recorded"`},
		{recorded(`samples = "recorded"`, `row "r" { select = "best" } #!`), "set scores in dataset.x"},
		{recorded(`samples = "recorded"`, `row "r" { generator = generator.g } #!`), "need no generator"},
		{generator("sampling {} #!"), "no block belongs here"},
		{generator("top_p = -1 #!"), "above 0 and at most 1, not -1"},
		{generator("top_p = 0 #!"), "above 0"},
		{generator("temperature = -0.1 #!"), "from 0 to 100"},
		{generator(`temperature = "inf" #!`), "must be a number"},
		{generator("min_p = 2 #!"), "from 0 to 1"},
		{generator("max_tokens = 1.5 #!"), "whole number"},
		{generator("max_tokens = 0 #!"), "from 1 to"},
		{generator("seed = 1e19 #!"), "whole number"},
		{generator(`stop = "x" #!`), "list of strings"},
		{generator(`stop = [""] #!`), "empty string"},
		{generator(`stop = [null] #!`), "list of strings"},
		{generator(`system = "x" #!`, "chat = false"), "chat = false"},
		{generator(`system = "${1 / 0}" #!`), "division by zero"},
		{generator("seed = 1 % 0 #!"), "division by zero"},
		{generator("threads = log(0, 2) #!"), "infinite"},
		{generator(`system = "${1e999999999}" #!`), "too many digits"},
		{generator(`system = contains([1], null) #!`), "given null"},
		{generator("seed =\u00a01 #!"), "invisible character U+00A0"},
		{generator("system = <<E ", `\times`, "E"), "even spaces"},
		{generator(`system = env("IVFX_TEST_UNSET") #!`), "is not set"},
		{generator(`system = file("absent.txt") #!`), "no such file"},
		{generator("seed = each.value #!"), "for_each"},
		{generator("seed = record.id #!"), "record exists only"},
		{generator("seed = locals.x #!"), `did you mean "local"?`},
		{generator("for_each = 3 #!"), "must be a list"},
		{generator("for_each = valuefn.v #!"), "must be a list"},
		{generator("for_each = [1, 1] #!"), `key "1" twice`},
		{generator("for_each = range(9)", "top_p = each.value + 2 #!"), `generator.x["0"]: top_p`},
		{block("locals", "a = local.b #!", "b = local.c", "c = local.a") + generator("seed = local.b"), "local.a → local.b → local.c → local.a"},
		{`variable "n" {} #!`, "--var n=VALUE"},
		{block(`variable "n"`, "type = number", `default = "many" #!`), "must be of type number"},
		{`plugin "scorer" "x" { command = ["x"] } #!`, "not a kind of plugin"},
		{`plugin "valuefn" "x" { command = [] } #!`, "must start with a program"},
		{`plugin "valuefn" "x" {} #!`, "command is required"},
		{dataset("limt = 3 #!"), `did you mean "limit"?`},
		{dataset("shuffle_choices = true #!"), "set choices"},
		{dataset("scores = record.s #!"), "set completions"},
		{dataset("truncated = record.t #!"), "set completions"},
		{dataset("opened_thinking = true #!"), "set completions"},
		{dataset(`completions = "text" #!`), "same for every record"},
		{dataset("choices = record.c", "completions = record.r", "shuffle_choices = true #!"), "order that their model saw"},
		{strings.Replace(dataset("choices = record.c"), "record.a", "0 #!", 1), "set shuffle_choices = true"},
		{strings.Replace(dataset(), "record.a", "null #!", 1), "answer is required"},
		{strings.Replace(dataset(), `"x.jsonl"`, `"train-*.parquet" #!`, 1), "must name one file"},
		{strings.Replace(dataset(), `"x.jsonl"`, `["a.jsonl", "b.jsonl"] #!`, 1), "must name one file"},
		{dataset("limit = 0 #!"), "from 1 to"},
		{dataset("shuffle = true #!"), "whole number"},
		{dataset(`extract = "(" #!`), "regular expression"},
		{dataset("where = record.n > var.least #!"), "var.least is not declared"},
		{dataset("where = lenght(record.q) > 3 #!"), `Did you mean "length"?`},
		{dataset("where = recrod.n > 3 #!"), `did you mean "record"?`},
		{strings.Replace(dataset(), "record.a", `"answer" #!`, 1), "same for every record"},
		{strings.Replace(dataset(), `"x.jsonl"`, `"https://example.com/x.jsonl" #!`, 1), "hf://"},
		{block(`dataset "x"`, `source = "x"`, "problem = record.q"), "answer is required"},
		{labels("validation = 0 #!"), "from 1 to"},
		{labels(`kind = "early-stop" #!`, `closing = "."`), `did you mean "early_stop"?`},
		{labels(`closing = "So" #!`), "no closing phrase"},
		{labels() + block(`valuefn "ivf" "x"`, "labels = labels.x", `weights = "w" #!`), "not both"},
		{`valuefn "ivf" "x" { labels = dataset.d } #!`, "must be labels.NAME, not dataset.d"},
		{`valuefn "ivf" "x" { layer = 0 } #!`, "from 1 to"},
		{table("valuefn = valuefn.vv #!"), `did you mean "v"?`},
		{table(`valuefn = "valuefn.v" #!`), "without quotes"},
		{table("valuefn = valuefn.x #!") + `valuefn "x" "x" { for_each = [4] }`, `valuefn.x["4"]`},
		{table(`select = "best" #!`), "needs scores"},
		{table(`bootstrap = "sample" #!`), `did you mean "samples"?`},
		{table("budget = [8, 0] #!"), "from 1 to"},
		{table("budget = [8, 8] #!"), "8 twice"},
		{table(`row "r" {}`), "another row has the name"},
		{table(`rows "a" {} #!`), `did you mean "row"?`},
		{table(`dynamic "row" { for_each = [1] } #!`), "needs for_each, labels"},
		{table(block(`dynamic "row"`, "for_each = [1]", "labels = row.key #!", "content {}")), "must be a list"},
		{strings.Replace(table(), "searcher = searcher.s", "", 1), "searcher is required"},
		{strings.Replace(table(), `row "r" {}`, "", 1), "has no row"},
		{columns("[] #!"), "one or more columns"},
		{columns("dataset.d #!"), "must be a list"},
		{columns("[dataset.d, dataset.d] #!"), "d twice"},
		{columns("[labels.x] #!") + labels(), "labels.NAME.test"},
		{columns("[labels.x.test] #!") + labels(), "holds no problem"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := load(t, prelude+test.text)
			wantError(t, err, test.want, "main.hcl line")
			if strings.Contains(test.text, "#!") {
				wantError(t, err, "#!")
			}
			if n := strings.Count(err.Error(), "Error:"); n != 1 {
				t.Errorf("got %d errors, want 1:\n%v", n, err)
			}
		})
	}
}

func TestAllMistakesAreShownUpToALimit(t *testing.T) {
	_, err := load(t, prelude+generator("top_p = 2", "top_k = -1")+dataset("offset = -1"))
	wantError(t, err, "top_p = 2", "top_k = -1", "offset = -1")

	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, "generator \"x\" \"g%d\" { top_p = 2 }\n", i)
	}
	_, err = load(t, many.String())
	wantError(t, err, "More errors are not shown")
	equal(t, strings.Count(err.Error(), "Error:"), 20)
}

func TestErrorsDoNotShowTheEnvironment(t *testing.T) {
	t.Setenv("IVFX_TEST_KEY", "s3cret")
	for _, use := range []string{"local.key + 1", "local.key"} {
		_, err := load(t, `locals { key = env("IVFX_TEST_KEY") }`+"\n"+generator("seed = "+use))
		if err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want an error without the key", err)
		}
	}
}
