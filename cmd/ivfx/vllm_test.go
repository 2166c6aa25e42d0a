package main

import (
	"database/sql"
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ivfx/internal/testenv"
)

// TestVLLMScripts gives each script $VLLM, a server's command as a list, and $URL, which must not be asked anything.
func TestVLLMScripts(t *testing.T) {
	command, _ := json.Marshal(append(testenv.VLLMCommand(t), "--block-size", "32")) // so that short prefixes are cached
	unused := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) }))
	t.Cleanup(unused.Close)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/vllm", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"copy-samples": copySamples, "scores-agree": scoresAgree},
		Setup: func(env *testscript.Env) error {
			repo, err := filepath.Abs("../..")
			if err != nil {
				return err
			}
			env.Vars = append(env.Vars, "REPO="+repo, "VLLM="+string(command), "URL="+unused.URL)
			for _, entry := range testenv.VLLMEnv() {
				if !strings.HasPrefix(entry, "HF_HUB_OFFLINE=") { // ivfx itself may have to download
					env.Vars = append(env.Vars, entry)
				}
			}
			return inheritEnvironment(env)
		},
	})
}

func openStore(ts *testscript.TestScript, folder string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(ts.MkAbs(folder), "store.db"))
	ts.Check(err)
	return db
}

// copySamples copies a store, without its states and what was worked out from them.
func copySamples(ts *testscript.TestScript, _ bool, stores []string) {
	ts.Check(os.CopyFS(ts.MkAbs(stores[1]), os.DirFS(ts.MkAbs(stores[0]))))
	db := openStore(ts, stores[1])
	defer db.Close()
	_, err := db.Exec(`DELETE FROM states; DELETE FROM records WHERE kind IN ('score', 'unit')`)
	ts.Check(err)
}

// scoresAgree compares the scores that two stores hold for the same prefixes.
func scoresAgree(ts *testscript.TestScript, _ bool, stores []string) {
	db := openStore(ts, stores[0])
	defer db.Close()
	rows, err := db.Query(`ATTACH ? AS other;
		SELECT a.value, b.value FROM records a JOIN other.records b USING (tree, kind, key) WHERE kind = 'score'`,
		filepath.Join(ts.MkAbs(stores[1]), "store.db"))
	ts.Check(err)
	var a, b []float64
	for rows.Next() {
		var texts [2][]byte
		var scores [2]struct{ Value float64 }
		ts.Check(rows.Scan(&texts[0], &texts[1]))
		for i, text := range texts {
			ts.Check(json.Unmarshal(text, &scores[i]))
		}
		a, b = append(a, scores[0].Value), append(b, scores[1].Value)
	}
	ts.Check(rows.Err())
	gap, correlation := floats.Distance(a, b, 1)/math.Max(1, float64(len(a))), stat.Correlation(a, b, nil)
	ts.Logf("%d scores differ by %.4f on average, and their correlation is %.4f", len(a), gap, correlation)
	if len(a) < 20 || gap == 0 || gap > 0.02 || !(correlation > 0.98) {
		ts.Fatalf("the scores do not agree as those of two engines should")
	}
}
