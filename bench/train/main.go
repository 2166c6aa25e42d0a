// Command train times the training of `valuefn "ivf"` and of peer.py, in turns, on the same planted states.
//
// Our time includes sending the states through the plugin protocol, and checking them. The peer's
// begins once it has imported PyTorch and holds the states. Both include fitting the scaler.
// On a busy machine, set GOMAXPROCS=1, which both obey: PyTorch's threads spin while they wait for each other.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"ivfx/bench/internal/harness"
	"ivfx/plugins/valuefns/ivf"
	"ivfx/sdk"
)

var (
	sequences = flag.Int("sequences", 8000, "of 64 × 3,584 states, an eighth of them held out; each takes 0.46 MB in bfloat16")
	epochs    = flag.Int("epochs", 3, "passes over the sequences")
	rounds    = flag.Int("rounds", 3, "runs of each side")
	python    = flag.String("python", "python3", "an interpreter that has PyTorch")
	hold      = flag.String("hold", "float32", "how the peer holds its states: float32, or bfloat16 in half the memory")
)

// A result is the cost of one training, and its least validation loss.
type result struct{ Wall, CPU, Loss float64 }

func (r result) String() string {
	return fmt.Sprintf("%.2f s (%.2f s of CPU), validation loss %.4f", r.Wall, r.CPU, r.Loss)
}

func main() {
	defer harness.ExitOnFailure()
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		sdk.Serve(ivf.Plugin())
		return
	}
	flag.Parse()
	if *sequences < heldOutOneIn || *epochs < 1 || *rounds < 1 {
		log.Fatalf("give at least %d sequences, 1 epoch and 1 round", heldOutOneIn)
	}
	examples := planted(*sequences)
	var wall, cpu []float64
	for seed := range *rounds {
		ours, theirs := trainPlugin(examples, seed), trainPeer(examples, seed)
		fmt.Printf("seed %d: ivfx %v; PyTorch %v\n", seed, ours, theirs)
		wall, cpu = append(wall, theirs.Wall/ours.Wall), append(cpu, theirs.CPU/ours.CPU)
	}
	fmt.Printf("ivfx is %s times as fast by the clock, and %s by CPU time\n", harness.SpreadOf(wall).Text(2), harness.SpreadOf(cpu).Text(2))
}
