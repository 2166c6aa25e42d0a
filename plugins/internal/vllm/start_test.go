package vllm

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ivfx/internal/testenv"
)

// The test binary also plays a server, whose workers and lives are counted in a folder, and a plugin that starts one.
func TestMain(m *testing.M) {
	switch c := Command(os.Args); {
	case slices.Contains(c, "serve"):
		playServer(c)
	case slices.Contains(c, "plugin"):
		p, _ := Start(Launch{Command: Command{c[0], "serve", "--notes", c[2]}}, Options{Model: c[3]})
		post(context.Background(), p, 0)
		fmt.Println("ready")
		select {}
	}
	os.Exit(m.Run())
}

func playServer(c Command) {
	flag := func(name string) string { value, _ := c.Flag(name); return value }
	lives, _ := os.ReadDir(flag("--notes"))
	worker := exec.Command("sh", "-c", "trap '' TERM; exec sleep 600")
	if flag("--worker") != "none" {
		worker.Start()
		os.WriteFile(filepath.Join(flag("--notes"), fmt.Sprint(worker.Process.Pid)), []byte(os.TempDir()), 0o644)
	} else {
		os.CreateTemp(flag("--notes"), "")
	}
	os.CreateTemp("", "socket")
	fmt.Println("my key is", os.Getenv(keyVariable))

	source, _ := os.ReadFile(filepath.Join(os.Getenv("PYTHONPATH"), "module.py"))
	m := &mock{name: flag("--served-model-name"), label: fmt.Sprintf("gpu=%s share=%s host=%s stats=%s module=%s",
		os.Getenv(visibleVariable), flag("--gpu-memory-utilization"), flag("--host"), os.Getenv("VLLM_NO_USAGE_STATS"), source)}
	fate := append(strings.Split(flag("--fates"), ","), make([]string, len(lives))...)[len(lives)]
	m.set(func(w http.ResponseWriter, r *http.Request) bool {
		if fate == "crash" && r.Method == http.MethodPost {
			fmt.Println("RuntimeError: out of luck")
			os.Exit(3)
		}
		return r.Header.Get("Authorization") != "Bearer "+os.Getenv(keyVariable) && status(401)(w, r)
	})
	switch fate {
	case "race":
		fmt.Println("OSError: [Errno 98] Address already in use")
	case "broken":
		fmt.Print("ValueError: no room\n", strings.Repeat("traceback\n", 100))
	default:
		fmt.Println(http.ListenAndServe("127.0.0.1:"+flag("--port"), m))
	}
	os.Exit(1)
}

func start(t *testing.T, reserve int64, flags ...string) (*Pool, error) {
	command := append(Command{os.Args[0], "serve", "--worker", "none", "--notes", t.TempDir()}, flags...)
	p, err := Start(Launch{Command: command, Reserve: reserve, Modules: map[string][]byte{"module.py": []byte("pass")}}, quick(t))
	if err == nil {
		t.Cleanup(p.Close)
	}
	return p, err
}

// installGPUs puts an nvidia-smi on the path, with four GPUs of 80 GiB, of which the last is half full.
func installGPUs(t *testing.T) {
	folder := t.TempDir()
	script := "#!/bin/sh\nprintf '%s\\n' '0, GPU-aa, 81920, 81920' '1, GPU-bb, 81920, 81920' '2, GPU-cc, 81920, 81920' '3, GPU-dd, 81920, 40960'\n"
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "nvidia-smi"), []byte(script), 0o755))
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

