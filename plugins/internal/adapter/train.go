package adapter

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"ivfx/sdk"
)

// A corpus is all the examples, which every epoch reads again.
type corpus struct {
	Source            sdk.Source
	Train, Validation []sdk.Example
}

func collect(training sdk.Training) (corpus, error) {
	c := corpus{Source: training.Source}
	for e, err := range training.Examples {
		switch {
		case err != nil:
			return c, err
		case e.Validation:
			c.Validation = append(c.Validation, e)
		default:
			c.Train = append(c.Train, e)
		}
	}
	return c, nil
}

// train returns the adapter of the epoch with the least validation loss, and every epoch's losses.
func train(ctx context.Context, settings Settings, data corpus) (*adapter, []sdk.Epoch, error) {
	t, err := newTrainer(ctx, settings, data)
	if err != nil {
		return nil, nil, err
	}
	var history []sdk.Epoch
	best, leastLoss := make([]float32, len(t.network.parameters)), math.Inf(1)
	for len(history) < settings.Epochs {
		epoch, err := t.epoch(ctx)
		if err != nil {
			return nil, nil, err
		}
		history = append(history, epoch)
		if !finite(epoch.Train + epoch.Validation) {
			return nil, nil, fmt.Errorf("the loss is not finite in epoch %d: lower learning_rate", len(history))
		}
		if epoch.Validation < leastLoss {
			leastLoss = epoch.Validation
			copy(best, t.network.parameters)
		}
	}
	copy(t.network.parameters, best)
	return t.adapter, history, nil
}

// A trainer is an adapter in the making.
type trainer struct {
	*adapter
	settings             Settings
	training, validation []example
	rng                  *rand.Rand
	optimizer            *adamW
	partials             []*network // a gradient for each lane, zero between batches
	gradient             []float32  // of the last batch
}

func newTrainer(ctx context.Context, settings Settings, data corpus) (*trainer, error) {
	inputs, err := inputWidth(data.Source)
	if err != nil {
		return nil, err
	}
	shape := architecture{Inputs: inputs, Width: settings.Width, Attention: settings.Attention}
	if err := shape.check(); err != nil {
		return nil, err
	}
	t := &trainer{
		adapter:   &adapter{source: data.Source, network: newNetwork(shape)},
		settings:  settings,
		rng:       rand.New(rand.NewPCG(uint64(settings.Seed), 0)),
		optimizer: newAdamW(shape.parameters()),
		gradient:  make([]float32, shape.parameters()),
	}
	t.network.randomize(t.rng)
	for range min(lanes, settings.BatchSize) {
		t.partials = append(t.partials, newNetwork(shape))
	}
	if t.training, err = checkExamples(ctx, "training", data.Train, data.Source); err != nil {
		return nil, err
	}
	if t.validation, err = checkExamples(ctx, "validation", data.Validation, data.Source); err != nil {
		return nil, err
	}
	t.scaler, err = fitScaler(ctx, t.training, inputs)
	return t, err
}

// epoch learns from every training example once, and returns the mean losses of a label.
func (t *trainer) epoch(ctx context.Context) (epoch sdk.Epoch, err error) {
	t.rng.Shuffle(len(t.training), func(i, j int) { t.training[i], t.training[j] = t.training[j], t.training[i] })
	for batch := range slices.Chunk(t.training, t.settings.BatchSize) {
		sum, gradient, err := t.differentiate(ctx, batch)
		if err != nil {
			return epoch, err
		}
		t.optimizer.step(t.network.parameters, gradient, t.settings.LearningRate, t.settings.WeightDecay)
		epoch.Train += sum
	}
	epoch.Train /= float64(countTargets(t.training))
	epoch.Validation, err = t.meanLoss(ctx, t.validation)
	return epoch, err
}

// differentiate returns a batch's summed loss, and the gradient of its mean loss.
func (t *trainer) differentiate(ctx context.Context, batch []example) (sum float64, gradient []float32, err error) {
	losses, randomness := make([]float64, lanes), make([]rand.PCG, lanes)
	for lane := range randomness {
		randomness[lane].Seed(t.rng.Uint64(), t.rng.Uint64())
	}
	err = inLanes(ctx, batch, func(s *scratch, lane int, e example) {
		input := t.scaler.standardize(s, e.states)
		for step := range input.rows {
			dropOut(input.row(step), t.settings.Dropout, &randomness[lane])
		}
		p := t.network.forward(s, input)
		losses[lane] += loss(p.steps, e.targets)
		t.network.backward(s, p, e.targets, t.partials[lane])
	})
	if err == nil {
		err = t.gather(ctx, 1/float32(countTargets(batch)))
	}
	return floats.SumCompensated(losses), t.gradient, err
}

// gather moves the scaled sum of the lanes' gradients to t.gradient, a cached piece at a time.
func (t *trainer) gather(ctx context.Context, scale float32) error {
	const piece = 4096
	return inParallel(ctx, (len(t.gradient)+piece-1)/piece, func(_ *scratch, i int) error {
		from, to := i*piece, min((i+1)*piece, len(t.gradient))
		sum := t.gradient[from:to]
		clear(sum)
		for _, partial := range t.partials {
			vek32.Add_Inplace(sum, partial.parameters[from:to])
			clear(partial.parameters[from:to])
		}
		vek32.MulNumber_Inplace(sum, scale)
		return nil
	})
}

func (t *trainer) meanLoss(ctx context.Context, examples []example) (float64, error) {
	losses := make([]float64, lanes)
	err := inLanes(ctx, examples, func(s *scratch, lane int, e example) {
		losses[lane] += loss(t.forward(s, e.states).steps, e.targets)
	})
	return floats.SumCompensated(losses) / float64(countTargets(examples)), err
}
