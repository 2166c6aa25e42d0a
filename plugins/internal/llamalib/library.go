package llamalib

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ebitengine/purego"
	"github.com/hybridgroup/yzma/pkg/llama"
	"github.com/hybridgroup/yzma/pkg/loader"
)

// The only versions whose structs are laid out as yzma's are.
const (
	llamaVersion = "0.9.0"
	ggmlVersion  = "0.29.0"
)

// parts are the shared libraries that yzma opens, each after those that it needs.
var parts = []string{"ggml-base", "ggml", "llama"}

// A library is one build of llama.cpp, mapped into this process. Its maps are keyed by part.
type library struct {
	dir     string
	source  *source // nil for a folder that the user named
	cache   string  // that holds the source
	files   map[string]string
	handles map[string]uintptr
}

// open loads the build in dir, checks its version, and only then hands it to yzma.
func open(dir string) (_ *library, err error) {
	// Otherwise an abort starts a debugger. ggml reads this as it is loaded; os.Setenv reaches C's
	// environment even without cgo, through purego.
	if err := os.Setenv("GGML_NO_BACKTRACE", "1"); err != nil {
		return nil, err
	}
	lib := &library{dir: dir, files: map[string]string{}, handles: map[string]uintptr{}}
	defer func() {
		if err != nil {
			for _, handle := range lib.handles {
				purego.Dlclose(handle)
			}
		}
	}()
	for _, part := range parts {
		if lib.files[part], err = findPart(dir, part); err != nil {
			return nil, err
		}
		handle, err := purego.Dlopen(lib.files[part], purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err != nil {
			return nil, err
		}
		lib.handles[part] = handle
	}
	if err := checkVersion(lib.version("llama", "llama_version"), lib.version("ggml-base", "ggml_version")); err != nil {
		return nil, err
	}
	if err := lib.bind(); err != nil {
		return nil, err
	}
	return lib, lib.start()
}

// findPart returns a part's file: libllama.so, or else one such as libllama.metal.v0.9.0.dylib.
func findPart(dir, part string) (string, error) {
	plain := loader.GetLibraryFilename(dir, part)
	if _, err := os.Stat(plain); err == nil {
		return plain, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "lib"+part+".") && isLibrary(entry.Name()) {
			return filepath.Join(dir, entry.Name()), nil
		}
	}
	return "", fmt.Errorf("it has no %s", filepath.Base(plain))
}

func (l *library) version(part, function string) string {
	address, err := purego.Dlsym(l.handles[part], function)
	if err != nil {
		return "unknown"
	}
	var version func() string
	purego.RegisterFunc(&version, address)
	return version()
}

// checkVersion allows "-dev", which builds of the release's own source carry too.
func checkVersion(llama, ggml string) error {
	if strings.TrimSuffix(llama, "-dev") != llamaVersion || strings.TrimSuffix(ggml, "-dev") != ggmlVersion {
		return fmt.Errorf("its version is %s with ggml %s, and only %s with ggml %s fits", llama, ggml, llamaVersion, ggmlVersion)
	}
	return nil
}

// bind points yzma at the files that are already open, through links with the plain names it wants.
func (l *library) bind() error {
	links, err := os.MkdirTemp("", "ivfx-llama-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(links)
	for part, file := range l.files {
		if err := os.Symlink(file, loader.GetLibraryFilename(links, part)); err != nil {
			return err
		}
	}
	return llama.Load(links)
}

// start loads the back ends, of which ggml picks the best for this CPU.
func (l *library) start() error {
	llama.LogSet(logCallback())
	if _, err := os.Stat(backendFile(l.dir, string(Vulkan))); err == nil {
		narrowVulkan() // FindGPUs reports its error, if Vulkan is wanted
	}
	// Back ends come first, since BackendInit searches the working directory if it finds none loaded.
	if err := llama.GGMLBackendLoadAllFromPath(l.dir); err != nil {
		return err
	}
	if llama.GGMLBackendDeviceByType(llama.GGMLBackendDeviceTypeCPU) == 0 {
		return errors.Join(errors.New("it has no CPU back end (libggml-cpu) that loads here"), errors.Join(llama.GGMLBackendLoadErrors(l.dir)...))
	}
	llama.BackendInit()
	return nil
}

func backendFile(dir, name string) string { return loader.GetLibraryFilename(dir, "ggml-"+name) }

// loadBackend registers one back end, from this build's folder or another's.
func (l *library) loadBackend(dir, name string) error {
	file := backendFile(dir, name)
	if _, err := purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_LOCAL); err != nil {
		return err // ggml would not say what is missing
	}
	var load func(path string) uintptr
	purego.RegisterLibFunc(&load, l.handles["ggml"], "ggml_backend_load")
	load(file) // one that fails to start registers no device
	return nil
}
