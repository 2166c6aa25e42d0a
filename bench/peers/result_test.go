package main

import (
	"strings"
	"testing"
)

func TestTheFasterPeerIsJudgedByTheTokenOnCommonRounds(t *testing.T) {
	r := row{name: "chat-16"}
	round := func(peer string, seconds float64, tokens int) result {
		return newResult(r, job{}, peer, map[string]timing{ours: {Seconds: 10, Tokens: 1000}, peer: {Seconds: seconds, Tokens: tokens}})
	}
	var table strings.Builder
	summarise(&table, []row{r}, []result{
		round("vllm", 20, 500), round("llama", 30, 1000), round("llama", 50, 1000), round("llama", 60, 1000),
	})
	for _, want := range []string{
		"vllm 1 1000 tokens in 10.0 s 500 tokens in 20.0 s 2.000 (2.000 to 2.000) 4.000 (4.000 to 4.000) chat-16",
		"5.000 (3.000 to 6.000) 5.000 (3.000 to 6.000) the faster peer",
	} {
		if !strings.Contains(strings.Join(strings.Fields(table.String()), " "), want) {
			t.Errorf("no %q in\n%s", want, &table)
		}
	}
}
