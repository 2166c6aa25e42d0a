package config_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	const n = 11_000
	repeat := strings.Repeat
	local := func(expr string) string { return block("locals", "x = "+expr) }
	chain := func(length int, first, next string) string {
		lines := []string{"x0 = " + first}
		for i := range length {
			lines = append(lines, fmt.Sprintf("x%d = %s", i+1, strings.ReplaceAll(next, "@", fmt.Sprint("local.x", i))))
		}
		return block("locals", lines...)
	}
	for name, test := range map[string]struct{ text, want string }{
		"size":             {repeat("#", 256<<10+1), "limit of 256 KiB"},
		"parentheses":      {local(repeat("(", n) + "1" + repeat(")", n)), "nested more than 64"},
		"false closers":    {local(repeat("(]", n)), "nested more than 64"},
		"blocks":           {repeat("a {\n", n), "nested more than 64"},
		"strings":          {local(repeat(`"${`, n) + "1" + repeat(`}"`, n)), "nested more than 64"},
		"sums":             {local("1" + repeat("+1", n)), "1000 operators"},
		"sums over lines":  {local("(1" + repeat("\n+1", n) + ")"), "1000 operators"},
		"sums in a for":    {local("{\nfor k in [] : k => 1" + repeat("\n+1", n) + "}"), "1000 operators"},
		"negations":        {local(repeat("!", n) + "true"), "1000 operators"},
		"conditionals":     {local(repeat("true ? 1 : ", n) + "1"), "1000 operators"},
		"splats":           {local("[]" + repeat("[*]", n)), "1000 operators"},
		"directives":       {local(`"` + repeat("%{if true}", n) + `"`), "1000 operators"},
		"heredoc":          {local("<<E\n" + repeat("a\n", n) + "E"), "10000 lines"},
		"range":            {local("range(1e9)"), "1024"},
		"product":          {local("setproduct(range(999), range(999), range(999))"), "10000 combinations"},
		"for_each":         {generator("for_each = concat(range(1000), range(1000, 2000))"), "limit is 1024"},
		"loops":            {local("[for r in [range(1000)] : [for a in r : [for b in r : [for c in r : 1]]]]"), "500000 elements"},
		"loops within try": {local(`try([for r in [range(1000)] : [for a in r : [for b in r : 1]]], 0)`), "500000 elements"},
		"doubling strings": {chain(60, `"a"`, `"${@}${@}"`), "500000 elements"},
		"widening lists":   {chain(9, "1", "["+repeat("@,", 100)+"]"), "500000 elements"},
		"deepening lists":  {chain(100, "1", "[@]"), "nested more than 64"},
		"squaring":         {chain(60, "10", "@ * @"), "too many digits"},
		"rows": {
			prelude + table("for_each = range(1000)", block(`dynamic "row"`, "for_each = range(1000)", "labels = [row.key]", "content {}")),
			"10000 blocks",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load(t, test.text)
			wantError(t, err, test.want)
			if len(err.Error()) > 2000 {
				t.Errorf("the error has %d bytes", len(err.Error()))
			}
		})
	}
}

func TestLongPlainFilesAreWithinTheLimits(t *testing.T) {
	var lines []string
	for i := range 2000 {
		lines = append(lines, fmt.Sprintf("x%d = local.list[%[1]d] + 1 # a comment", i))
	}
	list := "list = [" + strings.Repeat("-1, ", 2000) + "]"
	e := mustLoad(t, block("locals", append(lines, list)...)+generator("seed = local.x1999 + 5"))
	equal(t, e.Generators[0].Seed, 5)
}
