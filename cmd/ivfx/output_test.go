package main

import (
	"strings"
	"testing"
)

func TestJSONKeepsTagsReadable(t *testing.T) {
	var out strings.Builder
	if err := printAs("json", &out, "<think> a & b", nil); err != nil {
		t.Fatal(err)
	}
	if got, want := out.String(), "\"<think> a & b\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
