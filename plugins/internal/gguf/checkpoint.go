package gguf

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/unix"
)

const (
	singleFile = "model.safetensors"
	shardIndex = "model.safetensors.index.json"
)

// A checkpoint is a folder's weights, mapped into memory until it is closed.
type checkpoint struct {
	tensors  map[string]safetensors.TensorView
	mappings [][]byte
}

func openCheckpoint(folder string) (*checkpoint, error) {
	shards, err := shardNames(folder)
	if err != nil {
		return nil, err
	}
	c := &checkpoint{tensors: map[string]safetensors.TensorView{}}
	for _, shard := range shards {
		if err := c.add(filepath.Join(folder, shard)); err != nil {
			c.close()
			return nil, fmt.Errorf("%s cannot be read (%w); download it again", shard, err)
		}
	}
	return c, nil
}

func shardNames(folder string) ([]string, error) {
	if _, err := os.Stat(filepath.Join(folder, singleFile)); err == nil {
		return []string{singleFile}, nil
	}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	if err := readJSON(folder, shardIndex, &index); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is neither %s nor %s; save the weights as safetensors", singleFile, shardIndex)
	} else if err != nil {
		return nil, err
	}
	shards := slices.Compact(slices.Sorted(maps.Values(index.Shards)))
	for _, shard := range shards {
		if !filepath.IsLocal(shard) {
			return nil, fmt.Errorf("%s names %q, which is outside the folder", shardIndex, shard)
		}
	}
	return shards, nil
}

func (c *checkpoint) add(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		return errors.New("it is empty")
	}
	data, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return err
	}
	c.mappings = append(c.mappings, data)
	shard, err := safetensors.Deserialize(data)
	if err != nil {
		return err
	}
	for _, t := range shard.Tensors() {
		if _, seen := c.tensors[t.Name]; seen {
			return fmt.Errorf("another shard also holds %s", t.Name)
		}
		c.tensors[t.Name] = t.TensorView
	}
	return nil
}

func (c *checkpoint) close() {
	for _, data := range c.mappings {
		unix.Munmap(data)
	}
}
