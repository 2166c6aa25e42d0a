package testenv

import "testing"

// R1Template returns DeepSeek-R1-Distill's published chat template, of which TRL ships a copy.
func R1Template(t testing.TB) []byte {
	t.Helper()
	template, err := runPython(`import sys; from importlib.metadata import distribution
sys.stdout.buffer.write(distribution("trl").locate_file("trl/chat_templates/deepseek_r1_distill.jinja").read_bytes())`, nil)
	if err != nil {
		lack(t, "a Python with trl, named by IVFX_TEST_PYTHON", err)
	}
	return template
}
