package llamalib

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ivfx/internal/testenv"
)

// archiveOf builds a .tar.gz from entries written "name" or "name -> target".
func archiveOf(t *testing.T, entries ...string) []byte {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for _, entry := range entries {
		header := tar.Header{Name: entry, Typeflag: tar.TypeReg}
		if name, target, ok := strings.Cut(entry, " -> "); ok {
			header = tar.Header{Name: name, Linkname: target, Typeflag: tar.TypeSymlink}
		}
		if err := files.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(files.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func sourceOf(name string, archive []byte, err error) source {
	return source{name: name, folder: name, download: func(context.Context) ([]byte, error) { return archive, err }}
}

func TestUnpackKeepsOnlyLibrariesAndOnlyInside(t *testing.T) {
	root := t.TempDir()
	archive := archiveOf(t,
		"build/libllama.so.0.9.0", "build/libllama.so -> libllama.so.0.9.0", "build/llama-cli",
		"../libup.so", root+"/libabsolute.dylib", "libout.so -> ../libup.so", "libdir.so -> ..", "libdir.so/libin.so")
	if err := unpack(archive, filepath.Join(root, "d")); err != nil {
		t.Fatal(err)
	}
	var got []string
	fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if target, err := os.Readlink(filepath.Join(root, path)); err == nil {
			path += " -> " + target
		}
		got = append(got, path)
		return err
	})
	want := []string{".", "d", "d/libabsolute.dylib", "d/libin.so", "d/libllama.so -> libllama.so.0.9.0",
		"d/libllama.so.0.9.0", "d/libout.so -> libup.so", "d/libup.so"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestConcurrentInstallsDownloadOnce(t *testing.T) {
	cache, archive := t.TempDir(), archiveOf(t, "libllama.so")
	var downloads atomic.Int32
	s := source{folder: "test", download: func(context.Context) ([]byte, error) {
		downloads.Add(1)
		return archive, nil
	}}
	if err := os.MkdirAll(s.dir(cache)+".partial/left-by-a-crash", 0o777); err != nil {
		t.Fatal(err)
	}
	var installs sync.WaitGroup
	for range 6 {
		installs.Go(func() {
			err := s.install(t.Context(), cache)
			if _, missing := os.Stat(filepath.Join(s.dir(cache), "libllama.so")); err != nil || missing != nil {
				t.Error(err, missing)
			}
		})
	}
	installs.Wait()
	if n := downloads.Load(); n != 1 {
		t.Errorf("downloaded %d times", n)
	}
}

func TestBrokenArchiveInstallsNothing(t *testing.T) {
	cache := t.TempDir()
	s := sourceOf("test", archiveOf(t, "liba.so", "liba.so"), nil)
	if err := s.install(t.Context(), cache); err == nil || s.installed(cache) {
		t.Errorf("error %v, installed %v", err, s.installed(cache))
	}
}

func TestFailureSaysWhatWasTried(t *testing.T) {
	t.Setenv("IVFX_CACHE", t.TempDir())
	_, err := openFirst(t.Context(), []source{
		sourceOf("first", nil, errors.New("unreachable")),
		sourceOf("second", archiveOf(t, "libllama.so"), nil),
	})
	testenv.WantError(t, err, "first: unreachable", "second, in ", "no libggml-base", libraryVariable)
}

func TestCacheComesBeforeAnyDownload(t *testing.T) {
	if !inNewProcess(t) {
		return
	}
	cache, err := CacheDir()
	cached := source{folder: "cached"}
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(cached.dir(cache)), 0o777), os.Symlink(os.Getenv("REAL_LIBRARY"), cached.dir(cache))); err != nil {
		t.Fatal(err)
	}
	preferred := source{folder: "preferred", download: func(context.Context) ([]byte, error) {
		t.Error("downloaded")
		return nil, errors.New("unreachable")
	}}
	if err := load(t.Context(), "", []source{preferred, cached}); err != nil {
		t.Error(err)
	}
}
