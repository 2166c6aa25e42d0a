package config_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ivfx/framework/config"
)

func TestLaTeXDoesNotBecomeControlCharacters(t *testing.T) {
	for _, command := range strings.Fields(`\times \text \theta \to \right \rho \rVert \neq \ne \nu \nabla \notin \nRightarrow \frac \boxed \underline \( \{`) {
		for _, text := range []string{command, "2 " + command + "3", "${1}" + command + "{x}", `\\` + command + " x"} {
			_, err := load(t, generator(`system = "`+text+`"`))
			wantError(t, err, command, "double the backslash")
		}
	}
}

func TestEscapesThatAreMeant(t *testing.T) {
	for written, want := range map[string]string{
		`"\n"`:                   "\n",
		`"\n\n"`:                 "\n\n",
		`"\nA:"`:                 "\nA:",
		`"\nQuestion:"`:          "\nQuestion:",
		`"\ndef \nuser \nnext"`:  "\ndef \nuser \nnext",
		`"\r\n\t1\"\u00e9"`:      "\r\n\t1\"é",
		`"\u000aeq \u0009imes"`:  "\neq \times",
		`"\\times \\neq \\\n"`:   `\times \neq \` + "\n",
		"<<E\n\\times \\frac\nE": `\times \frac` + "\n",
	} {
		equal(t, mustLoad(t, generator("system = "+written)).Generators[0].System, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# a comment\ngenerator \"x\" \"x\" {\n  system = <<-E\n    café\n    two\n  E\n}\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, saved := range []string{clean, crlf, "\ufeff" + crlf, utf16, strings.ReplaceAll(clean, "\n", "\r")} {
		equal(t, mustLoad(t, saved).Generators[0].System, "café\ntwo\n")
		formatted, err := config.Format("main.hcl", []byte(saved))
		if err != nil || string(formatted) != clean {
			t.Errorf("Format(%q) = %q, %v", saved, formatted, err)
		}
	}
	_, err := load(t, strings.Replace(clean, "é", "\xe9", 1))
	wantError(t, err, "main.hcl line 4 is not UTF-8")
}

func TestFormat(t *testing.T) {
	got, err := config.Format("a.hcl", []byte("locals {\na=1 # one\n    long=2\n}\n"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, string(got), "locals {\n  a    = 1 # one\n  long = 2\n}\n")

	_, err = config.Format("a.hcl", []byte("locals {\na = \n}\n"))
	wantError(t, err, "a.hcl line 2")
	_, err = config.Format("a.hcl", []byte("a = "+strings.Repeat("(", 10_000)))
	wantError(t, err, "nested")
}

// A file with a few words swapped, dropped or replaced either loads or names a line.
func TestDamagedFilesNameALine(t *testing.T) {
	paper, err := os.ReadFile("testdata/paper.hcl")
	if err != nil {
		t.Fatal(err)
	}
	words := regexp.MustCompile(`"[^"]*"|[\w.]+|\s+|.`).FindAllString(string(paper), -1)
	others := append(strings.Fields(`null [] {} [null] {a=null} true -1 "" for_each dynamic each.key toset([]) tolist([dataset.dapo]) dataset`), "")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		damaged := slices.Clone(words)
		for range 1 + rng.IntN(2) {
			from := [][]string{words, others}[rng.IntN(2)]
			damaged[rng.IntN(len(damaged))] = from[rng.IntN(len(from))]
		}
		if _, err := load(t, strings.Join(damaged, "")); err != nil {
			wantError(t, err, "main.hcl line")
		}
	}
}
