"""Does ivfx's work with vLLM or llama-server, transformers and PyTorch.

For each line on standard input it does the job in the folder, and writes its time to
descriptor 3.
"""

import argparse
import json
import os
import random
import sys
import time
from pathlib import Path

import numpy as np
import torch
from adapter import Adapter
from dvts import dvts
from engine_llama import LlamaServer
from grader import answers, vote
from job import Job, read_job
from labels import train_adapters
from reader import Reader
from sampler import Engine, Sampler
from transformers import PreTrainedTokenizerFast


def best_of_n(
    job: Job, sampler: Sampler, reader: Reader, adapters: list[Adapter]
) -> list[list[float]]:
    """Returns the cells of majority vote and of each adapter, on one pool."""
    pool = sampler.complete(job.test, job.search.n)
    found, golds = answers(sampler, pool), [problem.answer for problem in job.test]
    states = reader.states(pool, job.labels.stride) if adapters else []
    weights = [[1.0] * len(pool), *(adapter.score(states) for adapter in adapters)]
    return [vote(found, w, golds) for w in weights]


def tree_search(
    job: Job, sampler: Sampler, reader: Reader, adapters: list[Adapter]
) -> list[list[float]]:
    golds = [problem.answer for problem in job.test]
    searches = (zip(*finished) for finished in dvts(job, sampler, reader, adapters))
    return [
        vote(answers(sampler, n), np.array(scores), golds) for scores, n in searches
    ]


def work(
    job: Job, sampler: Sampler, reader: Reader, trained: list[Adapter]
) -> list[list[float]]:
    """Returns the job's cells. The task "adapter" fills trained, for later jobs."""
    match job.task:
        case "adapter":
            trained[:] = train_adapters(job, sampler, reader, ["on_policy"])
            return best_of_n(job, sampler, reader, trained)
        case "plain":
            return best_of_n(job, sampler, reader, [])
        case "bon":
            return best_of_n(job, sampler, reader, trained)
        case "dvts":
            return tree_search(job, sampler, reader, trained)
        case "whole":
            kinds = ["rim", "on_policy", "early_stop"]
            adapters = train_adapters(job, sampler, reader, kinds)
            cells = best_of_n(job, sampler, reader, adapters)
            return cells + tree_search(job, sampler, reader, adapters)
    raise ValueError(f"there is no task {job.task}")


def start_engine(options: argparse.Namespace) -> Engine:
    if options.engine == "llama":
        return LlamaServer(options.gguf, options.arguments, options.folder)
    from engine_vllm import VLLM  # llama-server's side runs without vLLM

    return VLLM(options.model, options.arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--gguf")
    parser.add_argument("--reread", choices=["shared", "whole"], default="shared")
    parser.add_argument("engine", choices=["vllm", "llama"])
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    engine = start_engine(options)
    tokenizer = PreTrainedTokenizerFast.from_pretrained(options.model)
    reader = Reader(options.model, share_prefixes=options.reread == "shared")
    trained: list[Adapter] = []
    with os.fdopen(3, "w") as replies:
        for _ in sys.stdin:
            engine.forget()
            began = time.perf_counter()
            job = read_job(options.folder)
            random.seed(job.seed)
            torch.manual_seed(job.seed)
            sampler = Sampler(engine, tokenizer, job.policy)
            cells = work(job, sampler, reader, trained)
            reply = {
                "seconds": time.perf_counter() - began,
                "engine_seconds": sampler.seconds,
                "tokens": sampler.sampled,
                "accuracy": cells[-1][0],
            }
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
