package run

import (
	"context"
	"errors"
	"fmt"

	"ivfx/framework/store"
)

func (o Options) sharded() bool { return o.Shard != store.Shard{} }

// openStore merges any shards before a whole run, which would otherwise generate their samples again.
func (o Options) openStore(ctx context.Context) (*store.Store, error) {
	if o.sharded() && o.Until == UntilTrain {
		return nil, errors.New("a shard does not train; run with --until train and no --shard")
	} else if o.sharded() {
		return store.OpenShard(o.Store, o.Shard)
	}
	st, err := store.Open(o.Store)
	if err != nil {
		return nil, err
	}
	if err := st.Merge(ctx, nil, func(m store.Merged) { fmt.Fprintln(o.Log, m) }); err != nil {
		return nil, errors.Join(err, st.Close())
	}
	return st, nil
}
