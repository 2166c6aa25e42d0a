package dataset_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"ivfx/framework/config"
	"ivfx/framework/dataset"
)

func write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func declare(t testing.TB, source string, lines ...string) *config.Dataset {
	t.Helper()
	text := fmt.Sprintf("locals { least = 2 }\ndataset \"d\" {\nsource = %q\n%s\n}", source, strings.Join(lines, "\n"))
	e, err := config.Load(write(t, "main.hcl", text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return e.Datasets[0]
}

// load reads records whose problem is q and whose answer is a.
func load(t testing.TB, records string, lines ...string) ([]dataset.Problem, error) {
	t.Helper()
	d := declare(t, write(t, "d.jsonl", records), append(lines, "problem = record.q", "answer = record.a")...)
	return dataset.Load(d, d.Source)
}

func mustLoad(t testing.TB, records string, lines ...string) []dataset.Problem {
	t.Helper()
	problems, err := load(t, records, lines...)
	if err != nil {
		t.Fatal(err)
	}
	return problems
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func numbered(n int) string {
	var records strings.Builder
	for i := range n {
		fmt.Fprintf(&records, "{\"q\": \"problem %d\", \"a\": %[1]d}\n", i)
	}
	return records.String()
}

func golds(problems []dataset.Problem) []string {
	var golds []string
	for _, p := range problems {
		golds = append(golds, p.Gold)
	}
	return golds
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `{"q": "café 😀?", "a": 1}` + "\n" + `{"q": "\ud83d\ude00 \\ud800", "a": "x"}` + "\n"
	want := []dataset.Problem{
		{Text: "café 😀?", Prompt: "café 😀?", Gold: "1", Line: 1},
		{Text: `😀 \ud800`, Prompt: `😀 \ud800`, Gold: "x", Line: 2},
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, saved := range []string{clean, crlf, "\ufeff" + crlf, little, big, strings.TrimSpace(clean), clean + " \r\n\n"} {
		equal(t, mustLoad(t, saved), want)
	}
	want[0].Line, want[1].Line = 2, 4
	equal(t, mustLoad(t, "\n"+strings.ReplaceAll(clean, "\n", "\n\t\n")), want)
}

func TestAnswersKeepTheirDigits(t *testing.T) {
	long := strings.Repeat("1234567890", 50)
	for written, want := range map[string]string{
		`"007"`: "007", `" 1/2 "`: "1/2", "9007199254740993": "9007199254740993", long: long, "0." + long + "1": "0." + long + "1",
		"12.0": "12", "1e3": "1000", "1E+300": "1" + strings.Repeat("0", 300), "-0.1": "-0.1", "2.5e-7": "0.00000025", "-0.0": "0", "true": "true",
	} {
		equal(t, golds(mustLoad(t, `{"q": "q", "a": `+written+"}")), []string{want})
	}
	equal(t, golds(mustLoad(t, `{"q": "q", "a": 0.1}`, "where = record.a == 0.1")), []string{"0.1"})
}

func TestInstructionFollowsTheProblem(t *testing.T) {
	for _, test := range []struct{ text, instruction, want string }{
		{"Why?", "", "Why?"},
		{"Why?", "Box it.", "Why? Box it."},
		{"Why?", " Box it.", "Why? Box it."},
		{"Why?", "\nBox it.", "Why?\nBox it."},
		{"Why?\n", "Box it.", "Why?\nBox it."},
	} {
		got := mustLoad(t, fmt.Sprintf(`{"q": %q, "a": 1}`, test.text), fmt.Sprintf("instruction = %q", test.instruction))
		equal(t, got, []dataset.Problem{{Text: test.text, Prompt: test.want, Gold: "1", Line: 1}})
	}
}

func TestWhereThenRepeatsThenOffsetAndLimit(t *testing.T) {
	records := `{"q": "problem 3", "a": -1}` + "\n" + `{"a": 0}` + "\n" + numbered(4) + `{"q": "problem 2", "a": "2.0"}` + "\n" + numbered(9)
	got := mustLoad(t, records, "where = tonumber(record.a) >= local.least", "offset = 1", "limit = 3")
	equal(t, golds(got), []string{"3", "4", "5"})
	equal(t, got[0].Line, 6)
}

func TestShuffle(t *testing.T) {
	// The order of sha256(seed as 8 big-endian bytes, then the text).
	equal(t, golds(mustLoad(t, numbered(6), "shuffle = 1")), strings.Fields("5 1 3 0 2 4"))

	for seed := range 5 {
		shuffle := fmt.Sprint("shuffle = ", seed)
		all := golds(mustLoad(t, numbered(50), shuffle))
		equal(t, slices.Sorted(slices.Values(all)), slices.Sorted(slices.Values(golds(mustLoad(t, numbered(50))))))
		for _, limit := range []int{1, 20, 99} {
			equal(t, golds(mustLoad(t, numbered(50), shuffle, fmt.Sprint("limit = ", limit))), all[:min(limit, 50)])
		}
		if slices.Equal(all, golds(mustLoad(t, numbered(50), "shuffle = 99"))) {
			t.Errorf("seeds %d and 99 give one order", seed)
		}
	}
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

func TestBadRecordsNameTheirLine(t *testing.T) {
	for _, test := range []struct{ record, want string }{
		{`{"question": "x", "a": 1}`, `fields ["a" "question"]`},
		{`{"q": " ", "a": 1}`, "problem is empty"},
		{`{"q": "x", "a": ""}`, "answer is empty"},
		{`{"q": "x", "a": null}`, "answer is null"},
		{`{"q": ["x"], "a": 1}`, "must be a string or a number"},
		{`{"q": "problem 0", "a": 5}`, `repeats the problem of line 1, but its answer is "5", not "0"`},
		{`{"q": "x", "a": 1`, "one JSON object"},
		{`{"q": "x", "a": NaN}`, "one JSON object"},
		{`{"q": "x", "a": 1} {"q": "y", "a": 2}`, "follows it"},
		{`[{"q": "x", "a": 1}]`, "starts with"},
		{"{\"q\": \"caf\xe9\", \"a\": 1}", "not UTF-8"},
		{`{"q": "\ud83d?", "a": 1}`, `\ud83d is half of a character`},
		{`{"q": "x", "a": 1e999999999}`, "more than 4000 digits"},
		{`{"q": ` + strings.Repeat("[", 70) + strings.Repeat("]", 70) + "}", "nested more than 64"},
		{`{"q": ` + strings.Repeat("[", 1e6), "max depth"},
		{`{"q": "` + strings.Repeat("x", 16<<20) + `"}`, "limit of 16 MiB"},
	} {
		_, err := load(t, numbered(1)+"\n"+test.record)
		wantError(t, err, "d.jsonl line 3", test.want, "main.hcl line")
	}
}

func TestNothingToReadIsAnError(t *testing.T) {
	_, err := load(t, "\n")
	wantError(t, err, "holds no record")
	_, err = load(t, numbered(3), "where = record.a > 5")
	wantError(t, err, "keeps none of the 3 records", "where = record.a > 5")
	_, err = load(t, numbered(3), "where = record.a")
	wantError(t, err, "line 1: where must be true or false")
	_, err = load(t, numbered(3), "offset = 3")
	wantError(t, err, "leaves none of the 3 problems")

	for source, want := range map[string]string{"d.csv": "not supported yet", "absent.jsonl": "no such file"} {
		d := declare(t, source, "problem = record.q", "answer = record.a")
		_, err = dataset.Load(d, d.Source)
		wantError(t, err, source, want)
	}
}

func TestAFetchedCopyNeedsNoExtension(t *testing.T) {
	d := declare(t, "hf://datasets/org/name/test.jsonl", "problem = record.q", "answer = record.a")
	problems, err := dataset.Load(d, write(t, "0a1b2c", numbered(2)))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, golds(problems), []string{"0", "1"})
}

func BenchmarkLoad20000(b *testing.B) {
	records := strings.ReplaceAll(numbered(20_000), "problem", strings.Repeat("Some words of a problem. ", 20))
	d := declare(b, write(b, "d.jsonl", records), "problem = record.q", "answer = record.a", "shuffle = 1")
	for b.Loop() {
		if _, err := dataset.Load(d, d.Source); err != nil {
			b.Fatal(err)
		}
	}
}
