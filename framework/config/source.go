package config

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 256 << 10

// sources are the files of an experiment by name, kept so that errors can show their lines.
type sources map[string]*hcl.File

// Files returns path, or the .hcl files directly in it, in the order of their names.
func Files(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && filepath.Ext(name) == ".hcl" && name[0] != '.' {
			names = append(names, filepath.Join(path, name))
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("the folder %s holds no .hcl file", path)
	}
	return names, nil
}

// readText returns the clean text of a file.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	saved, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	return cleanText(path, saved)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// cleanText returns UTF-8 with no BOM and with LF line ends, since HCL would carry
// a heredoc's carriage returns into prompts.
func cleanText(name string, saved []byte) ([]byte, error) {
	if len(saved) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d KiB", name, maxFileBytes>>10)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text := []byte(lineEnds.Replace(string(decoded)))
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s line %d is not UTF-8 text; save the file as UTF-8", name, i+1)
		}
	}
	return text, nil
}

// parse adds a file of clean text, and returns its body.
func (s sources) parse(name string, text []byte) (*hclsyntax.Body, hcl.Diagnostics) {
	s[name] = &hcl.File{Bytes: text}
	if diags := screen(name, text); diags.HasErrors() {
		return nil, diags
	}
	file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	s[name] = file
	body := file.Body.(*hclsyntax.Body)
	guard(body)
	return body, nil
}

// parseExpression adds text that is one expression, under a name for its errors.
func (s sources) parseExpression(name string, text []byte) (hcl.Expression, hcl.Diagnostics) {
	s[name] = &hcl.File{Bytes: text}
	if diags := screen(name, text); diags.HasErrors() {
		return nil, diags
	}
	expr, diags := hclsyntax.ParseExpression(text, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	guard(expr)
	return expr, nil
}
