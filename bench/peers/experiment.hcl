# ivfx's side of every row. The peer reads the same folder.

variable "folder" { type = string }

locals { job = jsondecode(file("${var.folder}/job.json")) }

generator "llamacpp" "model" {
  model  = local.job.model
  device = "cpu"

  chat        = local.job.policy.chat
  stop        = local.job.policy.stop
  temperature = local.job.policy.temperature
  top_p       = local.job.policy.top_p
  max_tokens  = local.job.policy.max_tokens
  seed        = local.job.seed
}

dataset "test" {
  source  = "${var.folder}/test.jsonl"
  problem = record.text
  answer  = record.answer
}

dataset "train" {
  source  = "${var.folder}/train.jsonl"
  problem = record.text
  answer  = record.answer
}

labels "on_policy" {
  generator   = generator.model
  dataset     = dataset.train
  kind        = "on_policy"
  completions = local.job.labels.completions
  rollouts    = local.job.labels.rollouts
  stride      = local.job.labels.stride
}

labels "early_stop" {
  generator      = generator.model
  dataset        = dataset.train
  kind           = "early_stop"
  completions    = local.job.labels.completions
  rollouts       = local.job.labels.rollouts
  stride         = local.job.labels.stride
  closing        = local.job.labels.closing
  rollout_tokens = local.job.labels.closed_tokens
}

valuefn "rim" "rim" { labels = labels.on_policy }
valuefn "ivf" "on_policy" { labels = labels.on_policy }
valuefn "ivf" "early_stop" { labels = labels.early_stop }
valuefn "ivf" "trained" { weights = "${var.folder}/adapter.safetensors" }

searcher "bon" "bon" { n = local.job.search.n }

searcher "dvts" "dvts" {
  trees = local.job.search.trees
  beams = local.job.search.beams
  width = local.job.search.width
  block = local.job.search.block
}

table "adapter" {
  columns   = [dataset.test]
  generator = generator.model
  searcher  = searcher.bon

  row "IVF" { valuefn = valuefn.on_policy }
}

table "plain" {
  columns   = [dataset.test]
  generator = generator.model
  searcher  = searcher.bon

  row "Majority vote" {}
}

table "bon" {
  columns   = [dataset.test]
  generator = generator.model
  searcher  = searcher.bon

  row "IVF" { valuefn = valuefn.trained }
}

table "dvts" {
  columns   = [dataset.test]
  generator = generator.model
  searcher  = searcher.dvts

  row "IVF" { valuefn = valuefn.trained }
}

table "whole_bon" {
  columns   = [dataset.test]
  generator = generator.model
  searcher  = searcher.bon

  row "Majority vote" {}
  row "RIM" { valuefn = valuefn.rim }
  row "IVF on-policy" { valuefn = valuefn.on_policy }
  row "IVF early-stop" { valuefn = valuefn.early_stop }
}

table "whole_dvts" {
  columns   = [dataset.test]
  generator = generator.model
  searcher  = searcher.dvts

  row "RIM" { valuefn = valuefn.rim }
  row "IVF on-policy" { valuefn = valuefn.on_policy }
  row "IVF early-stop" { valuefn = valuefn.early_stop }
}
