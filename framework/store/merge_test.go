package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"ivfx/internal/property"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func root(tree Key, number int) Branch {
	return Branch{Tree: tree, Key: Hash(tree, number), Kind: "root", Number: number}
}

// spelt is a segment whose token t has t bytes of text.
func spelt(start int, tokens []int32) Segment {
	g := Segment{Start: start, Tokens: tokens, Sizes: tokens}
	for _, token := range tokens {
		g.LogProbs, g.Text = append(g.LogProbs, -float32(token)), append(g.Text, strings.Repeat(string('a'+token), int(token))...)
	}
	return g
}

// grow stores tokens in requests of the given size.
func grow(s *Store, b Branch, tokens []int32, size int) {
	start := len(whole(s, b).Tokens)
	for request := range slices.Chunk(tokens, size) {
		check(s.Append(b, spelt(start, request)))
		start += len(request)
	}
}

func whole(s *Store, b Branch) (all Segment) {
	for _, g := range must(s.Segments(b)) {
		all.Tokens, all.Sizes = append(all.Tokens, g.Tokens...), append(all.Sizes, g.Sizes...)
		all.LogProbs, all.Text = append(all.LogProbs, g.LogProbs...), append(all.Text, g.Text...)
	}
	return all
}

func merge(t testing.TB, s *Store, sources ...string) (all []Merged) {
	t.Helper()
	if err := s.Merge(t.Context(), sources, func(m Merged) { all = append(all, m) }); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestMergingKeepsTheLongerOfEachBranchOrElseTheWholeTree(t *testing.T) {
	into, other, number := mustOpen(t, t.TempDir()), t.TempDir(), 0
	property.Check(t, func(rt *rapid.T) {
		number++
		tree, from := Hash(number), must(Open(other))
		var ours, longer [][]int32
		disputed := false
		for i := range rapid.IntRange(1, 3).Draw(rt, "branches") {
			line := rapid.SliceOfN(rapid.Int32Range(0, 3), 0, 9).Draw(rt, "tokens")
			a, b := line[:rapid.IntRange(0, len(line)).Draw(rt, "ours")], slices.Clone(line[:rapid.IntRange(0, len(line)).Draw(rt, "theirs")])
			if common := min(len(a), len(b)); common > 0 && rapid.IntRange(0, 4).Draw(rt, "agrees") == 0 {
				b[rapid.IntRange(0, common-1).Draw(rt, "at")], disputed = 4, true
			}
			grow(into, root(tree, i), a, rapid.IntRange(1, 4).Draw(rt, "request"))
			grow(from, root(tree, i), b, rapid.IntRange(1, 4).Draw(rt, "request"))
			ours, longer = append(ours, a), append(longer, line[:max(len(a), len(b))])
		}
		both, theirs := Record[string]{tree, "both", Key{}}, Record[string]{tree, "theirs", Key{}}
		must(both.Keep(into, "ours"))
		must(both.Keep(from, "theirs"))
		must(theirs.Keep(from, "theirs"))
		check(from.KeepState(tree, Key{}, 1, []byte{7}))
		check(from.Close())

		first, second := merge(t, into, other)[0], merge(t, into, other)[0]
		if (first.Disputed == 1) != disputed || (first.Grew == 1) == disputed || first.Trees != 1 || second.Grew != 0 {
			rt.Fatalf("merged %+v and then %+v; disputed is %v", first, second, disputed)
		}
		want := longer
		if disputed {
			want = ours
		}
		for i, tokens := range want {
			if diff := cmp.Diff(spelt(0, tokens), whole(into, root(tree, i)), cmpopts.EquateEmpty()); diff != "" {
				rt.Fatal(i, diff)
			}
		}
		kept, _, _ := both.Get(into)
		_, brought, _ := theirs.Get(into)
		if state := must(into.State(tree, Key{}, 1)); kept != "ours" || brought == disputed || (state == nil) != disputed {
			rt.Fatalf("kept %q, brought %v and the state %v; disputed is %v", kept, brought, state, disputed)
		}
		check(os.Remove(filepath.Join(other, fileName)))
	})
}

func TestAShardReadsTheStoreAndWritesOnlyItsOwnFile(t *testing.T) {
	dir, grown, untouched := t.TempDir(), root(Hash("grown"), 0), root(Hash("untouched"), 0)
	base, pin := must(Open(dir)), Record[string]{Kind: "pin"}
	grow(base, grown, []int32{1, 2}, 1)
	grow(base, untouched, []int32{3}, 1)
	must(pin.Keep(base, "first"))
	check(base.Close())
	before := must(os.ReadFile(filepath.Join(dir, fileName)))

	for _, more := range []int32{3, 1} {
		shard, beside := must(OpenShard(dir, Shard{1, 2})), must(OpenShard(dir, Shard{2, 2}))
		grow(shard, grown, []int32{more}, 1)
		if kept := must(pin.Keep(shard, "second")); kept != "first" || len(whole(shard, untouched).Tokens) != 1 {
			t.Errorf("the shard kept %q and read %v, want what the store has", kept, whole(shard, untouched))
		}
		if _, err := Open(dir); !errors.Is(err, ErrBusy) {
			t.Errorf("opening the store beside its shards: %v", err)
		}
		if _, err := OpenShard(dir, Shard{1, 2}); !errors.Is(err, ErrBusy) {
			t.Errorf("opening a shard twice: %v", err)
		}
		if statuses := must(Shards(dir)); len(statuses) != 2 || !statuses[0].Running {
			t.Errorf("got %+v, want two running shards", statuses)
		}
		check(errors.Join(shard.Close(), beside.Close()))
	}
	if !slices.Equal(before, must(os.ReadFile(filepath.Join(dir, fileName)))) {
		t.Error("a shard changed the store's file")
	}
	if _, err := OpenShard(dir, Shard{1, 3}); err == nil || !strings.Contains(err.Error(), "ivfx merge") {
		t.Errorf("dividing another way: %v", err)
	}

	want, view := []int32{1, 2, 3, 1}, must(OpenReadOnly(dir))
	if got := whole(view, grown).Tokens; !slices.Equal(got, want) {
		t.Errorf("a reader sees %v, want %v", got, want)
	}
	check(view.Close())
	base = mustOpen(t, dir)
	if merged := merge(t, base, dir, Shard{1, 2}.Folder(dir)); len(merged) != 2 || merged[0].Grew != 1 || len(merge(t, base)) != 0 {
		t.Errorf("merged %+v, want each shard once", merged)
	}
	if got := whole(base, grown).Tokens; !slices.Equal(got, want) {
		t.Errorf("the store has %v, want %v", got, want)
	}
}

func TestADisputedShardIsSetAsideWhole(t *testing.T) {
	dir, elsewhere, b := t.TempDir(), t.TempDir(), root(Hash("tree"), 0)
	shard, base := must(OpenShard(elsewhere, Shard{1, 1})), mustOpen(t, dir)
	grow(shard, b, []int32{1}, 1)
	grow(base, b, []int32{2}, 1)
	check(shard.Close())
	check(os.Rename(filepath.Join(elsewhere, shardsFolder), filepath.Join(dir, shardsFolder)))

	aside := mustOpen(t, filepath.Join(merge(t, base)[0].SetAside, "1-of-1"))
	if ours, theirs := whole(base, b).Tokens, whole(aside, b).Tokens; ours[0] != 2 || theirs[0] != 1 {
		t.Errorf("the store has %v and the shard %v, want each its own", ours, theirs)
	}
}

func TestAShardSeesWhatACrashLeftInTheLog(t *testing.T) {
	dir, crashed, b := t.TempDir(), filepath.Join(t.TempDir(), "store"), root(Hash("tree"), 0)
	base := mustOpen(t, dir)
	grow(base, b, []int32{1}, 1)
	check(base.Commit())
	check(os.CopyFS(crashed, os.DirFS(dir)))

	shard := must(OpenShard(crashed, Shard{1, 1}))
	defer shard.Close()
	if got := whole(shard, b).Tokens; len(got) != 1 || hasLog(crashed) {
		t.Errorf("got %v, want the committed token and no log", got)
	}
}

func TestAShardFinishesAStoreWhoseMakingWasCutOff(t *testing.T) {
	dir := t.TempDir()
	db := must(sql.Open("sqlite", filepath.Join(dir, fileName)))
	must(db.Exec("PRAGMA journal_mode = WAL"))
	check(db.Close())
	shard, err := OpenShard(dir, Shard{1, 2})
	if err != nil {
		t.Fatal(err)
	}
	check(shard.Close())
}

func TestAShardThatCannotBeReadIsKept(t *testing.T) {
	for fault, spoil := range map[string]func(path string) error{
		"unable to open":       func(path string) error { return os.Symlink(path, path) },
		"move its folder away": func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("noise", 1000)), 0o666) },
	} {
		dir := t.TempDir()
		path := filepath.Join(Shard{1, 1}.Folder(dir), fileName)
		check(os.MkdirAll(filepath.Dir(path), 0o777))
		check(spoil(path))
		err := mustOpen(t, dir).Merge(t.Context(), nil, func(Merged) {})
		if _, gone := os.Lstat(path); gone != nil || err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("got %v, want %q and the file kept: %v", err, fault, gone)
		}
	}
}

