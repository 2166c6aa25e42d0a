"""vLLM's offline batch API, which spares it HTTP and a second process."""

from pathlib import Path

from job import Policy
from sampler import Request, Sample
from vllm import LLM, EngineArgs, SamplingParams, TokensPrompt
from vllm.utils.argparse_utils import FlexibleArgumentParser

FLAGS = [
    "--dtype=bfloat16",
    "--generation-config=vllm",
    "--max-model-len=4096",
    "--enable-prefix-caching",
    # Only whole blocks are cached, and the default of 128 tokens exceeds a chat prompt.
    "--block-size=32",
    "--disable-log-stats",
]


class VLLM:
    def __init__(self, model: str, flags: list[str]) -> None:
        loaded = Path("/proc/self/maps").read_text()
        for library in "libtcmalloc", "libiomp5":
            if library not in loaded:
                raise SystemExit(
                    f"vLLM is slow without {library}: add it to LD_PRELOAD"
                )
        parser = EngineArgs.add_cli_args(FlexibleArgumentParser())  # type: ignore[no-untyped-call]
        parsed = parser.parse_args(["--model", model, *FLAGS, *flags])
        self.llm = LLM.from_engine_args(EngineArgs.from_cli_args(parsed))

    def generate(self, requests: list[Request], policy: Policy) -> list[list[Sample]]:
        prompts = [TokensPrompt(prompt_token_ids=list(r.prompt)) for r in requests]
        # A seed would cost a generator for each request.
        settings = [
            SamplingParams(
                n=request.n,
                max_tokens=request.limit,
                temperature=policy.temperature,
                top_p=policy.top_p,
                stop=policy.stop,
                detokenize=bool(policy.stop),
            )
            for request in requests
        ]
        return [
            [Sample(tuple(o.token_ids), o.finish_reason == "stop") for o in r.outputs]
            for r in self.llm.generate(prompts, settings, use_tqdm=False)
        ]

    def forget(self) -> None:
        if not self.llm.reset_prefix_cache():
            raise RuntimeError("vLLM kept its prefix cache")
