// Package conformance checks that a plugin behaves as the host relies on. It starts the plugin's
// command and sees only what crosses the wire, so the plugin may be written in any language.
//
//	func TestConformance(t *testing.T) {
//		conformance.Test(t, conformance.Subject{Command: []string{"go", "run", "."}})
//	}
package conformance

import (
	"context"
	"io"
	"testing"
	"time"

	"ivfx/sdk"
)

// The defaults of a [Subject].
const (
	DefaultTolerance = 0.02
	DefaultPatience  = 10 * time.Minute
)

// A Subject is a plugin, with the settings of one block. Only Command is required.
type Subject struct {
	Name    string // for messages
	Command []string
	Dir     string
	Env     []string // NAME=VALUE, over the caller's own

	// Settings are as a block gives them. A file or a model is an sdk.File that is on disk.
	Settings map[string]any

	// A value function that trains loads Weights. Without any, it is trained on synthetic examples.
	Weights []byte

	// Layer and Stride are the block's, for a value function that reads states.
	// A generator is checked on Layer alone if that is set, as a server with fixed layers may need.
	Layer, Stride int

	// Tolerance is how far two scores of one prefix may differ on average. One pair may differ by five times that.
	Tolerance float64

	// Patience is how long the plugin may neither answer nor print a line.
	Patience time.Duration

	Log      io.Writer          // takes what the plugin prints
	Progress func(check string) // is told as each check begins
}

// Run makes every check, and leaves no process behind. If ctx ends, the remaining checks fail.
func Run(ctx context.Context, s Subject) Report {
	return examine(ctx, s, func(_ string, check func() Result) { check() })
}

// Handshake makes the first check alone, for a caller that needs the schema to work out the settings.
func Handshake(ctx context.Context, s Subject) (sdk.Schema, Report) {
	t := newTrial(ctx, s)
	defer t.discard()
	report := t.handshake()
	return t.schema, report
}

// Test makes every check as a subtest.
func Test(t *testing.T, s Subject) {
	t.Helper()
	report := examine(t.Context(), s, func(name string, check func() Result) {
		t.Run(name, func(t *testing.T) {
			switch result := check(); result.Status {
			case Failed:
				t.Error(result.explanation())
			case Skipped:
				t.Skip(result.Detail)
			}
		})
	})
	if first := report.Checks[0]; first.Status == Failed && !t.Failed() { // -run left it out
		t.Error(first.explanation())
	}
	if report.Measurements != nil {
		t.Log(report.Measurements)
	}
}
