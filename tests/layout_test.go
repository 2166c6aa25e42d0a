package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers are the packages of the framework. Each may import only those before it.
var layers = strings.Fields("answer stats hub store config dataset grade plugin tree value label search table report plan run cluster")

func within(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

func layer(pkg string) int {
	return slices.IndexFunc(layers, func(name string) bool { return within(pkg, "framework/"+name) })
}

// allowed reports whether a file of one package may import another package of this module.
func allowed(from, to string, test bool) bool {
	switch {
	case within(to, "internal"): // fakes and fixtures stay out of the product
		return test || within(from, "internal") || within(from, "bench")
	case within(to, "sdk") || test && (from == to || to == "conformance"):
		return true
	case within(from, "sdk"):
		return false
	case within(from, "framework"):
		return layer(to) >= 0 && (layer(to) < layer(from) || test) || within(to, from+"/internal")
	case within(from, "plugins"):
		return within(to, "plugins/internal")
	case within(from, "conformance"):
		return within(to, "conformance")
	}
	return true
}

func TestImportRule(t *testing.T) {
	module, imports := os.DirFS(".."), 0
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		from := path.Dir(name)
		if within(from, "framework") && layer(from) < 0 {
			t.Errorf("%s has no place among the layers", from)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			to, ours := strings.CutPrefix(imported, "ivfx/")
			if imports++; imported == "C" || ours && !allowed(from, to, strings.HasSuffix(name, "_test.go")) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("read %d imports: %v", imports, err)
	}
}

func TestImportRuleRefuses(t *testing.T) {
	for _, pair := range [][2]string{
		{"framework/tree", "framework/value"}, {"framework/run", "plugins/searchers/bon"},
		{"plugins/valuefns/ivf", "framework/store"}, {"plugins/valuefns/ivf", "plugins/valuefns/rim"},
		{"sdk/host", "framework/config"}, {"conformance", "framework/run"}, {"cmd/ivfx", "internal/fake"},
	} {
		if allowed(pair[0], pair[1], false) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
