# A generator whose true values are known, and a perfect judge of it.
plugin "generator" "walker" { command = ["walker", var.option] }
plugin "valuefn" "judge" { command = ["judge", "--code=judge.txt"] }

variable "n" { default = 4 }
variable "height" { default = 6 }
variable "batch" { default = 1 }
variable "option" { default = "--plain" }
variable "slope" { default = 1 }

generator "walker" "g" {
  height     = var.height
  batch      = var.batch
  max_tokens = 200
}

dataset "walks" {
  source  = "walks.jsonl"
  problem = record.q
  answer  = record.a
}

labels "l" {
  generator   = generator.g
  dataset     = dataset.walks
  completions = 4
  rollouts    = 2
  stride      = 2
  test        = 10
}

valuefn "judge" "judge" {
  height = 6
  slope  = var.slope
}

valuefn "ivf" "ivf" {
  labels        = labels.l
  learning_rate = 0.01
}

searcher "bon" "bon" { n = var.n }

searcher "dvts" "dvts" {
  trees = 2
  beams = 2
  block = 2
}

table "main" {
  columns   = [labels.l.test]
  generator = generator.g
  searcher  = searcher.bon

  row "Majority" {}
  row "Judge" {
    valuefn = valuefn.judge
    select  = "best"
    budget  = [1, 4]
  }
  row "IVF" {
    valuefn  = valuefn.ivf
    searcher = searcher.dvts
  }
}
