package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

// A bench is the sides, ready to be timed, and the folder that they work in.
type bench struct {
	folder string
	sides  map[string]side
	peers  []*peer
}

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

// prepare starts the sides that the rows need, one at a time, and has each train its adapter.
func (b *bench) prepare(ctx context.Context, chosen []row) (err error) {
	var names []string
	for _, r := range chosen {
		if r.rival == "" {
			names = r.rivals()
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return name != "vllm" && name != "llama" }) {
		return fmt.Errorf("-peers takes vllm, llama or both, not %q", *peerNames)
	}
	if b.folder, err = os.MkdirTemp("", "ivfx-peers-"); err != nil {
		return err
	}
	training, err := adapterJob()
	if err != nil {
		return err
	}
	if err := training.write(b.folder); err != nil {
		return err
	}
	log.Println("preparing", ours)
	if err := b.prepareIVFX(ctx); err != nil {
		return err
	}
	b.sides = map[string]side{ours: b.ivfx, unscored: func(ctx context.Context, j job) (timing, error) {
		j.Task = "plain"
		return b.ivfx(ctx, j)
	}}
	for _, name := range names {
		log.Println("preparing", name)
		p, err := b.startPeer(ctx, name)
		if err != nil {
			return err
		}
		b.peers, b.sides[name] = append(b.peers, p), p.time
		if _, err := p.time(ctx, training); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (b *bench) close() {
	for _, p := range b.peers {
		p.close()
	}
	os.RemoveAll(b.folder)
}
