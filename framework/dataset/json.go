package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

const (
	maxDepth  = 64
	maxDigits = 4000 // in a number, once it is written without an exponent
)

// parseObject returns the JSON object that is all of text.
func parseObject(text []byte) (cty.Value, error) {
	const form = "each line must be one JSON object, from { to }"
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return cty.NilVal, errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	if text[0] != '{' {
		return cty.NilVal, fmt.Errorf("%s, but this one starts with %.20q", form, text)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var object any
	if err := decoder.Decode(&object); err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", form, err)
	}
	if rest := text[decoder.InputOffset():]; len(rest) > 0 {
		return cty.NilVal, fmt.Errorf("%s, but %.20q follows it", form, rest)
	}
	if half := halfCharacter(text); half != nil {
		return cty.NilVal, fmt.Errorf("%s is half of a character; restore the other half, or remove it", half)
	}
	return toValue(object, 1)
}

// surrogates matches an escaped backslash, a surrogate pair, or (as a group) half of a pair.
var surrogates = regexp.MustCompile(`\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|(u[dD][89a-fA-F]..))`)

// halfCharacter returns the first escape that encoding/json would silently turn into U+FFFD.
func halfCharacter(text []byte) []byte {
	if !bytes.Contains(text, []byte(`\ud`)) && !bytes.Contains(text, []byte(`\uD`)) {
		return nil
	}
	for _, match := range surrogates.FindAllSubmatch(text, -1) {
		if match[1] != nil {
			return match[0]
		}
	}
	return nil
}

func toValue(decoded any, depth int) (value cty.Value, err error) {
	if depth > maxDepth {
		return value, fmt.Errorf("the record is nested more than %d deep", maxDepth)
	}
	switch decoded := decoded.(type) {
	case string:
		return cty.StringVal(decoded), nil
	case bool:
		return cty.BoolVal(decoded), nil
	case json.Number:
		return toNumber(string(decoded))
	case []any:
		elements := make([]cty.Value, len(decoded))
		for i, element := range decoded {
			if elements[i], err = toValue(element, depth+1); err != nil {
				return value, err
			}
		}
		return cty.TupleVal(elements), nil
	case map[string]any:
		fields := make(map[string]cty.Value, len(decoded))
		for name, field := range decoded {
			if fields[name], err = toValue(field, depth+1); err != nil {
				return value, err
			}
		}
		return cty.ObjectVal(fields), nil
	}
	return cty.NullVal(cty.DynamicPseudoType), nil
}

// toNumber keeps every digit. It has HCL's own 512 bits where those suffice,
// so that 0.1 in a record equals 0.1 in an expression.
func toNumber(text string) (cty.Value, error) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	shift, _ := strconv.ParseInt(exponent, 10, 16) // 0 if there is none, and the bound if it is past it
	digits := len(mantissa) + int(max(shift, -shift))
	if digits > maxDigits {
		return cty.NilVal, fmt.Errorf("the number %.20s has more than %d digits; put it in quotes", text, maxDigits)
	}
	const bitsPerDigit = 4
	number, _, err := big.ParseFloat(text, 10, uint(max(512, bitsPerDigit*digits)), big.ToNearestEven)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.NumberVal(number), nil
}
