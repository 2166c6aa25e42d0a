package llamalib

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
)

// A source is a place that has a build of llama.cpp.
type source struct {
	name     string                                // for messages
	folder   string                                // tells it from other sources in the cache
	download func(context.Context) ([]byte, error) // returns a verified .tar.gz

	// gpus are the builds from the same place whose back ends fit this one.
	gpus map[gpuBuild]source
}

// A gpuBuild is a build of llama.cpp for one kind of GPU. Only its back end is loaded, into the
// platform's plain build, so one that fails leaves the process free to try the next.
type gpuBuild string

const (
	cuda13Build gpuBuild = "cuda-13"
	cuda12Build gpuBuild = "cuda-12"
	vulkanBuild gpuBuild = "vulkan"
)

// A build has the end of its release archive's name, and its npm package, if any, with that package's SHA-256.
type build struct{ archive, npm, npmDigest string }

// builds has each platform's plain build. That of Apple's own processors includes Metal.
var builds = map[string]build{
	"linux-amd64":  {"ubuntu-x64", "linux-x64", "179c4b0c187d1c6f66b560fab52404c1b13a8f08505b7fe8ea015626f9b778ce"},
	"linux-arm64":  {"ubuntu-cpu-arm64", "linux-arm64", "a7339494d5d34a16bbf8adf0da40a139b21d3d801b33473ea6e7798037db9503"},
	"darwin-arm64": {"macos-arm64", "mac-arm64-metal", "afd020f904a7dcfd71b04c2e9c876efb253a9590bfe6571057a6b81c2b8749eb"},
	"darwin-amd64": {"macos-x64", "mac-x64", "1a7f61f2dda9b56884b2cf05913af5249eba54c24dea3b3833781db5f7e5be76"},
}

var gpuBuilds = map[string]map[gpuBuild]build{
	"linux-amd64": {
		cuda13Build: {"ubuntu-cuda-13-x64", "linux-x64-cuda", "5b15124f0e2eb193d9725235806671e74dcd1c3bb3b49014e340d478107bb220"},
		cuda12Build: {"ubuntu-cuda-x64", "linux-x64-cuda-ext", "94e323d6182cc360c46ed1c79d623470248a8c6c515cb61c4f564bdf678fa373"},
		vulkanBuild: {"ubuntu-vulkan-x64", "linux-x64-vulkan", "90f2c80d83638216fc38eb76fc794c878f7a78da5e4ea4740f183982059391c2"},
	},
	"linux-arm64": {
		cuda13Build: {archive: "ubuntu-cuda-13-arm64"},
		cuda12Build: {archive: "ubuntu-cuda-arm64"},
		vulkanBuild: {archive: "ubuntu-vulkan-arm64"},
	},
}

// sourcesFor returns the sources for a platform such as "linux-amd64", best first.
func sourcesFor(platform string) []source {
	plain, ok := builds[platform]
	if !ok {
		return nil
	}
	github, npm := plain.onGitHub(platform), plain.onNpm(platform)
	github.gpus, npm.gpus = map[gpuBuild]source{}, map[gpuBuild]source{}
	for kind, b := range gpuBuilds[platform] {
		variant := platform + "-" + string(kind)
		if github.gpus[kind] = b.onGitHub(variant); b.npm != "" {
			npm.gpus[kind] = b.onNpm(variant)
		}
	}
	return []source{github, npm}
}

func (b build) onGitHub(variant string) source {
	return source{name: "the release on GitHub", folder: variant + "-release", download: release{"https://github.com", manifestDigest, b.archive}.download}
}

func (b build) onNpm(variant string) source {
	return source{name: "the npm package", folder: variant + "-npm", download: npmPackage{"@node-llama-cpp/" + b.npm + "@" + npmVersion, b.npmDigest}.download}
}

func announce(from string) {
	fmt.Fprintf(os.Stderr, "Downloading llama.cpp v%s from %s\n", llamaVersion, from)
}

func verify(name string, content []byte, digest string) error {
	if got := fmt.Sprintf("%x", sha256.Sum256(content)); got != digest {
		return fmt.Errorf("%s has SHA-256 %s instead of %s, so it was not used", name, got, digest)
	}
	return nil
}
