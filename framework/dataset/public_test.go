package dataset_test

import (
	"testing"

	"ivfx/framework/dataset"
	"ivfx/internal/testenv"
)

func TestPublicDatasets(t *testing.T) {
	for _, test := range []struct {
		file, problem, answer string
		distinct              int
		firstGold             string
	}{
		{"aime24", "record.problem", "record.answer", 30, "204"},
		{"aime25", "record.prompt", "record.answer", 30, "70"},
		{"aqua_test", `"${record.question}\n${join("\n", record.options)}"`, "record.correct", 254, "A"},
		{"gsm8k_test", "record.question", `split("####", record.answer)[1]`, 1319, "18"},
		{"math500", "record.problem", "record.answer", 500, `\left( 3, \frac{\pi}{2} \right)`},
		{"mawps_addsub", "record.input", "record.target", 395, "43"},
		{"mawps_singleop", "record.input", "record.target", 531, "14"},
		{"svamp", `"${record.Body} ${record.Question}"`, "record.Answer", 1000, "145"},
	} {
		t.Run(test.file, func(t *testing.T) {
			d := declare(t, testenv.SharedData(t, "problems/"+test.file+".jsonl"), "problem = "+test.problem, "answer = "+test.answer)
			problems, err := dataset.Load(d, d.Source)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, len(problems), test.distinct)
			equal(t, problems[0].Gold, test.firstGold)
		})
	}
}

func TestMMLUQuestionsWithoutTheirChoicesConflict(t *testing.T) {
	d := declare(t, testenv.SharedData(t, "problems/mmlu_stem.jsonl"), "problem = record.question", "answer = record.answer")
	_, err := dataset.Load(d, d.Source)
	wantError(t, err, "line 197 repeats the problem of line 174")
}
