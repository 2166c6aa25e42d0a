package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ivfx/internal/fake"
	"ivfx/sdk"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"ivfx": main,
		"walker": func() {
			sdk.Serve(sdk.Plugin{Type: "walker", Revision: "1" + os.Getenv("EDIT"), Impl: fake.FaultyWalker()})
		},
		"witness": func() {
			sdk.Serve(sdk.Plugin{Type: "witness", Revision: "1", Impl: &fake.Witness{Walker: fake.Walker{Height: 6}}})
		},
		"owner": func() {
			sdk.Serve(sdk.Plugin{Type: "owner", Revision: "1", Impl: &fake.Owner{Witness: fake.Witness{Walker: fake.Walker{Height: 6}}}})
		},
		"marker": func() { sdk.Serve(sdk.Plugin{Type: "marker", Revision: "1", Impl: &fake.Marker{}}) },
		"judge":  func() { sdk.Serve(sdk.Plugin{Type: "judge", Revision: "1", Impl: &fake.Judge{Slope: 1}}) },
	})
}

// TestScripts runs the command as users do. Each script starts among the files of
// testdata/walk, with $REPO naming the checkout, and the user's own caches and network.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update, RequireExplicitExec: true,
		Condition: func(name string) (bool, error) {
			if name != "public-data" {
				return false, fmt.Errorf("there is no condition %q", name)
			}
			_, err := os.Stat(filepath.Join(repo, "..", "shared", "data"))
			return err == nil, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			return errors.Join(inheritEnvironment(env), os.CopyFS(env.WorkDir, os.DirFS("testdata/walk")))
		},
	})
}

func inheritEnvironment(env *testscript.Env) error {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); env.Getenv(name) == "" || name == "HOME" {
			env.Setenv(name, value)
		}
	}
	return nil
}
