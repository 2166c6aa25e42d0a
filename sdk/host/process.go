// Package host launches a plugin, and gives it the Go interface of its kind.
package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"ivfx/sdk"
	"ivfx/sdk/internal/wire"
)

// A Command starts a plugin.
type Command struct {
	Name string   // for messages
	Args []string // the program and its arguments
	Dir  string
	Env  []string  // NAME=VALUE, over the host's own
	Log  io.Writer // takes what the plugin prints, a line at a time; may be nil
}

// DeviceVariable tells a plugin its block's device: "cpu", or GPU numbers. It is never inherited.
const DeviceVariable = "IVFX_DEVICE"

// A Process is a running plugin.
type Process struct {
	Schema sdk.Schema

	name    string
	child   *child
	client  *plugin.Client
	conn    *grpc.ClientConn
	sockets string
	closing sync.Once
}

// Start launches a plugin and reads its schema. The caller must Close it.
func Start(ctx context.Context, c Command) (*Process, error) {
	wire.Ballast()
	p := &Process{name: c.Name, child: newChild(c)}
	if err := p.launch(ctx, c); err != nil {
		p.Close()
		// go-plugin follows its first line with pages of guesses.
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("%s did not start: %s%s", c.Name, cause, p.child.output.tail())
	}
	schema, err := wire.NewPluginClient(p.conn).Describe(ctx, &wire.Empty{})
	if err != nil {
		defer p.Close()
		return nil, p.explain(ctx, err)
	}
	p.Schema = sdk.Schema{
		Kind: sdk.Kind(schema.Kind), Type: schema.Type, Doc: schema.Doc,
		Revision: schema.Revision, Trains: schema.Trains,
		Presets: wire.Map(schema.Presets, func(p *wire.Preset) sdk.Preset {
			return sdk.Preset{Model: p.Model, Setting: p.Setting, Value: p.Value, Unless: p.Unless}
		}),
		Settings: wire.Map(schema.Settings, func(s *wire.Setting) sdk.Setting {
			return sdk.Setting{
				Name: s.Name, Type: sdk.Type(s.Type), Doc: s.Doc,
				Default: s.DefaultJson, Required: s.Required, Operational: s.Operational, Remote: s.Remote,
			}
		}),
	}
	return p, nil
}

func (p *Process) launch(ctx context.Context, c Command) error {
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          plugin.PluginSet{wire.Name: &wire.Transport{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		// Not under TMPDIR, which may be longer than a socket's path can be.
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: "/tmp"},
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, sockets string) (runner.Runner, error) {
			p.sockets = sockets
			if err := p.child.start(ctx, c, spec.Env); err != nil {
				return nil, err
			}
			handshake, err := p.child.awaitHandshake(ctx, sockets)
			return &started{p.child, handshake}, err
		},
		SkipHostEnv: true,
		Logger:      hclog.NewNullLogger(),
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithReadBufferSize(wire.Buffer),
			grpc.WithWriteBufferSize(wire.Buffer),
			grpc.WithStaticStreamWindowSize(wire.Window),
			grpc.WithStaticConnWindowSize(wire.Window),
		},
	})
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	conn, err := protocol.Dispense(wire.Name)
	if err != nil {
		return err
	}
	p.conn = conn.(*grpc.ClientConn)
	// A worker that it forked may have left its group, and would hold the socket open.
	go func() {
		<-p.child.exited
		p.conn.Close()
	}()
	return nil
}

// Configure gives the plugin its settings. A bad one is an [*sdk.SettingError].
func (p *Process) Configure(ctx context.Context, settings map[string]any) error {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	reply, err := wire.NewPluginClient(p.conn).Configure(ctx, &wire.Settings{Json: encoded})
	switch {
	case err != nil:
		return p.explain(ctx, err)
	case reply.Setting != "":
		return &sdk.SettingError{Setting: reply.Setting, Problem: reply.Problem}
	case reply.Problem != "":
		return errors.New(reply.Problem)
	}
	return nil
}

// Expect tells a configured plugin what the run will ask of it. See [sdk.Expecter].
func (p *Process) Expect(ctx context.Context, o sdk.Outlook) error {
	_, err := wire.NewPluginClient(p.conn).Expect(ctx, &wire.Outlook{Layers: wire.Ints[int64](o.Layers), Reserve: o.Reserve})
	return p.explainOptional(ctx, err)
}

// Fetch has a configured plugin download what it needs. See [sdk.Fetcher].
func (p *Process) Fetch(ctx context.Context) error {
	_, err := wire.NewPluginClient(p.conn).Fetch(ctx, &wire.Empty{})
	return p.explainOptional(ctx, err)
}

// Close ends the plugin and all that it started. Plugins keep no state, so it is not asked first.
func (p *Process) Close() { p.closing.Do(p.close) }

func (p *Process) close() {
	p.child.kill()
	p.client.Kill()
	os.RemoveAll(p.sockets)
}

// explainOptional is explain for a call that a plugin need not serve.
func (p *Process) explainOptional(ctx context.Context, err error) error {
	if status.Code(err) == codes.Unimplemented {
		return nil
	}
	return p.explain(ctx, err)
}

// explain turns the error of a call into one that names the plugin, and shows why it crashed.
func (p *Process) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case status.Code(err) != codes.Unavailable && status.Code(err) != codes.Canceled:
		return fmt.Errorf("%s: %s", p.name, status.Convert(err).Message())
	}
	// The connection breaks a moment before the last of the output is read.
	select {
	case <-p.child.exited:
		return fmt.Errorf("%s crashed (%s)%s", p.name, p.child.cmd.ProcessState, p.child.output.tail())
	case <-time.After(2 * drainTime):
		return fmt.Errorf("%s stopped answering%s", p.name, p.child.output.tail())
	}
}
