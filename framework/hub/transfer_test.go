package hub

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// sendPart starts an answer with the weights from start on, and sends only n bytes of it.
func sendPart(w http.ResponseWriter, start, n int) {
	w.Header().Set("Content-Length", fmt.Sprint(len(weights)-start))
	if start > 0 {
		w.WriteHeader(http.StatusPartialContent)
	}
	w.Write([]byte(weights[start:min(start+n, len(weights))]))
	w.(http.Flusher).Flush()
}

func offsetOf(r *http.Request) (offset int) {
	fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &offset)
	return offset
}

func TestDownloadSurvivesAPoorLine(t *testing.T) {
	for seed := range uint64(10) {
		h, random := newHub(t, modelFiles()), rand.New(rand.NewPCG(seed, 0))
		failed := false
		h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			switch {
			case !toStorage(r):
				return false
			case !failed && random.IntN(2) == 0:
				failed = true
				w.WriteHeader([]int{429, 500, 503}[random.IntN(3)])
			case random.IntN(3) == 0: // ignores the range
				failed = false
				sendPart(w, 0, offsetOf(r)+1+random.IntN(100))
			default:
				failed = false
				sendPart(w, offsetOf(r), 1+random.IntN(100))
			}
			return true
		}
		var reached int64
		c := hasty(nil)
		c.progress = func(name string, done, total int64) {
			if done <= reached || total != int64(len(weights)) || name != "org/repo/model.safetensors" {
				t.Errorf("after %d, progress(%q, %d, %d)", reached, name, done, total)
			}
			reached = done
		}
		asset, err := c.File(t.Context(), repo+"/model.safetensors")
		must(t, err)
		wantContent(t, asset.Path, weights)
		if reached != int64(len(weights)) {
			t.Errorf("progress ended at %d", reached)
		}
	}
}

func TestInterruptedDownloadResumesInTheNextRun(t *testing.T) {
	h := newHub(t, modelFiles())
	h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if !toStorage(r) || offsetOf(r) > 0 {
			return false
		}
		sendPart(w, 0, 400)
		<-r.Context().Done()
		return true
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := New(nil, func(_ string, done, _ int64) {
		if done == 400 {
			cancel()
		}
	}).Model(ctx, repo)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got error %v", err)
	}
	h.seen("")
	mustModel(t, nil, repo)
	if requests := h.seen("/large/"); len(requests) != 1 || offsetOf(requests[0]) != 400 {
		t.Errorf("did not resume: %v", requests)
	}
}

func TestSilentConnectionIsReplaced(t *testing.T) {
	h := newHub(t, modelFiles())
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.2")
	h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if !toStorage(r) {
			return false
		}
		if sendPart(w, offsetOf(r), 600); offsetOf(r) == 0 {
			<-r.Context().Done()
		}
		return true
	}
	wantContent(t, filepath.Join(mustModel(t, nil, repo).Path, "model.safetensors"), weights)
}

func TestCorruptContentIsNeverKept(t *testing.T) {
	for _, name := range []string{"config.json", "model.safetensors"} {
		h := newHub(t, modelFiles())
		h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasSuffix(r.URL.Path, name) {
				return false
			}
			w.Write([]byte(strings.Repeat("x", len(modelFiles()[name]))))
			return true
		}
		_, err := hasty(nil).File(t.Context(), repo+"/"+name)
		wantError(t, err, name, "checksum")
		if kept, _ := os.ReadDir(h.path("blobs")); len(kept) > 0 {
			t.Errorf("kept %v", kept)
		}
	}
}

func TestDamagedPartialDownloadStartsAfresh(t *testing.T) {
	for _, left := range []string{"junk", weights + "too long"} {
		h := newHub(t, modelFiles())
		writeFiles(t, h.path("blobs"), map[string]string{sha(weights) + ".incomplete": left})
		wantContent(t, filepath.Join(mustModel(t, nil, repo).Path, "model.safetensors"), weights)
	}
}

func TestConcurrentClientsDownloadOnce(t *testing.T) {
	h := newHub(t, modelFiles())
	var clients sync.WaitGroup
	for range 6 {
		clients.Go(func() {
			if asset, err := hasty(nil).Model(t.Context(), repo); err != nil || asset.Digest != modelDigest {
				t.Errorf("got %+v, %v", asset, err)
			}
		})
	}
	clients.Wait()
	if n := len(h.seen("/large/")); n != 1 {
		t.Errorf("downloaded the weights %d times", n)
	}
}
