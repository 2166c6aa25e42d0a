package sdk

import (
	"context"
	"fmt"
)

// A Plugin is an implementation, with what users need to know about it.
type Plugin struct {
	Type string // the first label of its blocks
	Doc  string // one sentence

	// Revision must change whenever results would, so that nothing stale is reused.
	// It defaults to a digest of the executable.
	Revision string

	// Impl points to a struct that is a [Generator], a [ValueFn] or a [Searcher].
	// Each field with a `json` tag is a setting, and its value here is the default.
	// The tag `doc` explains it. The tag `ivfx` may be "required", "operational" for a
	// setting that cannot change results, such as a number of threads, or "remote" for an
	// operational one that makes the model run elsewhere: where a block gives that, the host
	// downloads all of the model but its weights, and its digest is still that of the whole.
	Impl any

	Presets []Preset // optional
}

// A Preset gives a string or a [File] setting a default that depends on the name of the block's model.
// The first that applies to a setting counts.
type Preset struct {
	// Model is a regular expression that ignores case. It is sought in the plugin's first [ModelFiles]
	// setting: in all of an hf:// reference, and in the last name of a path.
	Model   string `json:"model"`
	Setting string `json:"setting"`
	Value   string `json:"value"`
	Unless  string `json:"unless"` // a setting that rules the preset out if the block gives it; may be empty
}

// Checker is optional for any plugin, and judges its settings once they are filled in.
type Checker interface {
	// Check must be cheap, and read no file: `ivfx validate` calls it with nothing fetched.
	Check() error
}

// Expecter is optional for any plugin, such as one that must fix its layers or its memory as it loads.
type Expecter interface {
	// Expect precedes the first Encode, Generate, Score or Train of a process. Model may come
	// before it, since the default layer depends on the depth. It must be cheap, and load nothing.
	Expect(Outlook)
}

// An Outlook is what a run will ask of a plugin.
type Outlook struct {
	Layers  []int // every layer that requests will ask a generator for, rising
	Reserve int64 // bytes of this plugin's GPU to leave free for the plugins that load after it
}

// Fetcher is optional for any plugin that needs more from the network than its settings' files.
type Fetcher interface {
	// Fetch downloads that, so that a later run needs no network. `ivfx fetch` calls it,
	// with the settings' files on disk, on a machine that may have no GPU.
	Fetch(context.Context) error
}

// A SettingError blames one setting, so that the host can show the user's line.
type SettingError struct {
	Setting string
	Problem string // reads on from the setting's name: "must be at least 1"
}

func (e *SettingError) Error() string { return e.Setting + " " + e.Problem }

// Invalid returns a [SettingError].
func Invalid(setting, format string, args ...any) error {
	return &SettingError{Setting: setting, Problem: fmt.Sprintf(format, args...)}
}

// A File is a setting that names a file, locally or with hf://. The host fetches it.
type File struct {
	Path   string `json:"path"`   // local and absolute; empty if the setting is not given
	Digest string `json:"digest"` // of the content, in hexadecimal
}

// ModelFiles is a setting that names a model: a GGUF file or a folder, locally or with hf://.
type ModelFiles File
