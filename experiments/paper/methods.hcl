locals {
  generator = { vllm = generator.vllm, llamacpp = generator.llamacpp }[var.backend]

  # In the paper: states every 256 tokens, blocks of 4,096, and 200 problems each for validation and test.
  stride   = max(1, floor(var.max_tokens / 64))
  block    = ceil(var.max_tokens / 4)
  held_out = ceil(var.dapo_problems / 7)
}

generator "vllm" "vllm" {
  model       = var.model
  urls        = var.vllm_urls
  command     = length(var.vllm_urls) == 0 ? var.vllm_command : []
  temperature = 0.6
  top_p       = 0.95
  max_tokens  = var.max_tokens
}

generator "llamacpp" "llamacpp" {
  model       = var.model
  temperature = 0.6
  top_p       = 0.95
  max_tokens  = var.max_tokens
}

labels "on_policy" {
  generator   = local.generator
  dataset     = dataset.dapo
  kind        = "on_policy"
  completions = 8
  rollouts    = var.rollouts
  stride      = local.stride
  validation  = local.held_out
  test        = local.held_out
}

labels "early_stop" {
  generator   = local.generator
  dataset     = dataset.dapo
  kind        = "early_stop"
  closing     = var.closing
  completions = 8
  rollouts    = var.rollouts
  stride      = local.stride
  validation  = local.held_out
  test        = local.held_out
}

# The default layer, half the depth plus one, is the paper's 15 of 28.
valuefn "rim" "rim" { labels = labels.on_policy }
valuefn "ivf" "on_policy" { labels = labels.on_policy }
valuefn "ivf" "early_stop" { labels = labels.early_stop }

valuefn "prm" "external" {
  for_each = var.prms
  model    = each.value
}

searcher "bon" "bon" { n = var.samples }

searcher "dvts" "dvts" {
  trees = var.samples / 8
  beams = 8
  width = 2
  block = local.block
}
