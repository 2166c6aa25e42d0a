variable "model" { type = string }
variable "url" { type = string }
variable "bench" { type = string }
variable "offset" { type = number }
variable "problems" { type = number }
variable "n" { type = number }
variable "max_tokens" { type = number }
variable "layer" { type = number }

generator "vllm" "timed" {
  model = var.model
  urls  = [var.url]

  temperature = 0.8
  top_p       = 0.95
  max_tokens  = var.max_tokens
}

dataset "problems" {
  source  = "../../experiments/wordproblems.jsonl"
  problem = "${record.question} Please think step-by-step."
  answer  = record.answer
  offset  = var.offset
  limit   = var.problems
}

plugin "valuefn" "reader" { command = [var.bench, "serve"] }

valuefn "reader" "states" {
  layer  = max(1, var.layer)
  stride = 256
}

searcher "bon" "all" { n = var.n }

table "samples" {
  columns   = [dataset.problems]
  generator = generator.timed
  searcher  = searcher.all

  row "Vote" { valuefn = [null, valuefn.states][min(1, var.layer)] }
}
