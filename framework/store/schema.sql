-- Format 1. Keys are content hashes and rows never change, so stores can be joined.
-- Every row names its problem's tree, by which a store divides into shards.

CREATE TABLE branches (
  tree    BLOB NOT NULL,
  key     BLOB NOT NULL,
  kind    TEXT NOT NULL,    -- root, fork or rollout
  parent  BLOB NOT NULL,    -- zeros for a root
  at      INTEGER NOT NULL, -- tokens taken from the parent
  number  INTEGER NOT NULL,
  forced  BLOB NOT NULL,    -- int32 tokens that follow those
  closing TEXT NOT NULL,    -- their text
  PRIMARY KEY (tree, key)
) WITHOUT ROWID;

-- The tokens of one request. Numbers in blobs are little-endian.
CREATE TABLE segments (
  tree      BLOB NOT NULL,
  branch    BLOB NOT NULL,
  start     INTEGER NOT NULL, -- tokens of the completion before these
  tokens    BLOB NOT NULL,    -- int32
  log_probs BLOB NOT NULL,    -- float32; empty for a roll-out
  sizes     BLOB NOT NULL,    -- int32: the bytes of each token in text
  text      BLOB NOT NULL,
  finish    TEXT NOT NULL,    -- empty, end, stop or length
  stop_size INTEGER NOT NULL, -- bytes from the start of the stop string to the end
  UNIQUE (tree, branch, start)
);

CREATE TABLE states (
  tree   BLOB NOT NULL,
  prefix BLOB NOT NULL, -- the hash of the tokens before the one sampled from this state
  layer  INTEGER NOT NULL,
  vector BLOB NOT NULL, -- bfloat16
  UNIQUE (tree, prefix, layer)
);

-- Everything that is worked out once: prompts, scores, labels, weights, results.
CREATE TABLE records (
  tree  BLOB NOT NULL, -- zeros for what belongs to no problem
  kind  TEXT NOT NULL,
  key   BLOB NOT NULL,
  value BLOB NOT NULL, -- JSON
  PRIMARY KEY (tree, kind, key)
) WITHOUT ROWID;
