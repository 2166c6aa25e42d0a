"""Has a vLLM server return hidden states with its completions. `ivfx` prints the flags for it.

A request to /v1/completions carries

    "kv_transfer_params": {"ivfx": {"layers": [15], "positions": [7, 11]}}

and its reply has, in the same place, the "positions" that were reached, then the last that was
fed, and their "data": base64 of little-endian bfloat16, [positions][layers][width].
Layer k is the residual stream after k blocks. GET /v1/ivfx describes the server.

Each of vLLM's three parts has a class here:

    RowCache     in the worker, writes a row for every token beside its keys and values, in the same
                 paged cache, so that prefix caching, chunked prefill and preemption apply to rows
    Connector    in the scheduler, tells the worker where a finished request's rows are
    Completions  in the API server, collects many requests' rows at once and adds them to replies

No block is held back for a request: the worker copies the rows out before the next step can
overwrite them. A row is stamped with its position and token, and is returned only if both match.
"""

import asyncio
import base64
import copy
import struct
import uuid
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

import torch
import vllm
from pydantic import BaseModel, ConfigDict, Field, ValidationError

TESTED_RELEASE = "0.32"

# Before the imports of vLLM's internals, which would fail less clearly.
if not vllm.__version__.startswith(TESTED_RELEASE + "."):
    raise RuntimeError(
        f"ivfx_vllm fits vLLM {TESTED_RELEASE}, and this is {vllm.__version__}: "
        f"install vllm=={TESTED_RELEASE}.0, or have another generator read the states"
    )

from fastapi import FastAPI, Request
from starlette.types import ASGIApp, Receive, Scope, Send
from vllm.config import CompilationMode, VllmConfig, set_current_vllm_config
from vllm.distributed.kv_transfer.kv_connector.v1 import base as kv
from vllm.engine.protocol import EngineClient
from vllm.entrypoints.openai.completion.protocol import (
    CompletionRequest,
    CompletionResponse,
)
from vllm.entrypoints.serve.engine.protocol import ErrorResponse
from vllm.exceptions import VLLMValidationError
from vllm.logger import init_logger
from vllm.model_executor.models import extract_hidden_states as cache_only
from vllm.platforms import current_platform
from vllm.utils.platform_utils import is_pin_memory_available
from vllm.utils.torch_utils import async_tensor_h2d
from vllm.v1.attention.backend import AttentionCGSupport
from vllm.v1.core.sched.output import SchedulerOutput
from vllm.v1.kv_cache_interface import KVCacheConfig
from vllm.v1.request import Request as EngineRequest

logger = init_logger("vllm.ivfx")

PROTOCOL = 1

# The models whose auxiliary outputs are known to be the residual stream after each block.
ARCHITECTURES = (
    "LlamaForCausalLM",
    "MistralForCausalLM",
    "Qwen2ForCausalLM",
    "Qwen3ForCausalLM",
)

# A row is a stamp, of its position and its token, and then each layer's state in bfloat16.
STAMP = struct.Struct("<qq")
VALUE_BYTES = 2

# The API server finds a stop string while the engine runs on, so a request that has stop strings
# may have ended at any of this many last tokens. One that ended earlier is read again.
OVERRUN = 16

# The most rows that one copy holds in the device's memory.
ROWS_PER_COPY = 2048


def objection(config: VllmConfig) -> str | None:
    """Name a setting under which states cannot be returned, and what to do about it."""
    model, parallel = config.model_config, config.parallel_config
    for kind, size in {
        "tensor": parallel.tensor_parallel_size,
        "pipeline": parallel.pipeline_parallel_size,
        "data": parallel.data_parallel_size,
        "context": parallel.prefill_context_parallel_size,
    }.items():
        if size > 1:
            return f"{kind} parallelism: start one server a GPU"
    if parallel._api_process_count > 1:
        return "several API servers: drop --api-server-count"
    if config.speculative_config is not None:
        return "speculative decoding: drop --speculative-config"
    if config.compilation_config.mode == CompilationMode.STOCK_TORCH_COMPILE:
        return "the whole model compiled: drop mode from --compilation-config"
    if model.enable_prompt_embeds:
        return "prompt embeddings: drop --enable-prompt-embeds"
    if model.runner_type != "generate":
        return "the pooling runner: drop --runner"
    if model.architecture not in ARCHITECTURES:
        return f"{model.architecture}: it knows {', '.join(ARCHITECTURES)}"
    transfer = config.kv_transfer_config
    if transfer is None or transfer.kv_connector_module_path != __name__:
        return "no connector of its own: name ivfx_vllm in --kv-transfer-config"
    return None


