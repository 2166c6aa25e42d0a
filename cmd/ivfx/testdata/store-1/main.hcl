# The experiment that made store.db, in format 1. Every release must read both as they are.
plugin "generator" "walker" { command = ["walker"] }
plugin "valuefn" "judge" { command = ["judge"] }

generator "walker" "g" {
  temperature = 0.6
  max_tokens  = 12
}

dataset "walks" {
  source  = "walks.jsonl"
  problem = record.q
  answer  = record.a
}

labels "l" {
  generator   = generator.g
  dataset     = dataset.walks
  kind        = "early_stop"
  closing     = "!"
  completions = 4
  rollouts    = 2
  stride      = 2
  test        = 2
}

valuefn "judge" "judge" { height = 6 }

valuefn "ivf" "ivf" {
  labels = labels.l
  width  = 2
}

searcher "bon" "bon" { n = 4 }

searcher "dvts" "dvts" {
  trees = 1
  beams = 4
  block = 2
}

table "main" {
  columns   = [labels.l.test]
  generator = generator.g

  row "IVF" {
    searcher = searcher.bon
    valuefn  = valuefn.ivf
    select   = "mean"
  }
  row "Judge" {
    searcher = searcher.dvts
    valuefn  = valuefn.judge
    select   = "mean"
  }
}
