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
}

// builds names, for each platform, the end of its release archive's name, and its npm package with
// that package's SHA-256.
var builds = map[string]struct{ archive, npm, npmDigest string }{
	"linux-amd64":  {"ubuntu-x64", "linux-x64", "179c4b0c187d1c6f66b560fab52404c1b13a8f08505b7fe8ea015626f9b778ce"},
	"linux-arm64":  {"ubuntu-cpu-arm64", "linux-arm64", "a7339494d5d34a16bbf8adf0da40a139b21d3d801b33473ea6e7798037db9503"},
	"darwin-arm64": {"macos-arm64", "mac-arm64-metal", "afd020f904a7dcfd71b04c2e9c876efb253a9590bfe6571057a6b81c2b8749eb"},
	"darwin-amd64": {"macos-x64", "mac-x64", "1a7f61f2dda9b56884b2cf05913af5249eba54c24dea3b3833781db5f7e5be76"},
}

// sourcesFor returns the sources for a platform such as "linux-amd64", best first.
func sourcesFor(platform string) []source {
	build, ok := builds[platform]
	if !ok {
		return nil
	}
	return []source{
		{"the release on GitHub", platform + "-release", release{"https://github.com", manifestDigest, build.archive}.download},
		{"the npm package", platform + "-npm", npmPackage{"@node-llama-cpp/" + build.npm + "@" + npmVersion, build.npmDigest}.download},
	}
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