def depth_of(config: VllmConfig) -> int:
    return config.model_config.get_total_num_hidden_layers()


def kept_layers(config: VllmConfig) -> list[int]:
    """Return the layers whose states the server keeps, or refuse to start it."""
    if setting := objection(config):
        raise ValueError(f"ivfx_vllm cannot return states with {setting}")
    extra, depth = config.additional_config, depth_of(config)
    layers = extra.get("ivfx_layers") if isinstance(extra, dict) else None
    if not (
        layers
        and isinstance(layers, list)
        and all(k in range(1, depth + 1) for k in layers)
    ):
        raise ValueError(
            f"ivfx_vllm needs --additional-config '{{\"ivfx_layers\": [...]}}' "
            f"with layers from 1 to {depth}, and got {layers}"
        )
    return sorted(set(layers))


def row_bytes(config: VllmConfig) -> int:
    width = config.model_config.get_hidden_size()
    return STAMP.size + len(kept_layers(config)) * width * VALUE_BYTES


def cache_name(config: VllmConfig) -> str:
    """Name the rows' cache as a layer after the last, since vLLM orders caches by that number."""
    return f"cache_only_layers.{depth_of(config)}"


Indices = list[Annotated[int, Field(ge=0, strict=True)]]


class Ask(BaseModel):
    """What a client asks for."""

    model_config = ConfigDict(extra="forbid")
    layers: Indices = Field(min_length=1)
    positions: Indices = []


class Ticket(BaseModel):
    """What the API server asks of the engine: the rows at positions, and the last few."""

    key: str
    positions: Indices
    last: int


@dataclass
class Finished(kv.KVConnectorMetadata):
    """The cache slots of the requests that ended since the last step, by their tickets' keys."""

    slots: dict[str, list[int]]


