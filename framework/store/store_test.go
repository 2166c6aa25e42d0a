package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"ivfx/internal/property"
)

func mustOpen(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestSegmentsComeBackWhole(t *testing.T) {
	s := mustOpen(t, filepath.Join(t.TempDir(), "a folder?#%20"))
	number := 0
	property.Check(t, func(t *rapid.T) {
		number++
		b := Branch{Key: Hash(number), At: rapid.IntRange(0, 9).Draw(t, "at"), Forced: rapid.SliceOf(rapid.Int32()).Draw(t, "forced")}
		var want []Segment
		start := b.At + len(b.Forced)
		for _, n := range rapid.SliceOfN(rapid.IntRange(1, 5), 0, 4).Draw(t, "lengths") {
			g := Segment{
				Start:    start,
				Tokens:   rapid.SliceOfN(rapid.Int32(), n, n).Draw(t, "tokens"),
				Sizes:    rapid.SliceOfN(rapid.Int32(), n, n).Draw(t, "sizes"),
				LogProbs: rapid.SliceOfN(rapid.Float32(), 0, n).Draw(t, "log-probabilities"),
				Text:     rapid.SliceOf(rapid.Byte()).Draw(t, "text"),
				Finish:   rapid.SampledFrom([]Finish{Unfinished, StopString}).Draw(t, "finish"),
				StopSize: n,
			}
			if err := s.Append(b, g); err != nil {
				t.Fatal(err)
			}
			want, start = append(want, g), start+n
		}
		got, err := s.Segments(b)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

func TestWhatIsStoredNeverChanges(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	record, branch := Record[int]{Kind: "number"}, Branch{Key: Hash("b")}
	for i := range int32(2) {
		kept, err := record.Keep(s, int(i))
		if kept != 0 || err != nil {
			t.Errorf("Keep(%d) = %d, %v; want the first value", i, kept, err)
		}
		s.KeepState(Key{}, Key{}, 1, []byte{byte(i)})
		err = s.Append(branch, Segment{Tokens: []int32{i}, Sizes: []int32{0}})
		if errors.Is(err, ErrSecondWriter) != (i == 1) {
			t.Errorf("append %d: %v", i, err)
		}
	}
	s.Close()

	s = mustOpen(t, dir)
	number, _ := record.Once(s, func() (int, error) { return 9, nil })
	state, _ := s.State(Key{}, Key{}, 1)
	segments, _ := s.Segments(branch)
	if number != 0 || !bytes.Equal(state, []byte{0}) || len(segments) != 1 || segments[0].Tokens[0] != 0 {
		t.Errorf("got %v, %v and %v, want the first of each", number, state, segments)
	}
}

func TestAStoreHasOneWriter(t *testing.T) {
	dir := t.TempDir()
	first := mustOpen(t, dir)
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("got %v, want a refusal", err)
	}
	first.Close()
	mustOpen(t, dir)
}

func TestForeignFilesAreRefusedUntouched(t *testing.T) {
	newer, other := t.TempDir(), t.TempDir()
	s := mustOpen(t, newer)
	s.files[0].db.Exec("PRAGMA user_version = 2")
	s.Close()
	os.WriteFile(filepath.Join(other, fileName), bytes.Repeat([]byte("text "), 100), 0o666)

	for dir, want := range map[string]string{newer: "upgrade ivfx", other: "not a database"} {
		before, _ := os.ReadFile(filepath.Join(dir, fileName))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after, _ := os.ReadFile(filepath.Join(dir, fileName)); !bytes.Equal(before, after) {
			t.Errorf("the file that gave %q was changed", want)
		}
	}
}

func TestPrefixKeysDependOnThePrefixAlone(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		tokens := rapid.SliceOfN(rapid.Int32(), 1, 50).Draw(t, "tokens")
		n := rapid.IntRange(0, len(tokens)-1).Draw(t, "n")
		keys := PrefixKeys(tokens, n/2, n, n+1)
		if keys[1] != PrefixKeys(tokens[:n], n)[0] || keys[1] == keys[2] {
			t.Fatal(keys)
		}
	})
}

func TestStatesOfUsualWidthsWasteLittleDisk(t *testing.T) {
	const states = 1000
	for _, width := range []int{2048, 3584, 4096, 5120} {
		dir := t.TempDir()
		s := must(Open(dir))
		for i := range states {
			check(s.KeepState(Hash("tree"), Hash(i), 1, make([]byte, 2*width)))
		}
		check(s.Close())
		if times := float64(Size(dir)) / float64(states*2*width); times > 1.3 {
			t.Errorf("states of %d values take %.2f times their size", width, times)
		}
	}
}
