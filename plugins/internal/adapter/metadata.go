package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"ivfx/sdk"
)

const (
	versionKey    = "ivfx_adapter_format"
	formatVersion = 1
)

// knownInputs lists the parts of a prefix that an adapter reads.
var knownInputs = []string{"states"}

// metadata is what a file says about its tensors.
type metadata struct {
	source       savedSource
	inputs       []string
	architecture architecture
}

// savedSource is [sdk.Source] under the file's names.
type savedSource struct {
	Model  string `json:"model"`
	Digest string `json:"digest"`
	Width  int    `json:"width"`
	Layers []int  `json:"layers"`
	Stride int    `json:"stride"`
}

// An entry is one JSON value in the metadata.
type entry struct {
	key   string
	value any
}

func (m *metadata) entries() []entry {
	return []entry{{"source", &m.source}, {"inputs", &m.inputs}, {"architecture", &m.architecture}}
}

func (m metadata) encode() (map[string]string, error) {
	texts := map[string]string{versionKey: strconv.Itoa(formatVersion)}
	for _, e := range m.entries() {
		text, err := json.Marshal(e.value)
		if err != nil {
			return nil, err
		}
		texts[e.key] = string(text)
	}
	return texts, nil
}

func decodeMetadata(texts map[string]string) (m metadata, err error) {
	switch version, err := strconv.Atoi(texts[versionKey]); {
	case err != nil || version < 1:
		return m, errors.New("ivfx did not write them, since their metadata has no " + versionKey)
	case version > formatVersion:
		return m, fmt.Errorf("they are in format %d, and this ivfx reads up to format %d: upgrade ivfx", version, formatVersion)
	}
	for _, e := range m.entries() {
		if err := json.Unmarshal([]byte(texts[e.key]), e.value); err != nil {
			return m, fmt.Errorf("the metadata's %s is missing or damaged: %w", e.key, err)
		}
	}
	if !slices.Equal(m.inputs, knownInputs) {
		return m, fmt.Errorf("their inputs are %q, and this ivfx can give only %q", m.inputs, knownInputs)
	}
	inputs, err := inputWidth(sdk.Source(m.source))
	if err != nil {
		return m, err
	}
	if inputs != m.architecture.Inputs {
		return m, fmt.Errorf("their source gives %d values a step, and their architecture takes %d", inputs, m.architecture.Inputs)
	}
	return m, m.architecture.check()
}
