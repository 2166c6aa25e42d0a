locals {
  hub = {
    "dapo-math-17k.parquet" = "BytedTsinghua-SIA/DAPO-Math-17k/data/dapo-math-17k.parquet"
    "aime25.jsonl"          = "math-ai/aime25/test.jsonl"
    "hmmt_feb_2025.parquet" = "MathArena/hmmt_feb_2025/data/train-00000-of-00001.parquet"
    "gpqa_diamond.csv"      = "Idavidrein/gpqa/gpqa_diamond.csv" # gated: set HF_TOKEN
  }
  source = { for name, path in local.hub : name => var.data == "" ? "hf://datasets/${path}" : "${var.data}/${name}" }
}

# DAPO's own first and last paragraphs ask for another form of answer than the tests do.
dataset "dapo" {
  source           = local.source["dapo-math-17k.parquet"]
  problem          = regexreplace(record.prompt[0].content, "^Solve the following math problem.*\\s+|\\s+Remember to put your answer.*$", "")
  answer           = record.reward_model.ground_truth
  instruction      = var.instruction
  grade_unfinished = true
  where            = length(var.dapo_answers) == 0 || contains(var.dapo_answers, record.reward_model.ground_truth)
  shuffle          = 0
  limit            = var.dapo_problems
}

# Qwen's copy calls the problem a prompt, and ends it with an instruction of its own.
dataset "AIME-25" {
  source           = local.source["aime25.jsonl"]
  problem          = regexreplace(try(record.problem, record.prompt), "\\s+Please reason step by step.*$", "")
  answer           = record.answer
  instruction      = var.instruction
  grade_unfinished = true
  limit            = min(30, var.test_problems)
}

dataset "HMMT-25" {
  source           = local.source["hmmt_feb_2025.parquet"]
  problem          = record.problem
  answer           = record.answer
  instruction      = var.instruction
  grade_unfinished = true
  limit            = min(30, var.test_problems)
}

dataset "GPQA-Diamond" {
  source           = local.source["gpqa_diamond.csv"]
  problem          = record.question
  choices          = [record.correct_answer, record.incorrect_answer_1, record.incorrect_answer_2, record.incorrect_answer_3]
  answer           = 0
  shuffle_choices  = true
  instruction      = "Please think step-by-step and put the letter of your final answer within \\boxed{}."
  grade_unfinished = true
  limit            = min(198, var.test_problems)
}
