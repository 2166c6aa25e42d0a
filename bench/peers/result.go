package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"ivfx/bench/internal/harness"
)

// A timing is what one side did in a round.
type timing struct {
	Seconds  float64 `json:"seconds"`
	Tokens   int     `json:"tokens"`   // of work, as the command's doc defines it
	Accuracy float64 `json:"accuracy"` // of the last cell, to show that both sides do the same thing

	Generated     int     `json:"generated,omitempty"`      // by ivfx, whose searches share samples
	EngineSeconds float64 `json:"engine_seconds,omitempty"` // of a peer's time
}

// A result is a round of a row against one peer.
type result struct {
	Row       string  `json:"row"`
	Model     string  `json:"model"`
	Round     int     `json:"round"`
	Problems  int     `json:"problems"`
	Peer      string  `json:"peer"`
	Ratio     float64 `json:"ratio"`
	Corrected float64 `json:"corrected"`
	Ours      timing  `json:"ours"`
	Theirs    timing  `json:"theirs"`
}

func newResult(r row, j job, peer string, timings map[string]timing) result {
	a, b := timings[ours], timings[peer]
	ratio := b.Seconds / a.Seconds
	return result{r.name, *model, j.Seed, len(j.test), peer, ratio, ratio * float64(a.Tokens) / float64(b.Tokens), a, b}
}

func against(r row, peer string, results []result) []result {
	return slices.DeleteFunc(slices.Clone(results), func(x result) bool { return x.Row != r.name || x.Peer != peer })
}

func spreadOf(results []result, figure func(result) float64) harness.Spread {
	var x []float64
	for _, r := range results {
		x = append(x, figure(r))
	}
	return harness.SpreadOf(x)
}

func corrected(r result) float64 { return r.Corrected }

// fasterPeer compares the peers on the rounds that all of them ran. The row must have had one.
func fasterPeer(r row, results []result) string {
	common := len(results)
	for _, peer := range r.rivals() {
		common = min(common, len(against(r, peer, results)))
	}
	lead := func(peer string) float64 { return spreadOf(against(r, peer, results)[:common], corrected).Median }
	return slices.MinFunc(r.rivals(), func(a, b string) int { return cmp.Compare(lead(a), lead(b)) })
}

// summarise prints the medians of each row against each peer.
func summarise(out io.Writer, chosen []row, results []result) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	fmt.Fprintln(w, "ROW\tPEER\tROUNDS\tIVFX\tPEER\tRATIO (RANGE)\tCORRECTED (RANGE)")
	for _, r := range chosen {
		for _, peer := range r.rivals() {
			own := against(r, peer, results)
			if len(own) == 0 {
				continue
			}
			medians := func(of func(result) timing) string {
				return fmt.Sprintf("%.0f tokens in %.1f s",
					spreadOf(own, func(x result) float64 { return float64(of(x).Tokens) }).Median,
					spreadOf(own, func(x result) float64 { return of(x).Seconds }).Median)
			}
			note := ""
			if peer == unscored {
				note = fmt.Sprintf("scoring adds %.1f%%", 100/spreadOf(own, corrected).Median-100)
			} else if len(r.rivals()) > 1 && peer == fasterPeer(r, results) {
				note = "the faster peer"
			}
			fmt.Fprintf(w, "%s\t%s\t%d\t%s\t%s\t%s\t%s\t%s\n", r.name, peer, len(own),
				medians(func(x result) timing { return x.Ours }), medians(func(x result) timing { return x.Theirs }),
				spreadOf(own, func(x result) float64 { return x.Ratio }).Text(3), spreadOf(own, corrected).Text(3), note)
		}
	}
}
