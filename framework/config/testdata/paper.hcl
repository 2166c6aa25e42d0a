table "dvts" {
  title     = "DVTS, weighted majority vote"
  columns   = [dataset.aime25, labels.early.test]
  bootstrap = "samples"
  generator = generator.r1
  searcher  = searcher.paper

  row "Early-stop roll-out" { valuefn = valuefn.early }
  row "Saved" { valuefn = valuefn.saved }
}

valuefn "ivf" "early" {
  labels = labels.early
  layer  = 15
}

valuefn "ivf" "saved" { weights = "adapter.safetensors" }

searcher "dvts" "paper" {
  trees = 16
  beams = 8
}

labels "early" {
  generator  = generator.r1
  dataset    = dataset.dapo
  kind       = "early_stop"
  validation = 200
  test       = 200
}

generator "llamacpp" "r1" {
  model       = "hf://deepseek-ai/DeepSeek-R1-Distill-Qwen-7B"
  temperature = 0.6
  top_p       = 0.95
  max_tokens  = 16384
}

dataset "dapo" {
  source  = "hf://datasets/org/name/train.jsonl"
  problem = record.prompt[0].content
  answer  = record.reward_model.ground_truth
  shuffle = 0
  limit   = var.problems
}

dataset "aime25" {
  source      = "aime25.jsonl"
  problem     = record.problem
  answer      = record.answer
  instruction = "Put your final answer within \\boxed{}."
}

variable "problems" { default = 1400 }

plugin "valuefn" "mine" { command = ["python", "my_prm.py"] }
