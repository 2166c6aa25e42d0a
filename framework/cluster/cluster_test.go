package cluster

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ivfx/framework/config"
	"ivfx/framework/run"
	"ivfx/internal/property"
)

// Whatever has become of its jobs, a mended chain keeps none that waits for a lost one, and repeats none without need.
func TestMend(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		c := chain{Jobs: jobsFor(run.Unfinished{Labels: []int{1, 3}, Train: rapid.Bool().Draw(t, "train"), Search: []int{1, 2, 3}})}
		fates := map[string]string{}
		for i := range c.Jobs {
			c.Jobs[i].ID = fmt.Sprint(i)
			fates[c.Jobs[i].ID] = rapid.SampledFrom([]string{"live", "live", "finished", "finished", "lost"}).Draw(t, "fate")
		}
		before := slices.Clone(c.Jobs)
		sound := c.mend(func(j job) bool { return fates[j.ID] == "live" }, func(j job) bool { return fates[j.ID] == "finished" })
		for i, j := range before {
			again := fates[j.ID] == "lost" || slices.ContainsFunc(before[:i], func(earlier job) bool {
				return earlier.Stage != j.Stage && fates[earlier.ID] == "lost"
			})
			if again != (c.Jobs[i].ID == "") || slices.Contains(sound, j.ID) != (!again && fates[j.ID] == "live") {
				t.Fatalf("job %v became %v, and %v are sound", j, c.Jobs[i], sound)
			}
		}
	})
}

func TestShardRanges(t *testing.T) {
	jobs := jobsFor(run.Unfinished{Search: []int{1, 2, 3, 7, 9, 10}})
	if got := shardRanges(jobs); got != "1-3,7,9-10" {
		t.Errorf("got %s", got)
	}
}

func TestAScriptPassesTextAsItIs(t *testing.T) {
	s := &submission{home: home(filepath.Join(t.TempDir(), `a 'b' $c`)), dir: t.TempDir(), program: []byte("#!/bin/sh\nprintf '%s\\0' \"$@\"")}
	s.Experiment = &config.Experiment{Slurm: &config.Slurm{Shards: 4}}
	if err := s.installBinary(); err != nil {
		t.Fatal(err)
	}
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a é'\"`$\\(){}*;#&|<>~!=%\n"))).Draw(t, "text")
		s.Path, s.Tables, s.Vars = text, []string{text}, []string{"v=" + text}
		b := s.batch([]job{{Stage: config.StageSearch, Shard: 2}})
		cmd := exec.Command("bash", "-c", b.script())
		cmd.Env = append(b.environment, "SLURM_ARRAY_TASK_ID=2")
		got, err := cmd.CombinedOutput()
		want := []string{"job", "search", string(s.home), "--", "run", text, "--store=" + string(s.home), "--table=" + text, "--shard=2/4", "--var=v=" + text, ""}
		if err != nil || string(got) != strings.Join(want, "\x00") {
			t.Fatalf("got %q and %v from\n%s", got, err, b.script())
		}
	})
}

func TestKeysAreRefused(t *testing.T) {
	known := []string{"HF_TOKEN=hf_0123456789", "SSH_KEY=/home/me/id_rsa", "MAX_TOKENS=1000000000", "SORT_KEY=name"}
	for line, refused := range map[string]bool{
		"export HF_TOKEN=hf_another_one":      true,
		`VLLM_API_KEY="sk-0123456789" serve`:  true,
		"hf auth login --token hf_0123456789": true,
		"export HF_TOKEN=$(cat ~/token)":      false,
		`export API_KEY="$SITE_SECRET"`:       false,
		"ssh-add /home/me/id_rsa":             false,
		"echo name 1000000000":                false,
	} {
		if err := refuseKeys(&config.Slurm{Setup: []string{line}}, known); (err != nil) != refused {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestLastWords(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for log, want := range map[string]string{
		"Error: bad\n  on line 3\n":                                    "bad\n  on line 3",
		"Error: interrupted\n" + turnHeading + "n1\nlabels: 3%\n":      "labels: 3%",
		strings.Repeat("labels: 1%\n", logTailBytes) + "Error: late\n": "late",
	} {
		if err := os.WriteFile(path, []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := lastWords(path); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
