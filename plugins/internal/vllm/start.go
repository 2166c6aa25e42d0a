package vllm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	maxRestarts    = 3
	maxPortRetries = 5
)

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
	launches := make([]placed, len(groups))
	for i, gpus := range groups {
		if launches[i], err = l.on(gpus); err != nil {
			return nil, err
		}
	}
	p := newPool(o, len(groups))
	for i, l := range launches {
		p.keepers.Go(func() { p.end(p.keepRunning(p.servers[i], l)) })
	}
	return p, nil
}

// keepRunning returns why a server is given up.
func (p *Pool) keepRunning(s *server, l placed) error {
	fmt.Fprintf(os.Stderr, "starting vLLM with %s\n", l.devices)
	for restarts, races := 0, 0; ; {
		answered, output, err := p.runOnce(s, l)
		switch {
		case !isOutage(err) || p.life.Err() != nil:
			return err
		case !answered && strings.Contains(strings.ToLower(output), "address already in use") && races < maxPortRetries:
			races++
		case !answered && restarts == 0:
			return fmt.Errorf("vLLM did not start with %s: %v. Its last output:\n%s", l.devices, err, lastWords(output))
		case restarts == maxRestarts:
			return fmt.Errorf("vLLM failed with %s after %d restarts: %v. Its last output:\n%s", l.devices, restarts, err, lastWords(output))
		default:
			restarts++
			fmt.Fprintf(os.Stderr, "restarting vLLM with %s: %v\n", l.devices, err)
		}
	}
}

// runOnce starts a server, lets it take calls until it dies or hangs, and clears up after it.
func (p *Pool) runOnce(s *server, l placed) (answered bool, output string, err error) {
	port, err := freePort()
	if err != nil {
		return false, "", err
	}
	// The name tells this server from another that wins the port.
	e, name := endpoint{address: "http://127.0.0.1:" + port, scheme: "Bearer", secret: rand.Text()}, "ivfx-"+rand.Text()
	l.Command = append(slices.Clip(l.Command), "--host", "127.0.0.1", "--port", port, "--served-model-name", name)

	proc, err := newProcess()
	if err != nil {
		return false, "", err
	}
	var printed tail
	running, ended := context.WithCancelCause(p.life)
	defer ended(nil)
	wait, err := l.start(proc, e.secret, &printed)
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

// awaitStart waits for as long as the server keeps printing, which counts as progress.
func (p *Pool) awaitStart(running context.Context, e endpoint, name string, printed *tail) error {
	for seen, since := "", time.Now(); pause(running, 2*p.options.pace.retry); {
		ctx, cancel := context.WithTimeout(running, p.options.pace.answer)
		_, err := identify(ctx, e, p.options.Model, name)
		cancel()
		if err == nil {
			return nil
		}
		if now := printed.String(); now != seen {
			seen, since = now, time.Now()
			p.progress.Add(1)
		} else if stall := p.options.pace.stall; time.Since(since) > stall {
			return outage{fmt.Errorf("it has printed nothing for %s", stall)}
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
