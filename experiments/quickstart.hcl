# The paper's whole method on a model that runs on two cores.
#
# The problems are a demonstration, not a benchmark: each takes one step of
# arithmetic, and the same 16 templates make the training and the test problems.

variable "seed" {
  description = "Seeds both the sampling and the training."
  default     = 0
}

variable "train_problems" { default = 300 }
variable "test_problems" { default = 150 }

variable "backend" {
  description = "llamacpp, or vllm to start a server with vllm_command."
  default     = "llamacpp"
}

variable "vllm_command" {
  type    = list(string)
  default = ["vllm", "serve"]
}

locals {
  generator = { llamacpp = generator.smol, vllm = generator.smol_vllm }[var.backend]

  examples = <<-EOT
    Q: A tray holds 14 buns. After 5 are eaten, how many buns are left?
    A: 14 - 5 = 9. The answer is 9.
    Q: Each van has 6 seats. How many seats are in 3 vans?
    A: 6 * 3 = 18. The answer is 18.
    Q: Lou read 13 pages today and 8 pages yesterday. How many pages is that?
    A: 13 + 8 = 21. The answer is 21.
    Q: 35 nails are shared among 5 builders. How many nails does each get?
    A: 35 / 5 = 7. The answer is 7.
  EOT
}

generator "llamacpp" "smol" {
  model     = "hf://HuggingFaceTB/SmolLM2-135M-Instruct"
  precision = "q8_0"

  chat        = false
  stop        = ["\n"]
  temperature = 0.8
  top_p       = 0.95
  max_tokens  = 64
  seed        = var.seed
}

generator "vllm" "smol_vllm" {
  model   = "hf://HuggingFaceTB/SmolLM2-135M-Instruct"
  command = var.vllm_command

  chat        = false
  stop        = ["\n"]
  temperature = 0.8
  top_p       = 0.95
  max_tokens  = 64
  seed        = var.seed
}

dataset "word_problems" {
  source  = "wordproblems.jsonl"
  problem = "${local.examples}Q: ${record.question}\nA:"
  answer  = record.answer
  limit   = var.test_problems
}

dataset "training" {
  source  = "wordproblems.jsonl"
  problem = "${local.examples}Q: ${record.question}\nA:"
  answer  = record.answer
  offset  = var.test_problems
  limit   = var.train_problems
}

labels "on_policy" {
  generator = local.generator
  dataset   = dataset.training
  kind      = "on_policy"
  rollouts  = 4
  stride    = 4
}

labels "early_stop" {
  generator      = local.generator
  dataset        = dataset.training
  kind           = "early_stop"
  closing        = " The answer is"
  rollouts       = 4
  rollout_tokens = 8
  stride         = 4
}

valuefn "rim" "rim" {
  labels = labels.on_policy
  seed   = var.seed
}

valuefn "ivf" "on_policy" {
  labels = labels.on_policy
  seed   = var.seed
}

valuefn "ivf" "early_stop" {
  labels = labels.early_stop
  seed   = var.seed
}

searcher "bon" "bo16" { n = 16 }

searcher "dvts" "dvts16" {
  trees = 4
  beams = 4
  width = 2
  block = 8
}

table "bon" {
  title     = "Best-of-16"
  columns   = [dataset.word_problems]
  generator = local.generator
  searcher  = searcher.bo16
  baseline  = "Majority vote"

  row "One sample" { select = "mean" }
  row "Majority vote" { select = "majority" }
  row "RIM" { valuefn = valuefn.rim }
  row "IVF on-policy" { valuefn = valuefn.on_policy }
  row "IVF early-stop" { valuefn = valuefn.early_stop }
  row "Oracle" { select = "oracle" }
}

table "dvts" {
  title     = "Diverse verifier tree search"
  columns   = [dataset.word_problems]
  generator = local.generator
  searcher  = searcher.dvts16

  row "RIM" { valuefn = valuefn.rim }
  row "IVF on-policy" { valuefn = valuefn.on_policy }
  row "IVF early-stop" { valuefn = valuefn.early_stop }
}
