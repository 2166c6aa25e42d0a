package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// A Key is a hash of all that a stored thing depends on.
type Key [16]byte

// Hash returns the key of parts, which are strings, numbers, keys, and lists and maps of those.
// Stores hold keys for good: to change what a caller passes is to change the format.
func Hash(parts ...any) Key {
	encoded, err := json.Marshal(parts)
	if err != nil {
		panic(fmt.Sprintf("store: hashing %v: %v", parts, err))
	}
	return HashBytes(encoded)
}

// HashBytes returns the key of raw content.
func HashBytes(content []byte) Key {
	sum := sha256.Sum256(content)
	return Key(sum[:])
}

// PrefixKeys returns the keys of the first n tokens, for each n of lengths, which must not fall.
func PrefixKeys(tokens []int32, lengths ...int) []Key {
	keys := make([]Key, len(lengths))
	hash, hashed := sha256.New(), 0
	for i, n := range lengths {
		hash.Write(pack(tokens[hashed:n]))
		keys[i], hashed = Key(hash.Sum(nil)), n
	}
	return keys
}

// Seed returns random bits that depend on the key alone.
func (k Key) Seed() uint64 { return binary.LittleEndian.Uint64(k[:]) }

func (k Key) String() string { return hex.EncodeToString(k[:]) }

func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

func (k *Key) UnmarshalText(text []byte) error {
	if len(text) != 2*len(k) {
		return fmt.Errorf("%q is not a key", text)
	}
	_, err := hex.Decode(k[:], text)
	return err
}

// Scan reads a key from a column.
func (k *Key) Scan(column any) error {
	raw, _ := column.([]byte)
	if len(raw) != len(k) {
		return fmt.Errorf("%x is not a key", raw)
	}
	*k = Key(raw)
	return nil
}
