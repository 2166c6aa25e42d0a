package host_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"ivfx/internal/testenv"
	"ivfx/sdk"
	"ivfx/sdk/internal/wire"
)

// A forecaster fails to fetch, with the outlook that it was given.
type forecaster struct {
	climber
	URL     string `json:"url" ivfx:"remote"`
	outlook sdk.Outlook
}

func (f *forecaster) Expect(o sdk.Outlook)        { f.outlook = o }
func (f *forecaster) Fetch(context.Context) error { return fmt.Errorf("heard %v", f.outlook) }

type describer struct{ wire.UnimplementedPluginServer }

func (describer) Describe(context.Context, *wire.Empty) (*wire.Schema, error) {
	return &wire.Schema{}, nil
}

// serveRequiredCalls is a plugin whose SDK has never heard of the optional ones.
func serveRequiredCalls() {
	service := wire.Plugin_ServiceDesc
	service.Methods = slices.DeleteFunc(service.Methods, func(m grpc.MethodDesc) bool { return m.MethodName == "Expect" || m.MethodName == "Fetch" })
	register := func(server *grpc.Server) { server.RegisterService(&service, describer{}) }
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake, GRPCServer: plugin.DefaultGRPCServer,
		Plugins: plugin.PluginSet{wire.Name: &wire.Transport{Register: register}},
	})
}

func TestOptionalCallsReachAPluginThatWantsThem(t *testing.T) {
	p := testenv.StartPlugin(t, command("forecaster"))
	err := p.Expect(t.Context(), sdk.Outlook{Layers: []int{1, 15}, Reserve: 20 << 30})
	equal(t, p.Schema.Settings, []sdk.Setting{{Name: "url", Type: sdk.TypeString, Default: []byte(`""`), Operational: true, Remote: true}}, err)
	testenv.WantError(t, p.Fetch(t.Context()), "block.forecaster: heard {[1 15] 21474836480}")
}

func TestOptionalCallsSucceedOnAPluginThatLacksThem(t *testing.T) {
	for _, role := range []string{"generator", "required calls"} {
		p := testenv.StartPlugin(t, command(role))
		if err := p.Expect(t.Context(), sdk.Outlook{Layers: []int{1}}); err != nil {
			t.Errorf("%s: %v", role, err)
		}
		if err := p.Fetch(t.Context()); err != nil {
			t.Errorf("%s: %v", role, err)
		}
	}
}
