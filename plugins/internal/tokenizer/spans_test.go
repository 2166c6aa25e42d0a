package tokenizer

import (
	"slices"
	"testing"

	"ivfx/plugins/internal/gguf"
)

func TestSpansAreCutAtTheTokensThatTheyMayHold(t *testing.T) {
	for _, c := range []struct {
		span Span
		runs []string
		ids  []int32 // 0 for a run
	}{
		{Span{Text: "<s>a<tag>b"}, []string{" a", " b"}, []int32{1, 0, 2, 0}},
		{Span{Text: "a<end> \nb"}, []string{" a", " b"}, []int32{1, 0, 3, 0}},
		{Span{Text: "a<s>b<tag>", Quoted: true}, []string{" a<s>b"}, []int32{1, 0, 2}},
		{Span{Text: "a<tag><think>", Quoted: true, Reserved: "<tag><think>"}, []string{" a<", "tag>"}, []int32{1, 0, 0, 4}},
	} {
		var runs []string
		ids := NewCutter(Rules{
			Added: map[string]Added{
				"<s>": {ID: 1, Special: true}, "<tag>": {ID: 2}, "<end>": {ID: 3, StripsRight: true}, ThinkOpen: {ID: 4, Special: true}, "": {ID: 5},
			},
			BOS: 1, AddsBOS: true, Prefix: gguf.PrefixAlways,
			AppendRun: func(ids []int32, run string) []int32 {
				runs = append(runs, run)
				return append(ids, 0)
			},
		}).Append(nil, c.span)
		if !slices.Equal(runs, c.runs) || !slices.Equal(ids, c.ids) {
			t.Errorf("%+v gave the runs %q and the ids %v, want %q and %v", c.span, runs, ids, c.runs, c.ids)
		}
	}
}
