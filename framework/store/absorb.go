package store

import (
	"database/sql"
	"slices"
)

// absorb adds what another file has of a tree, and reports whether there was any.
// If the two disagree about a token, it leaves this file's tree as it is.
func (f *file) absorb(from *file, tree Key) (grew, agreed bool, err error) {
	branches, err := from.branches(tree)
	if err != nil {
		return false, false, err
	}
	held := make([]int, len(branches))
	for i, b := range branches {
		if held[i], agreed, err = f.compare(from, b); !agreed {
			return false, false, err
		}
	}
	err = f.atomically(func() error {
		for i, b := range branches {
			segments, err := from.segments(b)
			if err != nil {
				return err
			}
			for _, g := range dropTokens(segments, held[i]) {
				if err := f.append(b, g); err != nil {
					return err
				}
				grew = true
			}
		}
		for _, table := range []string{"states", "records"} {
			added, err := f.copyRows(from, table, "tree = ?", tree[:])
			if err != nil {
				return err
			}
			grew = grew || added
		}
		return nil
	})
	return grew, true, err
}

// absorbCommon adds another file's records that belong to no problem. Weights come only
// from a file whose samples all stand in this one, since they were trained on those.
func (f *file) absorbCommon(from *file, agreed bool) error {
	var none Key
	_, err := f.copyRows(from, "records", "tree = ? AND (kind != ? OR ?)", none[:], WeightsKind, agreed)
	return err
}

// copyRows adds those of another file's states or records that this one lacks, and reports whether there were any.
func (f *file) copyRows(from *file, table, where string, args ...any) (grew bool, _ error) {
	err := from.read("SELECT * FROM "+table+" WHERE "+where, args, func(rows *sql.Rows) error {
		var row [4]any
		if err := rows.Scan(&row[0], &row[1], &row[2], &row[3]); err != nil {
			return err
		}
		added, err := f.write("INSERT OR IGNORE INTO "+table+" VALUES (?, ?, ?, ?)", row[:]...)
		grew = grew || added
		return err
	})
	return grew, err
}

// compare returns how many tokens this file has grown of a branch, and whether one file's begin the other's.
func (f *file) compare(other *file, b Branch) (held int, agreed bool, err error) {
	ours, err := f.tokens(b)
	if len(ours) == 0 {
		return 0, err == nil, err
	}
	theirs, err := other.tokens(b)
	common := min(len(ours), len(theirs))
	return len(ours), err == nil && slices.Equal(ours[:common], theirs[:common]), err
}

func (f *file) tokens(b Branch) (tokens []int32, _ error) {
	segments, err := f.segments(b)
	for _, g := range segments {
		tokens = append(tokens, g.Tokens...)
	}
	return tokens, err
}

// dropTokens returns segments without their first n tokens. Two runs may have cut one branch into other requests.
func dropTokens(segments []Segment, n int) []Segment {
	for len(segments) > 0 && len(segments[0].Tokens) <= n {
		n, segments = n-len(segments[0].Tokens), segments[1:]
	}
	if len(segments) > 0 {
		g := &segments[0]
		for _, size := range g.Sizes[:n] {
			g.Text = g.Text[size:]
		}
		g.Start, g.Tokens, g.Sizes, g.LogProbs = g.Start+n, g.Tokens[n:], g.Sizes[n:], g.LogProbs[min(n, len(g.LogProbs)):]
	}
	return segments
}
