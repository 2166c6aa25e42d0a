package llamatest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// WithSoftwareVulkan runs the calling test again in a process where Mesa's software driver is
// Vulkan's only device, under some more variables. It returns true there, and false here.
// It skips the test where that driver is absent.
func WithSoftwareVulkan(t *testing.T, env ...string) bool {
	t.Helper()
	const marker = "IVFX_TEST_VULKAN"
	if os.Getenv(marker) != "" {
		return true
	}
	drivers, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
	if drivers == nil {
		t.Skip("this test needs lavapipe, from Debian's mesa-vulkan-drivers")
	}
	again := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	again.Env = slices.Concat(os.Environ(), []string{marker + "=1", "VK_ICD_FILENAMES=" + drivers[0], "XDG_RUNTIME_DIR=" + t.TempDir()}, env)
	output, err := again.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
	return false
}
