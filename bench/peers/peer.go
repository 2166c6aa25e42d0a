package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"ivfx/framework/hub"
)

// A peer is peer.py and its engine, in a process group that is stopped between jobs.
type peer struct {
	cmd     *exec.Cmd
	orders  io.Writer
	replies *json.Decoder
	log     string
}

// tuning returns the environment in which a peer is fastest. The caller's own variables override it.
func tuning(name, interpreter string) []string {
	env := []string{
		"LD_PRELOAD=libtcmalloc_minimal.so.4:" + filepath.Join(interpreter, "../../lib/libiomp5.so"),
		fmt.Sprint("OMP_NUM_THREADS=", runtime.NumCPU()),
		"KMP_BLOCKTIME=5", "KMP_TPAUSE=0",
	}
	if name != "vllm" {
		return env
	}
	// In one process, vLLM does not poll on the cores that it computes on, but nor does it bind its threads.
	return append(env, "VLLM_ENABLE_V1_MULTIPROCESSING=0", "KMP_AFFINITY=granularity=fine,scatter",
		"VLLM_CPU_KVCACHE_SPACE=4", "VLLM_NO_USAGE_STATS=1")
}

func (b *bench) startPeer(ctx context.Context, name string) (*peer, error) {
	asset, err := hub.New(nil, nil).Model(ctx, modelRef())
	if err != nil {
		return nil, err
	}
	arguments := map[string]string{"vllm": *vllmFlags, "llama": *llama}[name]
	p := &peer{log: b.path(name + ".log")}
	p.cmd = exec.CommandContext(ctx, *python, append([]string{"-B", "bench/peers/peer.py", "--folder", b.folder,
		"--model", asset.Path, "--gguf", *gguf, "--reread", *reread, name}, strings.Fields(arguments)...)...)
	p.cmd.Env = append(tuning(name, p.cmd.Path), os.Environ()...)
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.cmd.Cancel = func() error { return p.signal(syscall.SIGKILL) }
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	replies, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	p.replies, p.cmd.Stdout, p.cmd.Stderr, p.cmd.ExtraFiles = json.NewDecoder(replies), log, log, []*os.File{writer}
	if p.orders, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return p, p.cmd.Start()
}

func (p *peer) signal(s syscall.Signal) error { return syscall.Kill(-p.cmd.Process.Pid, s) }

func (p *peer) time(ctx context.Context, _ job) (t timing, err error) {
	p.signal(syscall.SIGCONT)
	fmt.Fprintln(p.orders) // a peer that has ended shows as a missing reply
	if err := p.replies.Decode(&t); ctx.Err() != nil {
		return t, ctx.Err()
	} else if err != nil {
		log, _ := os.ReadFile(p.log)
		return t, fmt.Errorf("no reply (%w); its log ends:\n%s", err, log[max(0, len(log)-4000):])
	}
	return t, p.signal(syscall.SIGSTOP)
}

func (p *peer) close() {
	p.signal(syscall.SIGKILL)
	p.cmd.Wait()
}
