package tokenizer

import (
	"regexp"
	"strings"
)

// MatchAny matches the leftmost of the texts, and the longest there.
func MatchAny(texts []string) *regexp.Regexp {
	choices := []string{`[^\s\S]`} // matches nothing, where an empty pattern would match everywhere
	for _, text := range texts {
		choices = append(choices, regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd")))
	}
	pattern := regexp.MustCompile(strings.Join(choices, "|"))
	pattern.Longest()
	return pattern
}
