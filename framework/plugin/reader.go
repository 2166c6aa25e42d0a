package plugin

import (
	"context"

	"ivfx/sdk"
)

// Reader returns a generator that rereads g's samples, and is loaded beside it. That is a process
// of other's block, but not other's own, which has the GPU to itself if it samples too.
func (g *Generator) Reader(other *Generator) *Generator {
	in := other.instance
	twin := &Instance{Process: in.Process, Identity: in.Identity, Model: in.Model, recipe: in.recipe}
	twin.launcher.started = append(twin.launcher.started, twin)
	g.reader = &Generator{Generator: other.Generator, instance: twin, run: g.run, leader: g, ended: true}
	return g.reader
}

// awaitLeader has the leader take its share of a common GPU first, since it leaves room for its reader
// and the reader none for it. A plugin may put that off until it generates, so it is asked for one token.
func (g *Generator) awaitLeader(ctx context.Context, r sdk.Request) error {
	if g.leader == nil || g.leader.instance.answered.Load() || !g.instance.mayShareGPU(g.leader.instance) {
		return nil
	}
	return g.leader.Generate(ctx, sdk.Request{Prompt: r.Prompt, MaxTokens: 1, Sampling: r.Sampling}, func([]sdk.Token) error { return nil })
}
