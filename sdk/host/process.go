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
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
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
	Log  io.Writer // takes what the plugin prints, a line at a time; may be nil
}

// A Process is a running plugin.
type Process struct {
	Schema sdk.Schema

	name     string
	cmd      *exec.Cmd
	client   *plugin.Client
	conn     *grpc.ClientConn
	lifeline *os.File
	sockets  string
	output   *output
	closing  sync.Once
}

// Start launches a plugin and reads its schema. The caller must Close it.
func Start(ctx context.Context, c Command) (*Process, error) {
	p := &Process{name: c.Name, output: &output{name: c.Name, log: c.Log}}
	if err := p.launch(ctx, c); err != nil {
		p.Close()
		// go-plugin follows its first line with pages of guesses.
		cause, _, _ := strings.Cut(err.Error(), "\n")
		if strings.TrimSpace(cause) == "Unrecognized remote plugin message:" {
			cause = "it ended before its handshake"
		}
		return nil, fmt.Errorf("%s did not start: %s%s", c.Name, cause, p.output.tail())
	}
	schema, err := wire.NewPluginClient(p.conn).Describe(ctx, &wire.Empty{})
	if err != nil {
		defer p.Close()
		return nil, p.explain(ctx, err)
	}
	p.Schema = sdk.Schema{
		Kind: sdk.Kind(schema.Kind), Type: schema.Type, Doc: schema.Doc,
		Revision: schema.Revision, Trains: schema.Trains,
		Settings: wire.Map(schema.Settings, func(s *wire.Setting) sdk.Setting {
			return sdk.Setting{
				Name: s.Name, Type: sdk.Type(s.Type), Doc: s.Doc,
				Default: s.DefaultJson, Required: s.Required, Operational: s.Operational,
			}
		}),
	}
	return p, nil
}

func (p *Process) launch(ctx context.Context, c Command) error {
	var err error
	// Not under TMPDIR, which may be longer than a socket's path can be.
	if p.sockets, err = os.MkdirTemp("/tmp", "ivfx-"); err != nil {
		return err
	}
	var pluginEnd *os.File
	if pluginEnd, p.lifeline, err = os.Pipe(); err != nil {
		return err
	}
	defer pluginEnd.Close()

	p.cmd = exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	p.cmd.Dir = c.Dir
	p.cmd.Env = append(withoutHubToken(os.Environ()), plugin.EnvUnixSocketDir+"="+p.sockets)
	p.cmd.ExtraFiles = []*os.File{pluginEnd}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.cmd.Cancel = p.kill
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          plugin.PluginSet{wire.Name: &wire.Transport{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              p.cmd,
		SkipHostEnv:      true,
		Stderr:           p.output,
		Logger:           hclog.NewNullLogger(),
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithStaticStreamWindowSize(wire.Window),
			grpc.WithStaticConnWindowSize(wire.Window),
		},
	})
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	conn, err := protocol.Dispense(wire.Name)
	p.conn, _ = conn.(*grpc.ClientConn)
	return err
}

// The host does all the fetching, so no plugin needs the token.
func withoutHubToken(env []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		return strings.HasPrefix(entry, "HF_TOKEN=") || strings.HasPrefix(entry, "HUGGING_FACE_HUB_TOKEN=")
	})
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

// Close ends the plugin and all that it started. Plugins keep no state, so it is not asked first.
func (p *Process) Close() { p.closing.Do(p.close) }

func (p *Process) close() {
	if p.client != nil {
		p.kill()
		p.client.Kill()
	}
	p.lifeline.Close()
	os.RemoveAll(p.sockets)
}

// kill signals the whole process group, since go-plugin misses grandchildren and then waits for them.
func (p *Process) kill() error {
	if p.cmd.Process == nil {
		return nil
	}
	return syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
}

// explain turns the error of a call into one that names the plugin, and shows why it crashed.
func (p *Process) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case status.Code(err) != codes.Unavailable:
		return fmt.Errorf("%s: %s", p.name, status.Convert(err).Message())
	}
	// The connection breaks a moment before the last of the output is read.
	for deadline := time.Now().Add(time.Second); !p.client.Exited() && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	if p.client.Exited() {
		return fmt.Errorf("%s crashed (%s)%s", p.name, p.cmd.ProcessState, p.output.tail())
	}
	return fmt.Errorf("%s stopped answering%s", p.name, p.output.tail())
}
