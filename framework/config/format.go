package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Format returns src in HCL's canonical layout, as UTF-8 with LF line ends.
// It refuses a file that does not parse.
func Format(filename string, src []byte) ([]byte, error) {
	text, err := cleanText(filename, src)
	if err != nil {
		return nil, &Error{diags: blame(hcl.Range{}, "%v", err)}
	}
	files := sources{}
	if _, diags := files.parse(filename, text); diags.HasErrors() {
		return nil, &Error{diags: diags, files: files}
	}
	return hclwrite.Format(text), nil
}
