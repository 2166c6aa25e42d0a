package vllm

import (
	"context"
	"net/http"
	"strconv"
	"strings"
)

// metrics is what a server's /metrics tells. A proxy or a flag may hide any of it.
type metrics struct {
	counts      bool    // it reports tokens
	tokens      float64 // read and generated so far
	cacheTokens int
	cacheType   string
}

func readMetrics(ctx context.Context, e endpoint) (m metrics) {
	text, _ := e.send(ctx, http.MethodGet, "/metrics", nil)
	for line := range strings.Lines(string(text)) {
		switch name, rest, _ := strings.Cut(line, "{"); name {
		case "vllm:prompt_tokens_total", "vllm:generation_tokens_total":
			count, _ := strconv.ParseFloat(strings.TrimSpace(rest[strings.LastIndex(rest, "}")+1:]), 64)
			m.counts, m.tokens = true, m.tokens+count
		case "vllm:cache_config_info": // one for each engine behind the server
			size, _ := strconv.Atoi(label(rest, "kv_cache_size_tokens"))
			m.cacheTokens, m.cacheType = m.cacheTokens+size, label(rest, "cache_dtype")
		}
	}
	return m
}

func label(labels, name string) string {
	_, value, _ := strings.Cut(","+labels, ","+name+`="`)
	value, _, _ = strings.Cut(value, `"`)
	return value
}
