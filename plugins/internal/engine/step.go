package engine

import "ivfx/sdk"

// A row is one token of a forward pass.
type row struct {
	node     *node
	sequence *sequence
	output   bool          // its states are kept, and its logits computed
	sampling *sdk.Sampling // set if a job samples from it
}

// Runs says how many tokens in a row a step takes from a job. llama.cpp attends within each
// sequence only if all have equally many in the step. Otherwise every token reads the cells of
// them all, so on a large cache one prompt would slow a whole batch many times over.
type runs int

const (
	anyRuns runs = iota
	singleTokens
	longRuns
)

// shortRun is the most tokens, such as a closing phrase's, that are read one at a time among the single ones.
const shortRun = 8

func (r runs) take(tokens int) bool { return r == anyRuns || (r == longRuns) == (tokens > shortRun) }

// A step is the plan of one forward pass. Older jobs come first, for rows and for cells.
type step struct {
	cache    *cache
	batch    int
	runs     runs
	canGrow  bool // so nothing that a job needs is evicted
	rows     []*row
	outputs  int
	scratch  []*sequence // each repeats one node, and is dropped afterwards
	cramped  bool        // a job found no room in the cache
	starving bool        // a prompt did, and younger ones must not take its place
}

func (s *step) full() bool { return s.outputs >= s.batch || len(s.rows) >= stepTokens }

// add plans the tokens that a job waits for, unless an older job's rows serve it too.
func (s *step) add(j *job, rank int) {
	n := j.at.surviving()
	for s.revisit(j, n, rank); n.depth < len(j.tokens); s.revisit(j, n, rank) {
		child := n.children[j.tokens[n.depth]]
		if child == nil {
			s.extend(j, n, rank)
			return
		}
		n = child
	}
}

// extend decodes a job's tokens from n on, as far as the step has room.
func (s *step) extend(j *job, n *node, rank int) {
	missing := len(j.tokens) - n.depth
	if s.full() || !s.runs.take(missing) || s.runs == singleTokens && n.row != nil {
		return
	}
	if s.runs == singleTokens {
		missing = 1
	}
	if missing > 1 && s.starving {
		return
	}
	sequence := s.cache.claim(n, rank)
	if sequence == nil || sequence.tip != n {
		if n.row != nil {
			return // n may not be in the cache yet, so the fork waits one step
		}
		if sequence = s.cache.fork(sequence, n, rank); sequence == nil {
			return
		}
	}
	if !s.reserve(missing, rank) {
		return
	}
	for end := n.depth + missing; n.depth < end && !s.full(); {
		n = s.cache.extend(sequence, j.tokens[n.depth])
		s.decode(n, sequence)
		if j.needsOutput(n.depth) {
			s.want(j, n.row)
		}
		if j.sampling == nil || n.depth < len(j.tokens) {
			j.prefilled++
		}
	}
}

// revisit gets the output of a node that is in the trie already, if the job needs it.
func (s *step) revisit(j *job, n *node, rank int) {
	if !j.needsOutput(n.depth) || j.satisfiedBy(n) {
		return
	}
	if n.row == nil {
		holder := s.cache.claim(n, rank)
		if s.full() || !s.runs.take(1) || !s.reserve(1, rank) {
			return
		}
		scratch := s.cache.fork(holder, n.parent, rank)
		if scratch == nil {
			return
		}
		scratch.scratch, s.scratch = true, append(s.scratch, scratch)
		s.decode(n, scratch)
	}
	if n.row.output || s.outputs < s.batch {
		s.want(j, n.row)
	}
}

// reserve makes room for some cells. A running job may evict a younger one for its
// next token. A prompt waits until it fits with room to spare, or it would soon be evicted.
func (s *step) reserve(cells, rank int) bool {
	evictAfter := rank
	prompt := cells > 1 && rank > 0
	if prompt {
		cells += s.cache.decoder.cells / 16
	}
	if prompt || s.canGrow {
		evictAfter = lingering
	}
	if s.cache.makeRoom(cells+len(s.scratch), evictAfter) {
		return true
	}
	s.cramped, s.starving = true, true
	return false
}

func (s *step) decode(n *node, in *sequence) {
	n.row = &row{node: n, sequence: in}
	s.rows = append(s.rows, n.row)
}

func (s *step) want(j *job, r *row) {
	if !r.output {
		r.output = true
		s.outputs++
	}
	if r.sampling == nil {
		r.sampling = j.sampling
	}
}