class Connector(kv.KVConnectorBase_V1):
    """The scheduler's part."""

    def __init__(
        self,
        config: VllmConfig,
        role: kv.KVConnectorRole,
        kv_cache_config: KVCacheConfig,
    ) -> None:
        super().__init__(config, role, kv_cache_config)
        # Several groups would share memory, where attention could read a stamp as a NaN.
        group, *others = kv_cache_config.kv_cache_groups
        if others or cache_name(config) not in group.layer_names:
            raise ValueError(
                "ivfx_vllm needs --worker-cls ivfx_vllm.Worker and a KV cache of one kind: "
                "add --disable-hybrid-kv-cache-manager"
            )
        self.block_size = group.kv_cache_spec.block_size
        self.finished = Finished({})

    def request_finished(
        self, request: EngineRequest, blocks: list[int]
    ) -> tuple[bool, None]:
        params = request.kv_transfer_params or {}
        try:  # A client may send anything in these, and an error here ends the engine.
            ticket = Ticket.model_validate(params["ivfx_ticket"])
        except (KeyError, TypeError, ValidationError):
            return False, None
        size = self.block_size
        computed = min(request.num_computed_tokens, len(blocks) * size)
        fed = min(computed, request.num_tokens - 1)
        positions = {p for p in ticket.positions if p < fed}
        positions.update(range(max(0, fed - ticket.last), fed))
        slots = [blocks[p // size] * size + p % size for p in positions]
        self.finished.slots[ticket.key] = slots
        return False, None

    def build_connector_meta(self, scheduler_output: SchedulerOutput) -> Finished:
        finished, self.finished = self.finished, Finished({})
        return finished

    # The rest of vLLM's interface moves keys and values, which this connector never does.

    def get_num_new_matched_tokens(
        self, *args: object, **kwargs: object
    ) -> tuple[int, bool]:
        return 0, False

    def ignore(self, *args: object, **kwargs: object) -> None:
        pass

    update_state_after_alloc = start_load_kv = wait_for_layer_load = ignore
    save_kv_layer = wait_for_save = ignore


class GraphSafeBuilder(cache_only.CacheOnlyAttentionMetadataBuilder):
    """Allows full CUDA graphs: a write reads only the slot mapping, as attention's own does."""

    _cudagraph_support = AttentionCGSupport.ALWAYS


class GraphSafeBackend(cache_only.CacheOnlyAttentionBackend):
    @staticmethod
    def get_builder_cls() -> type[GraphSafeBuilder]:
        return GraphSafeBuilder

    @classmethod
    def supports_batch_invariance(cls) -> bool:
        return True


class RowCache:
    """The worker's part: a layer of the paged cache that holds a row for each token."""

    def __init__(self, config: VllmConfig, model: Any) -> None:
        # Rows keep their type whatever the model, or its keys and values, use.
        cache_config = copy.copy(config.cache_config)
        cache_config.cache_dtype = "bfloat16"
        with set_current_vllm_config(config):
            self.layer = cache_only.CacheOnlyAttentionLayer(
                num_heads=1,
                head_size=row_bytes(config) // VALUE_BYTES,
                cache_config=cache_config,
                prefix=cache_name(config),
            )
        self.layer.attn_backend = GraphSafeBackend
        self.copies: list[tuple[Finished, torch.Tensor, torch.Event]] = []
        model.set_aux_hidden_state_layers(tuple(kept_layers(config)))
        # Only the inner model is compiled. The outer one's hook is within a full CUDA graph.
        model.register_forward_hook(self.write, with_kwargs=True)

    def write(
        self,
        model: torch.nn.Module,
        args: tuple[()],
        inputs: dict[str, torch.Tensor],
        outputs: tuple[torch.Tensor, list[torch.Tensor]],
    ) -> torch.Tensor:
        """Store the states of a forward pass, and leave the output that the runner expects."""
        final, states = outputs
        stamps = torch.stack([inputs["positions"], inputs["input_ids"]], dim=1).long()
        columns = [stamps.view(torch.bfloat16), *(state.bfloat16() for state in states)]
        rows = torch.cat(columns, dim=1)
        if self.layer.kv_cache.numel():  # Memory is profiled before there is a cache.
            cache_only.unified_kv_cache_update(rows[:, None], self.layer.layer_name)
        return final

    def copy_out(self, finished: Finished) -> None:
        """Queue a copy of rows to the host, without waiting for the device."""
        cache = self.layer.kv_cache
        _, _, block_size, columns = cache.shape
        wanted = [slot for slots in finished.slots.values() for slot in slots]
        rows = torch.empty(
            (len(wanted), columns),
            dtype=cache.dtype,
            device="cpu",
            pin_memory=is_pin_memory_available(),
        )
        slots = async_tensor_h2d(wanted, cache.device, torch.int64)
        for start in range(0, len(wanted), ROWS_PER_COPY):
            at, part = slots[start:][:ROWS_PER_COPY], rows[start:][:ROWS_PER_COPY]
            part.copy_(cache[at // block_size, 0, at % block_size], non_blocking=True)
        done = torch.Event()
        done.record()
        self.copies.append((finished, rows, done))

    def collect(self) -> dict[str, bytes]:
        """Return, and forget, the rows of every request that has been copied out."""
        parcels = {}
        for finished, rows, done in self.copies:
            done.synchronize()  # The copy is ahead of the step in flight, so this is brief.
            rest = rows.view(torch.uint8).numpy()
            for key, slots in finished.slots.items():
                parcels[key], rest = rest[: len(slots)].tobytes(), rest[len(slots) :]
        self.copies.clear()
        return parcels


def __getattr__(name: str) -> type:
    """Define Worker on demand, since only a worker's process may import its base."""
    if name != "Worker":
        raise AttributeError(name)
    base: Any
    if current_platform.is_cpu():
        from vllm.v1.worker.cpu_worker import CPUWorker as base
    elif current_platform.is_cuda_alike():
        from vllm.v1.worker.gpu_worker import Worker as base
    else:
        raise ValueError(
            f"ivfx_vllm runs on CUDA, ROCm and CPUs, not {current_platform.device_name}"
        )

    class Worker(base):  # type: ignore[misc]
        def __init__(self, vllm_config: VllmConfig, **kwargs: object) -> None:
            kept_layers(vllm_config)  # Refuse before any weights load.
            super().__init__(vllm_config, **kwargs)

        def load_model(self, **kwargs: object) -> None:
            super().load_model(**kwargs)
            self.rows = RowCache(self.vllm_config, self.get_model())

        def execute_model(self, scheduler_output: SchedulerOutput) -> object:
            # This is the first step that may reuse the blocks of the requests that have ended.
            finished = scheduler_output.kv_connector_metadata
            if isinstance(finished, Finished) and finished.slots:
                self.rows.copy_out(finished)
            return super().execute_model(scheduler_output)

        def ivfx_collect(self) -> dict[str, bytes]:
            return self.rows.collect()

    return Worker


def parse(request: CompletionRequest, kept: list[int]) -> Ask:
    """Return what a request asks for, or raise the error that vLLM answers with a 400."""
    try:
        ask = Ask.model_validate((request.kv_transfer_params or {})["ivfx"])
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, ("kv_transfer_params.ivfx", *first["loc"])))
        raise VLLMValidationError(f"{place}: {first['msg']}") from None
    prompt = request.prompt
    if not (isinstance(prompt, list) and prompt and isinstance(prompt[0], int)):
        raise VLLMValidationError("states need a prompt that is one list of token ids")
    if (
        request.stream
        or request.use_beam_search
        or request.n != 1
        or request.max_tokens == 0
    ):
        raise VLLMValidationError(
            "states need n = 1, max_tokens > 0, no stream and no beam search"
        )
    if any(a >= b for a, b in pairwise(ask.positions)):
        raise VLLMValidationError("the positions of states must rise")
    if len(set(ask.layers)) < len(ask.layers):
        raise VLLMValidationError(f"the layers {ask.layers} repeat")
    if not set(ask.layers) <= set(kept):
        raise VLLMValidationError(
            f"this server keeps layers {kept}, not {ask.layers}: "
            "add them to ivfx_layers in its --additional-config"
        )
    return ask


class Collector:
    """Fetches rows for all the requests that wait, with one call to the engine at a time."""

    def __init__(self, engine: EngineClient) -> None:
        self.engine = engine
        self.parcels: dict[str, bytes | None] = {}  # of the requests under way, by key
        self.call: asyncio.Task[None] | None = None

    @contextmanager
    def expecting(self) -> Iterator[str]:
        """Give a new key. Rows that come for it later, as when a client has gone, are dropped."""
        key = uuid.uuid4().hex
        self.parcels[key] = None
        try:
            yield key
        finally:
            del self.parcels[key]

    async def parcel(self, key: str) -> bytes:
        """Wait for the rows of a request that has ended, which takes a step or two."""
        while (parcel := self.parcels[key]) is None:
            if self.call is None or self.call.done():
                self.call = asyncio.create_task(self.collect())
            await asyncio.shield(self.call)
        return parcel

    async def collect(self) -> None:
        (parcels,) = await self.engine.collective_rpc("ivfx_collect")
        self.parcels.update(
            {key: parcels[key] for key in parcels if key in self.parcels}
        )


Reply = CompletionResponse | ErrorResponse | AsyncGenerator[str, None]

# A stamp is a position, and the token that was fed there.
Stamp = tuple[int, ...]
Rows = dict[Stamp, memoryview]


class Completions:
    """The API server's part: it wraps vLLM's handler of /v1/completions."""

    def __init__(
        self,
        engine: EngineClient,
        complete: Callable[[CompletionRequest, Request], Awaitable[Reply]],
    ) -> None:
        self.config, self.complete = engine.vllm_config, complete
        self.collector = Collector(engine)
        self.layers, self.row_bytes = kept_layers(self.config), row_bytes(self.config)
        self.width = self.config.model_config.get_hidden_size()

    async def describe(self) -> dict[str, object]:
        model = self.config.model_config
        return {
            "protocol": PROTOCOL,
            "layers": self.layers,
            "width": self.width,
            "model": model.model,
            "revision": model.revision,
            "dtype": str(model.dtype).removeprefix("torch."),
            "quantization": model.quantization,
            "kv_cache_dtype": self.config.cache_config.cache_dtype,
        }

    async def create(self, request: CompletionRequest, http: Request) -> Reply:
        if "ivfx" not in (request.kv_transfer_params or {}):
            return await self.complete(request, http)
        ask = parse(request, self.layers)
        reply, rows = await self.run(request, http, ask.positions)
        if not isinstance(reply, CompletionResponse):
            return reply

        (choice,) = reply.choices
        fed = [*(choice.prompt_token_ids or []), *(choice.token_ids or [])[:-1]]
        positions = [*(p for p in ask.positions if p < len(fed) - 1), len(fed) - 1]
        stamps: list[Stamp] = [(p, fed[p]) for p in positions]
        if not rows.keys() >= set(stamps):
            rows = await self.reread(request, http, fed, positions)
        if not rows.keys() >= set(stamps):
            raise RuntimeError(
                "ivfx_vllm: the cache does not hold the states of these tokens: "
                "try --enforce-eager, or have another generator read the states"
            )

        data = self.encode([rows[stamp] for stamp in stamps], ask.layers)
        reply.kv_transfer_params = {"ivfx": {"positions": positions, "data": data}}
        if not request.return_token_ids:
            choice.prompt_token_ids = choice.token_ids = None
        return reply

    async def run(
        self, request: CompletionRequest, http: Request, positions: list[int]
    ) -> tuple[Reply, Rows]:
        """Complete a request, and return the rows that the engine had when it ended."""
        with self.collector.expecting() as key:
            ticket = Ticket(
                key=key, positions=positions, last=OVERRUN if request.stop else 1
            )
            request = request.model_copy()
            request.kv_transfer_params = {"ivfx_ticket": ticket.model_dump()}
            request.return_token_ids = True
            reply = await self.complete(request, http)
            if not isinstance(reply, CompletionResponse):
                return reply, {}
            parcel = memoryview(await self.collector.parcel(key))
        rows = (
            parcel[at:][: self.row_bytes]
            for at in range(0, len(parcel), self.row_bytes)
        )
        return reply, {STAMP.unpack_from(row): row[STAMP.size :] for row in rows}

    async def reread(
        self,
        request: CompletionRequest,
        http: Request,
        fed: list[int],
        positions: list[int],
    ) -> Rows:
        """Recover rows that preemption, or a long overrun, took after a stop string."""
        logger.info("Reading %d tokens again for their states", len(fed))
        again = CompletionRequest(
            model=request.model,
            cache_salt=request.cache_salt,
            prompt=fed,
            max_tokens=1,
            seed=None,
        )
        _, rows = await self.run(again, http, positions)
        return rows

    def encode(self, rows: list[memoryview], layers: list[int]) -> str:
        size = self.width * VALUE_BYTES
        starts = [self.layers.index(layer) * size for layer in layers]
        return base64.b64encode(
            b"".join(row[at:][:size] for row in rows for at in starts)
        ).decode()


class Middleware:
    """Installs Completions at start-up. It answers nothing itself, so vLLM checks every API key."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            api: FastAPI = scope["app"]
            handler = api.state.openai_serving_completion
            completions = Completions(
                api.state.engine_client, handler.create_completion
            )
            handler.create_completion = completions.create
            api.add_api_route("/v1/ivfx", completions.describe)
        await self.app(scope, receive, send)