func TestWeightsComeOnlyWithTheirSamples(t *testing.T) {
	b, weights, pin := root(Hash("tree"), 0), Record[string]{Kind: "weights"}, Record[string]{Kind: "pin"}
	other := t.TempDir()
	from := must(Open(other))
	grow(from, b, []int32{1}, 1)
	must(weights.Keep(from, "theirs"))
	must(pin.Keep(from, "theirs"))
	check(from.Close())
	for token, want := range map[int32]bool{1: true, 2: false} {
		into := mustOpen(t, t.TempDir())
		grow(into, b, []int32{token}, 1)
		merge(t, into, other)
		_, trained, _ := weights.Get(into)
		if _, pinned, _ := pin.Get(into); trained != want || !pinned {
			t.Errorf("with token %d, the weights came: %v, and the pin: %v", token, trained, pinned)
		}
	}
}

func TestNoReaderOpensAFileThatAnotherHostWrites(t *testing.T) {
	dir := t.TempDir()
	mustOpen(t, dir)
	check(must(OpenReadOnly(dir)).Close())
	check(os.WriteFile(filepath.Join(dir, hostName), []byte("elsewhere"), 0o666))
	if _, err := OpenReadOnly(dir); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestShardsCountedFromZeroOrOneOwnEachTreeOnce(t *testing.T) {
	for _, texts := range [][]string{{"0/3", "1/3", "2/3"}, {"1/3", "2/3", "3/3"}} {
		for i := range 50 {
			if owners := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !must(ParseShard(text)).Owns(Hash(i)) }); len(owners) != 1 {
				t.Errorf("tree %d belongs to %v", i, owners)
			}
		}
	}
	for _, text := range []string{"", "1", "4/3", "-1/3", "0/0", "a/b", "1/2/3", "1/10001"} {
		if _, err := ParseShard(text); err == nil {
			t.Errorf("%q was taken for a shard", text)
		}
	}
}
