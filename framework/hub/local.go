package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// clockGrain is the coarsest step of file systems' times. A file younger than this could be
// rewritten and keep its time, which therefore cannot vouch for its digest.
const clockGrain = 2 * time.Second

var errAbsent = errors.New("no such file or folder; give a local path, or hf://ORG/REPO for the Hugging Face hub")

func (c *Client) resolveLocal(ctx context.Context, ref string, model bool) (Asset, error) {
	path, err := filepath.Abs(ref)
	if err != nil {
		return Asset{}, err
	}
	key := "file" + path
	if model {
		key = "model" + path
	}
	known, found, err := c.recall(key)
	if err != nil {
		return Asset{}, err
	}
	current, err := pinLocal(ctx, path, model, known.Files)
	if found && errors.Is(err, errAbsent) {
		return known.asset(ref, path), nil
	}
	if err == nil && !slices.Equal(current.Files, known.Files) {
		err = c.remember(key, current)
	}
	return current.asset(ref, path), err
}

// confirmLocal checks that a local asset still has the content that its digest stands for.
func confirmLocal(ctx context.Context, asset Asset) error {
	info, err := os.Stat(asset.Path)
	folder := err == nil && info.IsDir()
	current, err := pinLocal(ctx, asset.Path, folder, asset.Files)
	if err == nil && current.Digest != asset.Digest {
		return errors.New("it has changed since this run began; run again")
	}
	return err
}

// pinLocal digests a file or a model, hashing only files that differ from known in size or time.
func pinLocal(ctx context.Context, path string, model bool, known []File) (pin, error) {
	dir, files, err := listLocal(path, model)
	if err != nil {
		return pin{}, err
	}
	for i, f := range files {
		same := slices.IndexFunc(known, func(k File) bool {
			return k.Name == f.Name && k.Size == f.Size && k.Modified == f.Modified && k.Modified != 0
		})
		if same >= 0 {
			files[i] = known[same]
		} else if files[i].SHA256, err = hashFile(ctx, filepath.Join(dir, f.Name), io.Discard); err != nil {
			return pin{}, err
		}
	}
	return pin{Digest: digestOf(files, dir == path), Files: files}, nil
}

// listLocal returns the files at path that count, not yet hashed, and the folder that holds them.
func listLocal(path string, model bool) (dir string, files []File, err error) {
	info, err := os.Stat(path)
	dir, names := filepath.Dir(path), []string{filepath.Base(path)}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errAbsent
	case err == nil && model && info.IsDir():
		dir = path
		names, err = modelIn(dir)
	case err == nil && model:
		err = checkModelFile(path)
	}
	if err != nil {
		return "", nil, err
	}
	for _, name := range names {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			return "", nil, err
		}
		if !info.Mode().IsRegular() {
			return "", nil, fmt.Errorf("%s is a folder, pipe or device, where an ordinary file is needed", name)
		}
		file := File{Name: name, Size: info.Size()}
		if time.Since(info.ModTime()).Abs() > clockGrain {
			file.Modified = info.ModTime().UnixNano()
		}
		files = append(files, file)
	}
	return dir, files, nil
}

// modelIn returns the names of the files that make up the model in dir.
func modelIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return selectModel(names)
}
