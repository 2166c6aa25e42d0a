package conformance

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// twin returns a toy whose neighbouring layers are as alike as a real model's.
func twin(fault string, settings map[string]any) Subject {
	s := subject("toy", fault)
	s.Settings = map[string]any{"rounding": 0.01, "residual": 20}
	for name, value := range settings {
		s.Settings[name] = value
	}
	return s
}

func TestTwoBackEndsOfOneModelAgree(t *testing.T) {
	for weights := range 4 {
		same := map[string]any{"weights": weights}
		report := Compare(t.Context(), twin("engine", same), twin("", same))
		if !report.Passed || report.Count(Skipped) > 0 || len(report.Agreement) != 6 {
			t.Fatal(report)
		}
		for _, a := range report.Agreement {
			if a.States < 3 || a.LeastCosine < 0.999 || a.MeanCosine >= 1 || a.LeastNorm < 0.98 || !strings.Contains(report.String(), a.String()) {
				t.Errorf("%s, in\n%s", a, report)
			}
		}
	}
}

func TestComparisonFindsWhatOnePluginCannotShow(t *testing.T) {
	const (
		encodes   = "encodes prompts as the reference does"
		predicts  = "gives the reference's log-probabilities"
		rereads   = "rereads the states that the reference generated"
		generates = "generates the states that the reference rereads"
	)
	for fault, want := range map[string]struct {
		failed []string
		says   string
	}{
		"early layers":   {[]string{rereads, generates}, "layer 3 are the reference's of the layer before"},
		"late layers":    {[]string{rereads, generates}, "layer 1 are the reference's of the layer after"},
		"early states":   {[]string{rereads, generates}, "of the token before"},
		"late states":    {[]string{rereads, generates}, "of the token after"},
		"late last":      {[]string{generates}, "under 0.98"},
		"rereads early":  {[]string{rereads}, "of the token before"},
		"normed":         {[]string{rereads, generates}, "times as long"},
		"zero states":    {[]string{rereads, generates}, "under 0.98"},
		"adds BOS":       {[]string{encodes}, "and the reference"},
		"no template":    {[]string{encodes}, "no chat template"},
		"tempered":       {[]string{predicts}, "its likeliest token is"},
		"always crashes": {[]string{predicts, rereads, generates}, "no device"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			report := Compare(t.Context(), twin(fault, nil), twin("", nil))
			if report.Passed || !slices.Equal(failures(report), want.failed) || !strings.Contains(report.String(), want.says) {
				t.Errorf("want %q to fail with %q:\n%s", want.failed, want.says, report)
			}
			if _, err := json.Marshal(report); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestComparisonRefusesWhatIsNotTheSameModel(t *testing.T) {
	if report := Compare(t.Context(), twin("", map[string]any{"weights": 1}), twin("", nil)); len(failures(report)) != 3 {
		t.Error(report)
	}
	if report := Compare(t.Context(), twin("", nil), subject("counter", "")); report.Passed || !strings.Contains(report.String(), "only generators") {
		t.Error(report)
	}
}

func TestOnlyTheLayersOfTheOutlookAreAskedFor(t *testing.T) {
	if report := Run(t.Context(), subject("toy", "fixed layers")); !report.Passed {
		t.Error(report)
	}
	one := twin("fixed layers", nil)
	one.Layer = 2
	if report := Compare(t.Context(), one, twin("fixed layers", nil)); !report.Passed || len(report.Agreement) != 2 || report.Agreement[0].Layer != 2 {
		t.Error(report)
	}
}
