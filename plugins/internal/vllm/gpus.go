package vllm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	visibleVariable = "CUDA_VISIBLE_DEVICES"

	// usableShare of a GPU's memory is for vLLM, which takes a little more than it is told to.
	usableShare = 0.92
)

// A gpu is one that this process may use.
type gpu struct {
	id          string // as CUDA_VISIBLE_DEVICES names it
	uuid        string
	total, free int64 // bytes, or 0 if they are not known
}

// visibleIDs lists the GPUs of CUDA_VISIBLE_DEVICES, or all that nvidia-smi finds if that is not set.
func visibleIDs() (ids []string) {
	list, narrowed := os.LookupEnv(visibleVariable)
	if !narrowed {
		for _, g := range installedGPUs() {
			ids = append(ids, g.id)
		}
	}
	for id := range strings.SplitSeq(list, ",") {
		if id = strings.TrimSpace(id); id == "" || id[0] == '-' || id == "NoDevFiles" {
			break // as CUDA does
		}
		ids = append(ids, id)
	}
	return ids
}

func visibleGPUs() (visible []gpu) {
	installed := sync.OnceValue(installedGPUs)
	for _, id := range visibleIDs() {
		g := gpu{}
		if i := slices.IndexFunc(installed(), func(g gpu) bool { return g.id == id || strings.HasPrefix(g.uuid, id) }); i >= 0 {
			g = installed()[i]
		}
		g.id = id
		visible = append(visible, g)
	}
	return visible
}

func installedGPUs() (all []gpu) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	table, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=index,uuid,memory.total,memory.free", "--format=csv,noheader,nounits").Output()
	if err != nil {
		return nil
	}
	bytes := func(mebibytes string) int64 {
		n, _ := strconv.ParseInt(mebibytes, 10, 64) // a partitioned GPU has no figure
		return n << 20
	}
	for line := range strings.Lines(string(table)) {
		if cells := strings.Split(strings.TrimSpace(line), ", "); len(cells) == 4 {
			all = append(all, gpu{cells[0], cells[1], bytes(cells[2]), bytes(cells[3])})
		}
	}
	return all
}

// groups returns the GPUs of each server. Without any there is one server, on the CPU.
func (c Command) groups() ([][]gpu, error) {
	gpus, size := visibleGPUs(), c.GPUs()
	if len(gpus) == 0 {
		return [][]gpu{nil}, nil
	}
	if len(gpus)%size != 0 {
		return nil, fmt.Errorf("the command gives each server %d GPUs, but %d are visible; set device to a multiple of %[1]d", size, len(gpus))
	}
	return slices.Collect(slices.Chunk(gpus, size)), nil
}

// Servers returns how many servers the command would start, and starts none.
func (c Command) Servers() int { return max(1, len(visibleIDs())/max(1, c.GPUs())) }

// memoryShare returns the --gpu-memory-utilization that leaves reserve bytes free on each
// of some GPUs, beside whatever is on them already, or 0 to leave that to vLLM.
func memoryShare(gpus []gpu, reserve int64) (float64, error) {
	share := usableShare
	for _, g := range gpus {
		switch {
		case g.total == 0 && reserve > 0:
			return 0, errors.New("nvidia-smi does not tell the memory of GPU " + g.id + ", so no room can be left for the scorers; add --gpu-memory-utilization to command")
		case g.total == 0:
			return 0, nil
		}
		share = min(share, usableShare-float64(g.total-g.free+reserve)/float64(g.total))
		if share < 0.02 {
			return 0, fmt.Errorf("GPU %s has %d MiB free and the scorers need %d, which leaves none for vLLM; give the blocks different devices", g.id, g.free>>20, reserve>>20)
		}
	}
	return share, nil
}
