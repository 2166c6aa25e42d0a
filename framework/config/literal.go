package config

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var (
	// escape matches a backslash with the whole word, or else the character, that follows it.
	escape = regexp.MustCompile(`\\([A-Za-z][A-Za-z0-9]*|.)`)

	validEscape = regexp.MustCompile(`^\\([nrt"\\]|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)

	// latexCommand matches what HCL would silently read as a control character and some letters.
	// A word rarely follows a tab or a carriage return, but often a newline, as in "\ndef",
	// so only the commands that start with n are listed.
	latexCommand = regexp.MustCompile(`^\\([tr][a-z][A-Za-z]*|rVert|n(?:` +
		`abla|atural|e|eq|eg|eg(?:thin|med|thick)space|earrow|warrow|i|u|ot|otin|otag|otni|` +
		`ewline|ewpage|ewcommand|ewenvironment|ewtheorem|oindent|olimits|onumber|obreak|` +
		`orm|ormalsize|ormalfont|icefrac|ull|um|mid|parallel|cong|sim|approx|equiv|exists|` +
		`less|gtr|[lg]eq(?:q|slant)?|su[bp]set(?:eqq?)?|(?:prec|succ)(?:eq)?|[vV][dD]ash|` +
		`(?:[lL]eft|[rR]ight|[lL]eftright)arrow|triangle(?:left|right)(?:eq)?|short(?:mid|parallel)` +
		`))(?:\d|$)`)

	hugeNumber = regexp.MustCompile(`[eE][+-]?0*[1-9]\d{3}|\d{300}`)
)

var controlEscapes = map[byte]struct{ name, code string }{
	'n': {"a newline", `\u000a`},
	'r': {"a carriage return", `\u000d`},
	't': {"a tab", `\u0009`},
}

// checkLiterals refuses LaTeX with single backslashes in quotes, and numbers too long to print.
func checkLiterals(tokens hclsyntax.Tokens) (diags hcl.Diagnostics) {
	for _, token := range tokens {
		switch {
		case len(diags) > maxDiagnostics:
			return diags
		case token.Type == hclsyntax.TokenQuotedLit:
			diags = append(diags, checkEscapes(token)...)
		case token.Type == hclsyntax.TokenNumberLit && hugeNumber.Match(token.Bytes):
			diags = append(diags, blame(token.Range, "this number has too many digits")...)
		}
	}
	return diags
}

func checkEscapes(token hclsyntax.Token) hcl.Diagnostics {
	const fix = "double the backslash, or use a heredoc (<<-EOT), where backslashes are plain text"
	for _, written := range escape.FindAllString(string(token.Bytes), -1) {
		if latexCommand.MatchString(written) {
			control, rest := controlEscapes[written[1]], strings.TrimRight(written[2:], "0123456789")
			return blame(token.Range, "%s in quotes would become %s and %q. For LaTeX, %s. For %[2]s, write %[5]s",
				written, control.name, rest, fix, control.code+rest)
		}
		if !validEscape.MatchString(written) {
			return blame(token.Range, "%s is not an escape sequence; %s", written, fix)
		}
	}
	return nil
}
