// Package llamalib finds llama.cpp, installs it if need be, and loads it into this process for yzma.
// It also finds the GPUs that the process may use, and loads their back end.
package llamalib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
)

// libraryVariable names a folder that holds the user's own build.
const libraryVariable = "IVFX_LLAMA_LIB"

var (
	loading sync.Mutex // guards loaded
	loaded  *library
)

// Load makes yzma's llama package ready to use. It takes llama.cpp from dir, or if that is empty
// from $IVFX_LLAMA_LIB; a folder so named must work. Otherwise it looks in the cache, and then
// downloads a release or, failing that, an npm package.
//
// A process holds one llama.cpp: after a success, Load only refuses a different folder.
func Load(ctx context.Context, dir string) error {
	return load(ctx, cmp.Or(dir, os.Getenv(libraryVariable)), sourcesFor(runtime.GOOS+"-"+runtime.GOARCH))
}

func load(ctx context.Context, dir string, sources []source) (err error) {
	loading.Lock()
	defer loading.Unlock()
	if dir == "" {
		if loaded == nil {
			loaded, err = openFirst(ctx, sources)
		}
		return err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if loaded == nil {
		if loaded, err = open(dir); err != nil {
			return fmt.Errorf("cannot use the llama.cpp in %s: %w; name a folder with the shared libraries of llama.cpp v%s, or name none (and unset %s) to have them downloaded",
				dir, err, llamaVersion, libraryVariable)
		}
	}
	if loaded.dir != dir {
		return fmt.Errorf("cannot load llama.cpp from %s: this process already has the one in %s", dir, loaded.dir)
	}
	return nil
}

// openFirst opens the first source that works on this machine, trying installed ones before the rest.
func openFirst(ctx context.Context, sources []source) (*library, error) {
	cache, err := CacheDir()
	if err != nil {
		return nil, err
	}
	var installed, missing []source
	for _, s := range sources {
		if s.installed(cache) {
			installed = append(installed, s)
		} else {
			missing = append(missing, s)
		}
	}
	var tried strings.Builder
	for _, s := range append(installed, missing...) {
		if err := s.install(ctx, cache); err != nil {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			fmt.Fprintf(&tried, "\n  %s: %v", s.name, err)
			continue
		}
		lib, err := open(s.dir(cache))
		if err == nil {
			lib.source, lib.cache = &s, cache
			return lib, nil
		}
		fmt.Fprintf(&tried, "\n  %s, in %s (delete that to download it again): %v", s.name, s.dir(cache), err)
	}
	return nil, fmt.Errorf("found no llama.cpp v%s for %s/%s that works, in the cache %s or by download%s\n"+
		"Run once where GitHub can be reached or npm works, or build that version with -DBUILD_SHARED_LIBS=ON and set %s to the folder of its libraries",
		llamaVersion, runtime.GOOS, runtime.GOARCH, cache, &tried, libraryVariable)
}

// Symbol returns the address of a function of libggml-base, for those that yzma does not bind.
func Symbol(name string) (uintptr, error) {
	loading.Lock()
	defer loading.Unlock()
	if loaded == nil {
		return 0, errors.New("llama.cpp is not loaded yet")
	}
	return purego.Dlsym(loaded.handles["ggml-base"], name)
}
