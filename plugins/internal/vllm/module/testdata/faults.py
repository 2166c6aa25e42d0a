"""Gives the module what no healthy server would, and prints how each case ends, as JSON.

The argument is the folder of a model with 4 layers of 256 values.
"""

import asyncio
import base64
import copy
import importlib
import json
import sys
from collections.abc import Callable
from functools import partial, reduce
from types import SimpleNamespace
from typing import Any

import vllm
from vllm.config import KVTransferConfig
from vllm.engine.arg_utils import EngineArgs
from vllm.entrypoints.openai.completion.protocol import (
    CompletionRequest,
    CompletionResponse,
)


def outcome(case: Callable[[], object]) -> str:
    try:
        return str(case())
    except (ValueError, RuntimeError) as error:
        return str(error)


def load(version: str) -> Any:
    vllm.__version__ = version
    return importlib.import_module("ivfx_vllm")


installed = vllm.__version__
outcomes = {"version": outcome(partial(load, "0.320.1"))}
module = load(installed)
config = EngineArgs(
    sys.argv[1],
    additional_config={"ivfx_layers": [2]},
    kv_transfer_config=KVTransferConfig(
        kv_connector="Connector",
        kv_connector_module_path="ivfx_vllm",
        kv_role="kv_producer",
    ),
).create_engine_config()


def start_worker(setting: str, value: object) -> object:
    changed = copy.deepcopy(config)
    *path, name = setting.split(".")
    owner = reduce(getattr, path, changed)
    assert hasattr(owner, name), setting
    setattr(owner, name, value)
    return module.Worker(changed)


for setting, value in {
    "parallel_config.tensor_parallel_size": 2,
    "parallel_config.pipeline_parallel_size": 2,
    "parallel_config.data_parallel_size": 2,
    "parallel_config._api_process_count": 2,
    "speculative_config": "ngram",
    "model_config._architecture": "GPT2LMHeadModel",
    "kv_transfer_config": None,
    "additional_config": {"ivfx_layers": [5]},
}.items():
    outcomes[setting] = outcome(partial(start_worker, setting, value))


def complete(*attempts: list[tuple[int, int]]) -> list[int]:
    """Ask for the states of tokens 7, 8 and 9, where each attempt leaves rows with some stamps.

    Every byte of a state is the number of its attempt. Return one byte of each state.
    """
    parcels: dict[str, bytes] = {}

    async def generate(request: Any, http: None) -> CompletionResponse:
        n = len(parcels)
        assert request.prompt == ([7, 8, 9] if n else [7, 8])
        rows = [module.STAMP.pack(*stamp) + bytes([n]) * 512 for stamp in attempts[n]]
        parcels[request.kv_transfer_params["ivfx_ticket"]["key"]] = b"".join(rows)
        choice = {
            "index": 0,
            "text": "",
            "prompt_token_ids": [7, 8],
            "token_ids": [9, 10],
        }
        return CompletionResponse.model_validate(
            {"model": "", "choices": [choice], "usage": {}}
        )

    async def collective_rpc(method: str) -> list[dict[str, bytes]]:
        return [parcels]

    engine = SimpleNamespace(vllm_config=config, collective_rpc=collective_rpc)
    params = {"ivfx": {"layers": [2], "positions": [0]}}
    request = CompletionRequest.model_validate(
        {"prompt": [7, 8], "kv_transfer_params": params}
    )
    reply = asyncio.run(module.Completions(engine, generate).create(request, None))
    return list(base64.b64decode(reply.kv_transfer_params["ivfx"]["data"])[::512])


right, stale = [(0, 7), (2, 9)], [(0, 7), (2, 5)]
outcomes["rows kept"] = outcome(partial(complete, right))
outcomes["rows lost"] = outcome(partial(complete, [], right))
outcomes["rows stale"] = outcome(partial(complete, stale, stale))
json.dump(outcomes, sys.stdout)
