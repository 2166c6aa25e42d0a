package vllm

import (
	"regexp"
	"strings"
)

// ServeLine returns `vllm serve` with some arguments, for a user to give to a shell.
func ServeLine(arguments ...string) string {
	line := "vllm serve"
	for _, argument := range arguments {
		line += " " + Quote(argument)
	}
	return line
}

// Quote protects a word from the shell, if it needs that.
func Quote(word string) string {
	if regexp.MustCompile(`^[\w./@:-]+$`).MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
