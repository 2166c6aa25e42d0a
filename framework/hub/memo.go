package hub

import (
	"encoding/json"
	"fmt"
)

// A Memo keeps what references resolved to, from one run to the next.
type Memo interface {
	Recall(key string) ([]byte, bool, error)
	// Remember replaces any earlier value.
	Remember(key string, value []byte) error
}

// A pin is what a memo keeps of an asset: all that holds on any machine.
type pin struct {
	Commit string `json:"commit,omitempty"`
	Digest string `json:"digest"`
	Files  []File `json:"files"`
}

func (p pin) asset(ref, path string) Asset {
	return Asset{Ref: ref, Path: path, Digest: p.Digest, Commit: p.Commit, Files: p.Files}
}

func (c *Client) recall(key string) (p pin, found bool, err error) {
	if c.memo == nil {
		return pin{}, false, nil
	}
	value, found, err := c.memo.Recall("hub/" + key)
	if err != nil || !found {
		return pin{}, false, err
	}
	if err := json.Unmarshal(value, &p); err != nil {
		return pin{}, false, fmt.Errorf("its stored digest is damaged: %w", err)
	}
	return p, true, nil
}

func (c *Client) remember(key string, p pin) error {
	if c.memo == nil {
		return nil
	}
	value, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return c.memo.Remember("hub/"+key, value)
}
