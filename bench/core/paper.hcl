# The paper's counts. One epoch each keeps the adapters' own time out of the figure.
variable "babbler" { default = "" }
variable "held_out" { default = 200 }
variable "shorten" { default = 1 }

plugin "generator" "babbler" { command = [var.babbler, "serve"] }

generator "babbler" "r1" {
  shorten    = var.shorten
  max_tokens = 16384 / var.shorten
}

dataset "problems" {
  for_each = ["train", "test"]
  source   = "${each.value}.jsonl"
  problem  = record.problem
  answer   = record.answer
}

labels "of" {
  for_each    = ["on_policy", "early_stop"]
  generator   = generator.r1
  dataset     = dataset.problems["train"]
  kind        = each.value
  completions = 8
  rollouts    = 8
  stride      = min(256, 4096 / var.shorten)
  validation  = var.held_out
  test        = var.held_out
}

valuefn "ivf" "ivf" {
  for_each = labels.of
  labels   = each.value
  epochs   = 1
}

valuefn "rim" "rim" {
  labels = labels.of["on_policy"]
  epochs = 1
}

searcher "bon" "bon" { n = 128 }

searcher "dvts" "dvts" {
  trees = 16
  beams = 8
  width = 2
  block = 4096 / var.shorten
}

table "paper" {
  for_each  = { weighted = searcher.dvts, best = searcher.bon }
  columns   = [dataset.problems["test"]]
  bootstrap = "samples"
  generator = generator.r1
  searcher  = each.value
  select    = each.key

  row "RIM" { valuefn = valuefn.rim }
  row "On-policy" { valuefn = valuefn.ivf["on_policy"] }
  row "Early-stop" { valuefn = valuefn.ivf["early_stop"] }
}