func TestEachVisibleGPUGetsAServer(t *testing.T) {
	installGPUs(t)
	for _, c := range []struct {
		visible, flags string
		want           []string
	}{
		{"unset", "-tp 2", []string{"gpu=0,1 share=0.820", "gpu=2,3 share=0.320"}},
		{"GPU-dd,1", "", []string{"gpu=GPU-dd share=0.320", "gpu=1 share=0.820"}},
		{"2", "--gpu_memory_utilization 0.5", []string{"gpu=2 share=0.5"}},
		{"", "", []string{"gpu= share="}},
	} {
		if t.Setenv(visibleVariable, c.visible); c.visible == "unset" {
			os.Unsetenv(visibleVariable)
		}
		p, err := start(t, 8<<30, strings.Fields(c.flags)...)
		testenv.Check(t, err)
		if len(p.servers) != len(c.want) || Command(strings.Fields(c.flags)).Servers() != len(c.want) {
			t.Fatalf("%d servers for %q", len(p.servers), c.want)
		}
		key := uint64(0)
		for _, want := range c.want {
			eventually(t, want, func() bool {
				key++
				label, err := post(t.Context(), p, key)
				testenv.Check(t, err)
				return label == want+" host=127.0.0.1 stats=1 module=pass"
			})
		}
	}
}

func TestAnUnfitLaunchStartsNothing(t *testing.T) {
	installGPUs(t)
	for _, c := range [][3]string{
		{"0,1,2", "-tp 2", "3 are visible"},
		{"3", "", "leaves none for vLLM"},
		{"MIG-1", "", "add --gpu-memory-utilization"},
		{"0", "--dtype=half -q fp8", `precision = "float16+fp8"`},
	} {
		t.Setenv(visibleVariable, c[0])
		_, err := start(t, 40<<30, strings.Fields(c[1])...)
		wantError(t, err, c[2])
	}
	_, err := Start(Launch{Command: Command{"no-such-vllm"}}, quick(t))
	wantError(t, err, "install vLLM")
	for command, want := range map[string]string{
		"vllm serve --enforce-eager": "", "vllm serve org/Other": "the model after serve", "vllm serve -tp x": "positive",
		"vllm serve --trust_remote_code": "--trust-remote-code", "vllm serve --hf-overrides.rope_theta=1": "--hf-overrides",
	} {
		wantError(t, Command(strings.Fields(command)).Check(), want)
	}
}

func TestAServerIsRestartedAFewTimes(t *testing.T) {
	t.Setenv(visibleVariable, "")
	for fates, want := range map[string]string{
		"race,race":               "",
		"crash,race,crash,crash":  "",
		"crash,crash,crash,crash": "my key is [key]\n    RuntimeError: out of luck",
		"broken":                  "it ended (exit status 1). Its last output:\n    ValueError: no room\n    traceback",
	} {
		p, err := start(t, 0, "--fates", fates)
		testenv.Check(t, err)
		_, err = post(t.Context(), p, 0)
		wantError(t, err, want)
	}
}

func TestAStartThatHangsIsGivenUp(t *testing.T) {
	t.Setenv(visibleVariable, "")
	o := quick(t)
	o.pace.stall = 50 * time.Millisecond
	p, err := Start(Launch{Command: Command{"sh", "-c", "exec sleep 600"}}, o)
	testenv.Check(t, err)
	defer p.Close()
	_, err = post(t.Context(), p, 0)
	wantError(t, err, "printed nothing for 50ms")
}

func TestNothingOutlivesAKilledPlugin(t *testing.T) {
	t.Setenv(visibleVariable, "")
	notes := t.TempDir()
	plugin := exec.CommandContext(t.Context(), os.Args[0], "plugin", notes, quick(t).Model)
	printed, err := plugin.StdoutPipe()
	testenv.Check(t, err)
	testenv.Check(t, plugin.Start())
	_, err = printed.Read(make([]byte, 16))
	testenv.Check(t, err)
	workers, err := os.ReadDir(notes)
	testenv.Check(t, err)
	folder, err := os.ReadFile(filepath.Join(notes, workers[0].Name()))
	testenv.Check(t, err)
	left := func() (worker, files bool) {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", workers[0].Name()).Output()
		_, err := os.Stat(string(folder))
		return len(state) > 0 && state[0] != 'Z', err == nil
	}
	if worker, files := left(); !worker || !files {
		t.Fatal("the server has no worker, or no folder")
	}
	testenv.Check(t, plugin.Process.Kill())
	plugin.Wait()
	eventually(t, "the worker and the folder are gone", func() bool {
		worker, files := left()
		return !worker && !files
	})
}
