package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"ivfx/sdk"
)

// A field ties an attribute to the Go value that it sets.
type field struct {
	sdk.Setting
	set   func(cty.Value) error                      // its error reads on from the attribute's name
	parse func(*hclsyntax.Attribute) hcl.Diagnostics // instead of set, for what cannot be evaluated yet
}

func (f field) doc(text string) field { f.Doc = text; return f }
func (f field) required() field       { f.Required = true; return f }

func (f field) fill(b *Block, values map[string]cty.Value) hcl.Diagnostics {
	value, given := values[f.Name]
	if !given && f.Required {
		return b.blame(f.Name, "%s is required", f.Name)
	}
	if given {
		if err := f.set(value); err != nil {
			return b.blame(f.Name, "%s %v", f.Name, err)
		}
	}
	return nil
}

func fieldNames(fields []field) []string {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}

// custom is a field that set decodes by itself.
func custom(name string, set func(cty.Value) error) field {
	return field{Setting: sdk.Setting{Name: name}, set: set}
}

// unevaluated is a field that parse reads from its syntax.
func unevaluated(name string, parse func(*hclsyntax.Attribute) hcl.Diagnostics) field {
	return field{Setting: sdk.Setting{Name: name}, parse: parse}
}

// bind is a field that sets *to, if check accepts the value. The check may be nil.
// What *to holds now is the default, unless check refuses it: then it stands for "not set".
func bind[T any](name string, t sdk.Type, to *T, check func(T) error) field {
	if check == nil {
		check = func(T) error { return nil }
	}
	f := custom(name, func(value cty.Value) error {
		if err := decodeValue(value, t, to); err != nil {
			return err
		}
		return check(*to)
	})
	f.Type = t
	if check(*to) == nil {
		f.Default, _ = json.Marshal(*to)
	}
	return f
}

func integer(name string, to *int, least, most int) field {
	return bind(name, sdk.TypeInt, to, between(least, most))
}

func oneOf[T ~string](name string, to *T, choices ...T) field {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	return bind(name, sdk.TypeString, to, func(choice T) error {
		if !slices.Contains(choices, choice) {
			return fmt.Errorf("cannot be %q%s", choice, suggest(string(choice), words))
		}
		return nil
	})
}

// filePath is a field that names a file, relative to dir.
func filePath(name string, to *string, dir string) field {
	return field{Setting: sdk.Setting{Name: name, Type: sdk.TypeFile}, set: func(value cty.Value) (err error) {
		if err = decodeValue(value, sdk.TypeFile, to); err == nil {
			*to, err = locate(dir, *to)
		}
		return err
	}}
}

// blockRef is a field that refers to a block of the kind after which it is named.
func blockRef[T any](kind string, to **T) field {
	return field{Setting: sdk.Setting{Name: kind, Type: "reference"}, set: func(value cty.Value) error {
		r, _ := asReference(value)
		target, ok := r.target.(*T)
		if !ok {
			return notReference(value, kind+".NAME")
		}
		*to = target
		return nil
	}}
}

// Bounds on counts, far above real use.
const (
	MaxSamples  = 1 << 16 // of one problem
	maxTokens   = 1 << 24
	maxProblems = 1 << 30
	maxLayer    = 1 << 12
)

func between[T int | float64](least, most T) func(T) error {
	return func(x T) error {
		if x < least || x > most {
			return fmt.Errorf("must be from %v to %v, not %v", least, most, x)
		}
		return nil
	}
}

var errEmpty = errors.New("must not be empty")

func notEmpty(text string) error {
	if text == "" {
		return errEmpty
	}
	return nil
}
