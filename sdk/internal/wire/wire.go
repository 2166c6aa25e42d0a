// Package wire is the gRPC protocol between the host and its plugins.
package wire

//go:generate protoc --go_out=paths=source_relative:. --go-grpc_out=paths=source_relative:. plugin.proto

// Python's code comes from protoc 3.21, whose output runs on every protobuf from 3.20. Later ones refuse older runtimes.
//go:generate protoc -Iivfx/_wire=. --python_out=../../python --pyi_out=../../python ivfx/_wire/plugin.proto

import (
	"context"
	"sync"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

const (
	// MaxMessage bounds one message, in place of gRPC's 4 MiB.
	MaxMessage = 1 << 30

	// Window is a fixed flow-control window, which spares each call gRPC's bandwidth probes.
	Window = 16 << 20

	// Buffer is how much is read or written in one system call, in place of gRPC's 32 KiB.
	Buffer = 256 << 10

	// Lifeline is the descriptor of a pipe that the host holds open and never writes to.
	// A plugin ends its process group when it reads the end of it.
	Lifeline = 3

	// Name is the one entry in go-plugin's set of plugins.
	Name = "ivfx"
)

// Handshake holds the protocol's version, which plugin.proto's package repeats.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "IVFX_PLUGIN",
	MagicCookieValue: "1",
}

// Ballast keeps memory that is never touched, but counts as live. Without it, a process
// with a small heap collects its garbage after every few megabytes of states, at half the speed.
var Ballast = sync.OnceValue(func() []byte { return make([]byte, 16<<20) })

// gRPC's own pool gives a whole megabyte, and clears it, for any message above 32 KiB, as are most with states.
func init() {
	pool, _ := mem.NewBinaryTieredBufferPool(8, 10, 12, 14, 15, 16, 17, 18, 19, 20)
	experimental.SetDefaultBufferPool(pool)
}

// Transport hands go-plugin's server or connection to the side that uses it.
type Transport struct {
	plugin.NetRPCUnsupportedPlugin
	Register func(*grpc.Server)
}

func (t *Transport) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	t.Register(server)
	return nil
}

func (*Transport) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// Map converts a list between its wire form and the SDK's. An empty list becomes nil.
func Map[From, To any](from []From, convert func(From) To) []To {
	if len(from) == 0 {
		return nil
	}
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

// Ints converts between lists of int and of int64.
func Ints[To, From int | int64](from []From) []To {
	return Map(from, func(n From) To { return To(n) })
}

// Vectors converts between lists of hidden states and of their bytes.
func Vectors[To, From ~[]byte](from []From) []To {
	return Map(from, func(v From) To { return To(v) })
}
