package vllm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	maxRestarts    = 3
	maxPortRetries = 5
)

// A Launch says how to start servers.
type Launch struct {
	Command Command
	Modules map[string][]byte // Python files that they can import, by name
	Reserve int64             // bytes to leave free on each GPU
}

// Start returns a pool of new servers, one for each visible GPU or group of them. It does not
// wait for them. One that dies is started again a few times; one that cannot start ends the pool.
func Start(l Launch, o Options) (*Pool, error) {
	if _, err := exec.LookPath(l.Command[0]); err != nil {
		return nil, fmt.Errorf("command cannot be run: %w; install vLLM, or give the program's full path", err)
	}
	config, err := readPublished(o.Model)
	if err != nil {
		return nil, err
	}
	if err := o.checkPrecision("command", config.departures(l.Command.precision())); err != nil {
		return nil, err
	}
	groups, err := l.Command.groups()
	if err != nil {
		return nil, err
	}
	l.Command = l.Command.withModel(o.Model).WithDefault("--dtype", config.DType).
		WithDefault("--generation-config", "vllm").WithDefault("--disable-uvicorn-access-log")
	launches := make([]Launch, len(groups))
	for i, gpus := range groups {
		if launches[i], err = l.on(gpus); err != nil {
			return nil, err
		}
	}
	p := newPool(o, len(groups))
	for i, gpus := range groups {
		p.keepers.Go(func() { p.end(p.keepRunning(p.servers[i], launches[i], gpus)) })
	}
	return p, nil
}

// on sizes a launch for some GPUs, unless its command does. Restarts keep that size, since by then the scorers have loaded.
func (l Launch) on(gpus []gpu) (Launch, error) {
	if _, sized := l.Command.Flag("--gpu-memory-utilization", "--kv-cache-memory-bytes"); sized {
		return l, nil
	}
	share, err := memoryShare(gpus, l.Reserve)
	if share > 0 {
		l.Command = l.Command.WithDefault("--gpu-memory-utilization", strconv.FormatFloat(share, 'f', 3, 64))
	}
	return l, err
}

// keepRunning returns why a server is given up.
func (p *Pool) keepRunning(s *server, l Launch, gpus []gpu) error {
	place, env := "the CPU", []string(nil)
	if len(gpus) > 0 {
		ids := make([]string, len(gpus))
		for i, g := range gpus {
			ids[i] = g.id
		}
		// That order is nvidia-smi's, whose figures sized the server.
		place, env = "GPU "+strings.Join(ids, ","), []string{visibleVariable + "=" + strings.Join(ids, ","), "CUDA_DEVICE_ORDER=PCI_BUS_ID"}
	}
	fmt.Fprintf(os.Stderr, "starting vLLM on %s\n", place)
	for restarts, races := 0, 0; ; {
		answered, output, err := p.runOnce(s, l, env)
		switch {
		case !isOutage(err) || p.life.Err() != nil:
			return err
		case !answered && strings.Contains(strings.ToLower(output), "address already in use") && races < maxPortRetries:
			races++
		case !answered && restarts == 0:
			return fmt.Errorf("vLLM did not start on %s: %v. Its last output:\n%s", place, err, lastWords(output))
		case restarts == maxRestarts:
			return fmt.Errorf("vLLM failed on %s after %d restarts: %v. Its last output:\n%s", place, restarts, err, lastWords(output))
		default:
			restarts++
			fmt.Fprintf(os.Stderr, "restarting vLLM on %s: %v\n", place, err)
		}
	}
}

// runOnce starts a server, lets it take calls until it dies or hangs, and clears up after it.
func (p *Pool) runOnce(s *server, l Launch, env []string) (answered bool, output string, err error) {
	port, err := freePort()
	if err != nil {
		return false, "", err
	}
	// The name tells this server from another that wins the port.
	e, name := endpoint{address: "http://127.0.0.1:" + port, scheme: "Bearer", secret: rand.Text()}, "ivfx-"+rand.Text()
	l.Command = append(l.Command[:len(l.Command):len(l.Command)], "--host", "127.0.0.1", "--port", port, "--served-model-name", name)

	proc, err := newProcess()
	if err != nil {
		return false, "", err
	}
	var printed tail
	running, ended := context.WithCancelCause(p.life)
	defer ended(nil)
	wait, err := l.start(proc, append(env, keyVariable+"="+e.secret), &printed)
	if err != nil {
		proc.stop()
		return false, "", err
	}
	waited := make(chan struct{})
	go func() {
		ended(wait())
		close(waited)
	}()
	if err = p.awaitStart(running, e, name, &printed); err == nil {
		answered, err = p.watch(running, s, e, name)
	}
	proc.stop()
	<-waited
	return answered, e.hideSecret(printed.String()), err
}

func (l Launch) start(proc *process, env []string, output *tail) (wait func() error, err error) {
	for name, source := range l.Modules {
		if err := os.WriteFile(filepath.Join(proc.folder, name), source, 0o600); err != nil {
			return nil, err
		}
	}
	path := strings.TrimSuffix(proc.folder+":"+os.Getenv("PYTHONPATH"), ":")
	return proc.start(l.Command, append(env, "PYTHONPATH="+path, "VLLM_NO_USAGE_STATS=1", "DO_NOT_TRACK=1", "HF_HUB_OFFLINE=1"), output)
}

// awaitStart waits for as long as the server runs. What it prints meanwhile counts as progress.
func (p *Pool) awaitStart(running context.Context, e endpoint, name string, printed *tail) error {
	for seen := ""; pause(running, 2*p.options.pace.retry); {
		ctx, cancel := context.WithTimeout(running, p.options.pace.answer)
		_, err := identify(ctx, e, p.options.Model, name)
		cancel()
		if err == nil {
			return nil
		}
		if now := printed.String(); now != seen {
			seen = now
			p.progress.Add(1)
		}
	}
	return outage{context.Cause(running)}
}

// freePort returns a port that was free a moment ago.
func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, errors.Join(err, listener.Close())
}
