package store

import "database/sql"

// Grown is how far one branch has come.
type Grown struct {
	Branch
	Tokens   int // that were sampled for it
	Finished bool
}

// Lengths returns each branch of a tree, without reading its tokens.
func (s *Store) Lengths(tree Key) (all []Grown, _ error) {
	f, err := s.home(tree)
	if err != nil {
		return nil, err
	}
	branches, err := f.branches(tree)
	if err != nil {
		return nil, err
	}
	const query = "SELECT start + length(tokens)/4, finish != '' FROM segments WHERE tree = ? AND branch = ? ORDER BY start DESC LIMIT 1"
	for _, b := range branches {
		err := f.read(query, []any{tree[:], b.Key[:]}, func(rows *sql.Rows) error {
			g := Grown{Branch: b}
			err := rows.Scan(&g.Tokens, &g.Finished)
			g.Tokens -= b.At + len(b.Forced)
			all = append(all, g)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
