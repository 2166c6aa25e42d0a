package label

import "ivfx/framework/config"

// CheckStride refuses strides with which no cut could be made, or read.
// stride is the value function's, or 0 if that is not known or it reads no states.
func CheckStride(fn *config.ValueFn, stride int) error {
	block := fn.Labels
	if limit := block.Generator.MaxTokens; block.Stride >= limit {
		return block.Errorf("stride", "cuts fall on multiples of stride, %d, and completions have at most %d tokens; lower stride", block.Stride, limit)
	}
	if stride != 0 && block.Stride%stride != 0 {
		return fn.Errorf("stride", "stride %d misses the cuts of %s, which fall on multiples of %d; it must divide that",
			stride, block.Address(), block.Stride)
	}
	return nil
}

// CheckSignal refuses training labels from which nothing could be learnt. The set's jobs must have run.
func (s *Set) CheckSignal() error {
	var right, cuts, rewarded int
	for _, t := range s.train {
		for i := range s.block.Completions {
			l, _, err := s.record(t, i).Get(t.Store())
			if err != nil {
				return err
			}
			right += int(l.Outcome)
			if l.Cut > 0 {
				cuts++
			}
			if l.Value > 0 {
				rewarded++
			}
		}
	}
	switch block := s.block; {
	case right == 0:
		return block.Errorf("dataset", "all %d training completions are wrong, so there is nothing to learn; "+
			"check the dataset's answer and the generator's max_tokens, or use easier problems", s.TrainingSize())
	case right == s.TrainingSize():
		return block.Errorf("dataset", "all %d training completions are right, so there is nothing to learn; use harder problems", right)
	case s.rollouts && cuts == 0:
		return block.Errorf("stride", "no training completion is long enough for a cut at a multiple of %d tokens; lower stride", block.Stride)
	case s.rollouts && rewarded == 0:
		return block.Errorf("", "every roll-out from all %d cuts is wrong, though %d completions are right; "+
			"check that rollout_tokens leaves room for an answer, and that closing leads to one", cuts, right)
	}
	return nil
}
