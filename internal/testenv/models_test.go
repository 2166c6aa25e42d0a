package testenv

import (
	"testing"

	"ivfx/framework/hub"
)

func TestSmolLM2HasTheSameDigestAsALocalFolder(t *testing.T) {
	local, err := hub.New(nil, nil).Model(t.Context(), SmolLM2(t))
	if err != nil {
		t.Fatal(err)
	}
	if remote := SmolLM2Files(t); local.Digest != remote.Digest {
		t.Errorf("the folder has digest %s, and the repository %s", local.Digest, remote.Digest)
	}
}
