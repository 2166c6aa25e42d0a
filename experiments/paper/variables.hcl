# The defaults are the paper's. README.md shows how to set the others.

variable "backend" {
  description = "vllm or llamacpp."
  default     = "vllm"
}

variable "vllm_command" {
  description = "Starts a server on each GPU."
  type        = list(string)
  default     = ["vllm", "serve"]
}

variable "vllm_urls" {
  description = "Your own servers, in place of vllm_command."
  type        = list(string)
  default     = []
}

variable "model" { default = "hf://deepseek-ai/DeepSeek-R1-Distill-Qwen-7B" }

variable "instruction" {
  description = "Follows each maths problem."
  default     = "Please think step-by-step and put your final answer within \\boxed{}."
}

variable "closing" {
  description = "Ends the thinking in early-stop roll-outs."
  default     = "\n</think>\n\n"
}

variable "prms" {
  description = "External reward models, by the name of their row. Only VGS guides the tree search."
  type        = map(string)
  default = {
    "Qwen2.5-Math-PRM-7B" = "hf://Qwen/Qwen2.5-Math-PRM-7B"
    "ReasonFlux-PRM-7B"   = "hf://Gen-Verse/ReasonFlux-PRM-7B"
    "VGS"                 = "hf://VGS-AI/DeepSeek-VM-1.5B"
  }
}

variable "data" {
  description = "The absolute path of a folder with copies of the datasets, in place of the hub."
  default     = ""
}

# The scale.
variable "dapo_problems" { default = 1400 }
variable "test_problems" { default = 198 } # of each set, at most
variable "max_tokens" { default = 16384 }
variable "rollouts" { default = 8 }
variable "samples" { default = 128 }

variable "dapo_answers" {
  description = "Keeps only the problems with one of these answers, so that a tiny model is sometimes right by luck."
  type        = list(string)
  default     = []
}

variable "shards" { default = 8 }

variable "sbatch" {
  description = "More options for sbatch, such as a partition."
  type        = map(string)
  default     = {}
}
