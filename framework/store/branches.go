package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
)

// A Branch says where one line of samples leaves its tree.
type Branch struct {
	Tree, Key Key
	Kind      string
	Parent    Key
	At        int // tokens taken from the parent
	Number    int
	Forced    []int32
	Closing   string // the text of Forced
}

// Finish is why a completion ended.
type Finish string

const (
	Unfinished Finish = ""
	EndOfText  Finish = "end"
	StopString Finish = "stop"
	Length     Finish = "length"
)

// A Segment is the tokens that one request added to a branch.
type Segment struct {
	Start    int // tokens of the completion before these
	Tokens   []int32
	LogProbs []float32
	Sizes    []int32 // of each token in Text
	Text     []byte
	Finish   Finish
	StopSize int // bytes from the start of the stop string to the end of Text
}

// ErrSecondWriter means that a branch had already grown from that point.
var ErrSecondWriter = errors.New("a branch was extended twice from one point")

// Append adds a segment to a branch.
func (s *Store) Append(b Branch, g Segment) error {
	f, err := s.claim(b.Tree)
	if err != nil {
		return err
	}
	return f.append(b, g)
}

func (f *file) append(b Branch, g Segment) error {
	if g.Start == b.At+len(b.Forced) {
		_, err := f.write("INSERT OR IGNORE INTO branches VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			b.Tree[:], b.Key[:], b.Kind, b.Parent[:], b.At, b.Number, pack(b.Forced), b.Closing)
		if err != nil {
			return err
		}
	}
	added, err := f.write("INSERT OR IGNORE INTO segments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		b.Tree[:], b.Key[:], g.Start, pack(g.Tokens), pack(g.LogProbs), pack(g.Sizes),
		append([]byte{}, g.Text...), string(g.Finish), g.StopSize)
	if err == nil && !added {
		return f.wrap(ErrSecondWriter)
	}
	return err
}

// Segments returns what a branch has grown, in order.
func (s *Store) Segments(b Branch) ([]Segment, error) {
	f, err := s.home(b.Tree)
	if err != nil {
		return nil, err
	}
	return f.segments(b)
}

func (f *file) segments(b Branch) (segments []Segment, err error) {
	const query = `SELECT start, tokens, log_probs, sizes, text, finish, stop_size
		FROM segments WHERE tree = ? AND branch = ? ORDER BY start`
	next := b.At + len(b.Forced)
	err = f.read(query, []any{b.Tree[:], b.Key[:]}, func(rows *sql.Rows) error {
		var g Segment
		var tokens, logProbs, sizes []byte
		if err := rows.Scan(&g.Start, &tokens, &logProbs, &sizes, &g.Text, &g.Finish, &g.StopSize); err != nil {
			return err
		}
		g.Tokens, g.LogProbs, g.Sizes = unpack[int32](tokens), unpack[float32](logProbs), unpack[int32](sizes)
		if g.Start != next || len(g.Sizes) != len(g.Tokens) {
			return fmt.Errorf("branch %s is damaged after token %d", b.Key, next)
		}
		segments, next = append(segments, g), next+len(g.Tokens)
		return nil
	})
	return segments, err
}

// branches returns those of a tree that have grown.
func (f *file) branches(tree Key) (branches []Branch, err error) {
	err = f.read("SELECT key, kind, parent, at, number, forced, closing FROM branches WHERE tree = ?", []any{tree[:]}, func(rows *sql.Rows) error {
		b := Branch{Tree: tree}
		var forced []byte
		err := rows.Scan(&b.Key, &b.Kind, &b.Parent, &b.At, &b.Number, &forced, &b.Closing)
		b.Forced = unpack[int32](forced)
		branches = append(branches, b)
		return err
	})
	return branches, err
}

// pack never returns nil, which SQLite would take for NULL.
func pack[T int32 | float32](values []T) []byte {
	packed := make([]byte, 4*len(values))
	binary.Encode(packed, binary.LittleEndian, values)
	return packed
}

func unpack[T int32 | float32](packed []byte) []T {
	values := make([]T, len(packed)/4)
	binary.Decode(packed, binary.LittleEndian, values)
	return values
}
