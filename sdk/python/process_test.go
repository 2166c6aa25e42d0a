package python

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/bufbuild/protocompile"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/descriptorpb"

	"ivfx/internal/testenv"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

// TestMain lets this binary be a host that is about to be killed.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "host" {
		os.Exit(m.Run())
	}
	ctx := context.Background()
	p, _ := host.Start(ctx, host.Command{Name: "block", Args: os.Args[2:], Log: os.Stdout})
	p.Configure(ctx, map[string]any{"file": sdk.File{}})
	v, _ := p.ValueFn(ctx)
	v.Score(ctx, []sdk.Prefix{{Problem: "gil"}})
}

func command(t *testing.T, args ...string) host.Command {
	return host.Command{Name: "block", Args: append(testenv.PythonSDK(t), args...)}
}

func equal(t *testing.T, got, want any, err error) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestGeneratedCodeMatchesTheProtoFile(t *testing.T) {
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{ImportPaths: []string{"../internal/wire"}}}
	files, err := compiler.Compile(t.Context(), "plugin.proto")
	if err != nil {
		t.Fatal(err)
	}
	want := protodesc.ToFileDescriptorProto(files[0])
	for _, message := range want.MessageType {
		for _, field := range message.Field {
			field.JsonName = nil
		}
	}
	args := command(t, "-c", "import sys, ivfx._wire.plugin_pb2 as pb; sys.stdout.buffer.write(pb.DESCRIPTOR.serialized_pb)").Args
	serialized, _ := exec.Command(args[0], args[1:]...).Output()
	got := new(descriptorpb.FileDescriptorProto)
	err = proto.Unmarshal(serialized, got)
	got.Name = want.Name
	equal(t, got, want, err)

	if code, _ := os.ReadFile("ivfx/_wire/plugin_pb2.py"); bytes.Contains(code, []byte("runtime_version")) {
		t.Error("the generated code refuses older releases of protobuf; generate it with protoc 3.21")
	}
}

func TestRunByHandItSaysHowToUseIt(t *testing.T) {
	args := command(t, "testdata/mirror.py").Args
	output, err := exec.Command(args[0], args[1:]...).CombinedOutput()
	testenv.WantError(t, fmt.Errorf("%v: %s", err, output), "exit status 1", `plugin "valuefn" "mirror" { command = [`, "file (file, required) A file.")
}

func TestPrintsAreOnlyLogged(t *testing.T) {
	var log bytes.Buffer
	c := command(t, "testdata/mirror.py")
	c.Log = &log
	testenv.StartPlugin(t, c).Close()
	equal(t, log.String(), "block: 1|1|unix|/nowhere|grpc\nblock: from C, with no end\n", nil)
}

func TestAFailedStartSaysWhy(t *testing.T) {
	const class = "import ivfx, dataclasses\n%s\nclass A(ivfx.ValueFn):\n  %s\n  score = len\nivfx.serve(A)"
	for script, want := range map[string]string{
		"import absent":                         "No module named 'absent'",
		"import ctypes; ctypes.string_at(0)":    "in string_at",
		"import ivfx; ivfx.serve(int)":          "derives from one of",
		"import ivfx; ivfx.serve(ivfx.Trainer)": "must define load and score and train",

		fmt.Sprintf(class, "", "n: int = 1"):                                 "mark it with @dataclass",
		fmt.Sprintf(class, "@dataclasses.dataclass", "n: bytes"):             "the setting n cannot be of type",
		fmt.Sprintf(class, "@dataclasses.dataclass", "n: int | None = None"): "a default other than None",
	} {
		_, err := host.Start(t.Context(), command(t, "-c", script))
		testenv.WantError(t, err, "block did not start", want)
	}
}

func TestItEndsWithAKilledHostWhileCHoldsTheGIL(t *testing.T) {
	cmd := exec.Command(os.Args[0], append([]string{"host"}, command(t, "testdata/mirror.py").Args...)...)
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var pids [2]int
	for lines := bufio.NewScanner(stdout); pids[1] == 0 && lines.Scan(); {
		fmt.Sscanf(lines.Text(), "block: %d %d", &pids[0], &pids[1])
	}
	cmd.Process.Kill()
	cmd.Wait()
	if pids[1] == 0 {
		t.Fatal("the plugin started no child")
	}
	testenv.AwaitExit(t, pids[:]...)
}

func TestOptionalCallsLoadNothing(t *testing.T) {
	p := testenv.StartPlugin(t, command(t, "testdata/forecaster.py"))
	if url := p.Schema.Settings[0]; !url.Remote || !url.Operational || url.Type != sdk.TypeString {
		t.Errorf("its setting is %+v", url)
	}
	if err := p.Expect(t.Context(), sdk.Outlook{Layers: []int{1, 15}, Reserve: 20 << 30}); err != nil {
		t.Error(err)
	}
	testenv.WantError(t, p.Fetch(t.Context()), "heard Outlook(layers=(1, 15), reserve=21474836480)")

	plain := testenv.StartPlugin(t, command(t, "testdata/dice.py"))
	if err := errors.Join(plain.Expect(t.Context(), sdk.Outlook{}), plain.Fetch(t.Context())); err != nil {
		t.Error(err)
	}
}
