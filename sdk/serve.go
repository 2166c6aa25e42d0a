package sdk

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"ivfx/sdk/internal/wire"
)

// Serve runs p until the host is done with it, or is gone. Call it from main,
// before anything is printed. Whatever the plugin prints later goes to the user's log.
func Serve(p Plugin) {
	schema, err := p.Schema()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if os.Getenv(wire.Handshake.MagicCookieKey) != "" {
		syscall.CloseOnExec(wire.Lifeline)
		go exitWithHost()
	}
	wire.Ballast()
	stderr := os.Stderr
	register := func(server *grpc.Server) {
		wire.RegisterPluginServer(server, &pluginServer{schema: schema, impl: p.Impl, stderr: stderr})
		switch impl := p.Impl.(type) {
		case Generator:
			wire.RegisterGeneratorServer(server, &generatorServer{impl: impl})
		case ValueFn:
			wire.RegisterValueFnServer(server, &valueFnServer{impl: impl})
		case Searcher:
			wire.RegisterSearcherServer(server, &searcherServer{impl: impl})
		}
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         plugin.PluginSet{wire.Name: &wire.Transport{Register: register}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(wire.MaxMessage),
				grpc.ReadBufferSize(wire.Buffer),
				grpc.WriteBufferSize(wire.Buffer),
				grpc.NumStreamWorkers(4), // whose stacks have grown already; more calls get new goroutines
				grpc.StaticStreamWindowSize(wire.Window),
				grpc.StaticConnWindowSize(wire.Window))...)
		},
	})
}

// exitWithHost ends this process and its children when the host dies, even by SIGKILL.
func exitWithHost() {
	if _, err := io.Copy(io.Discard, os.NewFile(wire.Lifeline, "lifeline")); err == nil {
		os.RemoveAll(os.Getenv(plugin.EnvUnixSocketDir))
		syscall.Kill(0, syscall.SIGKILL)
	}
}

type pluginServer struct {
	wire.UnimplementedPluginServer
	schema Schema
	impl   any
	stderr *os.File
}

func (s *pluginServer) Describe(context.Context, *wire.Empty) (*wire.Schema, error) {
	// go-plugin has replaced these by a gRPC stream, which loses a crashing plugin's last words.
	os.Stdout, os.Stderr = s.stderr, s.stderr

	revision := s.schema.Revision
	if revision == "" {
		var err error
		if revision, err = executableDigest(); err != nil {
			return nil, err
		}
	}
	return &wire.Schema{
		Kind: string(s.schema.Kind), Type: s.schema.Type, Doc: s.schema.Doc,
		Revision: revision, Trains: s.schema.Trains,
		Presets: wire.Map(s.schema.Presets, func(p Preset) *wire.Preset {
			return &wire.Preset{Model: p.Model, Setting: p.Setting, Value: p.Value, Unless: p.Unless}
		}),
		Settings: wire.Map(s.schema.Settings, func(s Setting) *wire.Setting {
			return &wire.Setting{
				Name: s.Name, Type: string(s.Type), Doc: s.Doc,
				DefaultJson: s.Default, Required: s.Required, Operational: s.Operational, Remote: s.Remote,
			}
		}),
	}, nil
}

func (s *pluginServer) Configure(_ context.Context, settings *wire.Settings) (*wire.Configured, error) {
	decoder := json.NewDecoder(bytes.NewReader(settings.Json))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(s.impl)
	if checker, ok := s.impl.(Checker); ok && err == nil {
		err = checker.Check()
	}
	if invalid, ok := errors.AsType[*SettingError](err); ok {
		return &wire.Configured{Setting: invalid.Setting, Problem: invalid.Problem}, nil
	}
	if err != nil {
		return &wire.Configured{Problem: err.Error()}, nil
	}
	return &wire.Configured{}, nil
}

func (s *pluginServer) Expect(_ context.Context, o *wire.Outlook) (*wire.Empty, error) {
	if expecter, ok := s.impl.(Expecter); ok {
		expecter.Expect(Outlook{Layers: wire.Ints[int](o.Layers), Reserve: o.Reserve})
	}
	return &wire.Empty{}, nil
}

func (s *pluginServer) Fetch(ctx context.Context, _ *wire.Empty) (*wire.Empty, error) {
	if fetcher, ok := s.impl.(Fetcher); ok {
		return &wire.Empty{}, fetcher.Fetch(ctx)
	}
	return &wire.Empty{}, nil
}

func executableDigest() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(path)
	digest := sha256.Sum256(content)
	return hex.EncodeToString(digest[:]), err
}
