package hub

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAModelWithoutWeightsHasTheDigestOfTheWhole(t *testing.T) {
	files := modelFiles()
	files["model-head.safetensors"] = "too small for the hub to list its SHA-256"
	h, memo := newHub(t, files), mapMemo{}
	light, err := hasty(memo).ModelWithoutWeights(t.Context(), repo)
	must(t, err)
	h.emptyCache(t)
	light, err = hasty(memo).ModelWithoutWeights(t.Context(), light.Ref)
	must(t, err)
	must(t, hasty(memo).Fetch(t.Context(), light))
	wantContent(t, filepath.Join(light.Path, "tokenizer.json"), "tokens")
	if asked := h.seen("/model.safetensors"); len(asked) > 0 {
		t.Errorf("it asked for %s", asked[0].URL)
	}

	pinned := mustModel(t, memo, repo)
	must(t, hasty(memo).Fetch(t.Context(), pinned))
	wantContent(t, filepath.Join(light.Path, "model.safetensors"), weights)
	for _, whole := range []Asset{mustModel(t, nil, repo), mustModel(t, nil, light.Path)} {
		if whole.Digest != light.Digest || whole.Size() != light.Size() {
			t.Error(cmp.Diff(whole, light))
		}
	}
}

func TestAModelWithoutWeightsLeavesAWholeOneUsableOffline(t *testing.T) {
	h := newHub(t, modelFiles())
	whole := mustModel(t, nil, repo)
	h.revisions["main"], h.commits[second] = second, map[string]string{"model.safetensors": weights + "new"}
	_, err := hasty(nil).ModelWithoutWeights(t.Context(), repo)
	must(t, err)
	t.Setenv("HF_HUB_OFFLINE", "1")
	if again := mustModel(t, nil, repo); again.Digest != whole.Digest {
		t.Error(cmp.Diff(whole, again))
	}
}

func TestAGGUFFileIsDownloadedEvenForAnotherMachine(t *testing.T) {
	newHub(t, map[string]string{"q8.gguf": weights})
	asset, err := hasty(nil).ModelWithoutWeights(t.Context(), repo+"/q8.gguf")
	must(t, err)
	wantContent(t, asset.Path, weights) // it holds the tokenizer
}
