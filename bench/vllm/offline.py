"""Times vLLM's offline batch API on the requests on stdin, and prints its tokens and seconds.

The first argument is a file for the result, and the others are vLLM's flags.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

from vllm import LLM, EngineArgs, SamplingParams
from vllm.utils.argparse_utils import FlexibleArgumentParser

FIELDS = [
    "max_tokens",
    "seed",
    "temperature",
    "top_k",
    "top_p",
    "min_p",
    "ignore_eos",
    "stop_token_ids",
    "stop",
    "skip_special_tokens",
    "logprobs",
]


def generate(llm: Any, requests: list[dict[str, Any]]) -> int:
    """Returns the number of tokens sampled."""
    prompts = [{"prompt_token_ids": request["prompt"]} for request in requests]
    policies = [
        SamplingParams(
            **{field: request[field] for field in FIELDS},
            detokenize=bool(request["stop"]),
        )
        for request in requests
    ]
    outputs = llm.generate(prompts, policies, use_tqdm=False)
    return sum(len(output.outputs[0].token_ids) for output in outputs)


def main() -> None:
    warm_up, requests = json.load(sys.stdin)
    flags = EngineArgs.add_cli_args(FlexibleArgumentParser()).parse_args(sys.argv[2:])  # type: ignore[no-untyped-call]
    flags.disable_log_stats = True
    llm = LLM.from_engine_args(EngineArgs.from_cli_args(flags))
    generate(llm, warm_up)
    start = time.perf_counter()
    tokens = generate(llm, requests)
    Path(sys.argv[1]).write_text(
        json.dumps({"tokens": tokens, "seconds": time.perf_counter() - start})
    )


if __name__ == "__main__":
    main()
