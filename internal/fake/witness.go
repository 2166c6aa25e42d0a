package fake

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"ivfx/sdk"
)

// A Witness is a [Walker] that prints what the host tells it, and holds the host to that, as a server would.
type Witness struct {
	Walker
	Files   sdk.ModelFiles `json:"model" doc:"Is not read."`
	URLs    []string       `json:"urls" ivfx:"remote" doc:"Are not called."`
	Shallow bool           `json:"shallow" doc:"Have no layers."`

	outlook *sdk.Outlook
	first   sync.Once
}

func (w *Witness) Expect(o sdk.Outlook) {
	fmt.Printf("expects layers %v, reserve %d MiB\n", o.Layers, o.Reserve>>20)
	w.outlook = &o
}

func (w *Witness) Fetch(context.Context) error {
	files, err := os.ReadDir(w.Files.Path)
	fmt.Println("fetches beside", files)
	return err
}

func (w *Witness) Model(ctx context.Context) (sdk.Model, error) {
	fmt.Printf("loads %.8s with", w.Files.Digest)
	for _, name := range []string{"IVFX_DEVICE", "CUDA_VISIBLE_DEVICES", "COLOUR"} {
		if value, set := os.LookupEnv(name); set {
			fmt.Printf(" %s=%s", name, value)
		}
	}
	fmt.Println()
	model, err := w.Walker.Model(ctx)
	if w.Shallow {
		model.Depth, model.Width = 0, 0
	}
	return model, err
}

func (w *Witness) Encode(ctx context.Context, p sdk.Prompt) ([]int32, error) {
	if w.outlook == nil {
		return nil, errors.New("it was asked to encode before it had an outlook")
	}
	return w.Walker.Encode(ctx, p)
}

func (w *Witness) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	if w.outlook == nil || slices.ContainsFunc(r.Layers, func(l int) bool { return !slices.Contains(w.outlook.Layers, l) }) {
		return fmt.Errorf("it was asked for layers %v, with the outlook %v", r.Layers, w.outlook)
	}
	w.first.Do(func() { fmt.Println("computes") })
	return w.Walker.Generate(ctx, r, emit)
}

// An Owner is a [Witness] whose own settings have the names that blocks otherwise give to the host.
type Owner struct {
	Witness
	Device string            `json:"device" doc:"Is printed."`
	Env    map[string]string `json:"env" doc:"Is printed."`
	Count  int               `json:"states" doc:"Is printed."`
}

func (o *Owner) Model(ctx context.Context) (sdk.Model, error) {
	fmt.Println("owns", o.Device, o.Env, o.Count)
	return o.Witness.Model(ctx)
}
