package config_test

import "testing"

func TestVarsTakeTheTypeOfTheirVariable(t *testing.T) {
	for _, test := range []struct{ declaration, given, want string }{
		{"default = 1", "2.5", "2.5"},
		{"default = true", "false", "false"},
		{`default = "a"`, "007", `"007"`},
		{`default = "a"`, `[a\times`, `"[a\\times"`},
		{"default = null", "7", `"7"`},
		{"", "7", `"7"`},
		{"type = number", "7", "7"},
		{"default = [1]", "[8, 32]", "[8,32]"},
		{"default = [1]", "8, 32", "[8,32]"},
		{"default = [1]", "8", "[8]"},
		{"default = [1]", "", "[]"},
		{"default = []", "[1, 2]", "[1,2]"},
		{`default = ["a"]`, "x,007", `["x","007"]`},
		{`default = [1, "a"]`, `[2, "b"]`, `[2,"b"]`},
		{"type = set(number)", "[2, 1, 2]", "[1,2]"},
		{"default = { a = 1 }", "{ a = 2, b = 3 }", `{"a":2,"b":3}`},
		{`default = { a = 1, b = "x" }`, `{ a = 2, b = "y" }`, `{"a":2,"b":"y"}`},
	} {
		e := mustLoad(t, block(`variable "v"`, test.declaration)+generator("system = jsonencode(var.v)"), "v="+test.given)
		equal(t, e.Generators[0].System, test.want)
	}
}

func TestBadVars(t *testing.T) {
	const text = "variable \"problems\" { default = 1 }\nvariable \"layers\" { default = [1] }"
	for given, want := range map[string]string{
		"problem=2":     `did you mean "problems"?`,
		"problems=many": "--var problems must be of type number",
		"problems=inf":  "infinite",
		"layers=1,x":    "--var layers must be of type list(number)",
		"layers=[1,":    "--var layers line 1",
		"layers=[1/0]":  "division by zero",
	} {
		_, err := load(t, text, given)
		wantError(t, err, want)
	}
}
