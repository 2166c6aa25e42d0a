package store

// KeepState stores the state that follows a prefix, unless one is there already.
func (s *Store) KeepState(tree, prefix Key, layer int, vector []byte) error {
	f, err := s.claim(tree)
	if err == nil {
		_, err = f.write("INSERT OR IGNORE INTO states VALUES (?, ?, ?, ?)", tree[:], prefix[:], layer, vector)
	}
	return err
}

// State returns the state that follows a prefix, or nil.
func (s *Store) State(tree, prefix Key, layer int) ([]byte, error) {
	f, err := s.home(tree)
	if err != nil {
		return nil, err
	}
	return f.readBlob("SELECT vector FROM states WHERE tree = ? AND prefix = ? AND layer = ?", tree[:], prefix[:], layer)
}
