// Command core times `ivfx run` at the paper's counts and lengths, with a generator that costs almost
// nothing, and reports the speed and the peak memory of the core's own process. It needs Linux.
package main

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"ivfx/bench/internal/harness"
	"ivfx/framework/store"
	"ivfx/sdk"
)

//go:embed paper.hcl
var experiment []byte

var (
	ivfx    = flag.String("ivfx", "ivfx", "the binary to time")
	share   = flag.Float64("share", 0.1, "of the paper's 1,400 training and 258 test problems; all of them fill about 50 GB")
	shorten = flag.Int("shorten", 1, "a power of two, up to 256, that divides every length")
	keep    = flag.String("keep", "", "a folder in which to leave the experiment and its store")
)

func main() {
	defer harness.ExitOnFailure()
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		sdk.Serve(sdk.Plugin{Type: "babbler", Revision: "1", Impl: &babbler{}})
		return
	}
	flag.Parse()
	dir := *keep
	if dir == "" {
		dir = harness.Must(os.MkdirTemp("", "ivfx-core-"))
		defer os.RemoveAll(dir)
	}
	harness.Check(os.MkdirAll(dir, 0o777))
	harness.Check(os.WriteFile(filepath.Join(dir, "paper.hcl"), experiment, 0o666))
	writeProblems(dir, "train", 1400)
	writeProblems(dir, "test", 258)
	first, again := run(dir), run(dir)
	fmt.Printf("%d tokens in %.0f s: %.0f tokens/s; the core's peak memory is %s, and the store takes %s\n", first.GeneratedTokens, first.Seconds,
		float64(first.GeneratedTokens)/first.Seconds, humanize.Bytes(first.peak), humanize.Bytes(uint64(store.Size(filepath.Join(dir, "store")))))
	fmt.Printf("a rerun takes %.1f s and %s\n", again.Seconds, humanize.Bytes(again.peak))
}

func writeProblems(dir, name string, all float64) {
	var lines strings.Builder
	for i := range max(1, int(*share*all+0.5)) {
		fmt.Fprintf(&lines, `{"problem": "%s %d. %s", "answer": %d}`+"\n", name, i, strings.Repeat("Find the value. ", 30), gold)
	}
	harness.Check(os.WriteFile(filepath.Join(dir, name+".jsonl"), []byte(lines.String()), 0o666))
}

type usage struct {
	GeneratedTokens int64   `json:"generated_tokens"`
	Seconds         float64 `json:"seconds"`
	peak            uint64
}

func run(dir string) usage {
	var out strings.Builder
	cmd := exec.Command(*ivfx, "run", dir, "--store", filepath.Join(dir, "store"), "--format", "json",
		"--var", "babbler="+harness.Must(os.Executable()), "--var", fmt.Sprint("held_out=", max(1, int(*share*200))), "--var", fmt.Sprint("shorten=", *shorten))
	cmd.Stdout, cmd.Stderr = &out, os.Stderr
	harness.Check(cmd.Start())
	peak := make(chan uint64)
	go func() { peak <- watchMemory(cmd.Process.Pid) }()
	harness.Check(cmd.Wait())
	var report struct{ Usage usage }
	harness.Check(json.Unmarshal([]byte(out.String()), &report))
	report.Usage.peak = <-peak
	return report.Usage
}

// watchMemory returns the most that a process has held, once it ends. Its rusage would count its plugins too.
func watchMemory(pid int) (peak uint64) {
	highWater := regexp.MustCompile(`VmHWM:\s+(\d+) kB`)
	for range time.Tick(20 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		match := highWater.FindSubmatch(status)
		if match == nil {
			break
		}
		peak = harness.Must(strconv.ParseUint(string(match[1]), 10, 64)) << 10
	}
	return peak
}
