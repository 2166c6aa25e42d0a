package testenv

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

// findVLLM finds vLLM without importing it, which takes seconds.
var findVLLM = sync.OnceValue(func() error {
	python := os.Getenv("IVFX_TEST_VLLM")
	if python == "" {
		return errors.New("IVFX_TEST_VLLM is not set")
	}
	return exec.Command(python, "-c", `import importlib.util; assert importlib.util.find_spec("vllm")`).Run()
})

// VLLMPython returns $IVFX_TEST_VLLM, an interpreter that has vLLM for the CPU.
func VLLMPython(t testing.TB) string {
	t.Helper()
	if err := findVLLM(); err != nil {
		lack(t, "a Python with vLLM, named by IVFX_TEST_VLLM", err)
	}
	return os.Getenv("IVFX_TEST_VLLM")
}

// VLLMCommand returns the command of a server on the CPU, which lacks --model, --host and --port.
// It needs [VLLMEnv]. Chunked prefill is off, since it crashes seeded requests on the CPU.
func VLLMCommand(t testing.TB) []string {
	t.Helper()
	return []string{VLLMPython(t), "-m", "vllm.entrypoints.openai.api_server", "--enforce-eager", "--no-enable-chunked-prefill"}
}

// VLLMEnv returns the variables, as NAME=VALUE, of a server with one thread, 1 GiB of cache and no network.
func VLLMEnv() []string {
	return []string{
		"VLLM_CPU_KVCACHE_SPACE=1", "VLLM_CPU_OMP_THREADS_BIND=nobind", "OMP_NUM_THREADS=1",
		"VLLM_NO_USAGE_STATS=1", "VLLM_HOST_IP=127.0.0.1", "HF_HUB_OFFLINE=1",
	}
}

// StartVLLM serves the model in a folder until the test ends, and returns the server's URL,
// without /v1. Both env and flags override the defaults. A start takes half a minute or more.
func StartVLLM(t testing.TB, model string, env []string, flags ...string) string {
	t.Helper()
	port := strconv.Itoa(freePort(t))
	command := append(VLLMCommand(t), "--model", model, "--host", "127.0.0.1", "--port", port, "--disable-uvicorn-access-log")
	log, err := os.Create(filepath.Join(t.TempDir(), "vllm.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(command[0], append(command[1:], flags...)...)
	cmd.Env = append(append(os.Environ(), VLLMEnv()...), env...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() { cmd.Wait(); close(ended) }()
	t.Cleanup(func() {
		cmd.Process.Signal(syscall.SIGTERM) // so that it removes its shared memory
		select {
		case <-ended:
		case <-time.After(5 * time.Second):
		}
		syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		if t.Failed() {
			text, _ := os.ReadFile(log.Name())
			t.Logf("vLLM's log ends:\n%s", text[max(0, len(text)-12000):])
		}
	})

	url := fmt.Sprintf("http://127.0.0.1:%s", port)
	for deadline := time.After(5 * time.Minute); !healthy(url); {
		select {
		case <-ended:
			t.Fatal("vLLM ended as it started")
		case <-deadline:
			t.Fatal("vLLM did not start")
		case <-time.After(200 * time.Millisecond):
		}
	}
	return url
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func healthy(url string) bool {
	response, err := (&http.Client{Timeout: time.Second}).Get(url + "/health")
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}
