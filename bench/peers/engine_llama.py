"""A llama-server of our own, on a Unix socket."""

import json
import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from job import Policy
from sampler import Request, Sample

FLAGS = [
    *("--parallel", "64"),
    *("--ctx-size", "65536"),
    # Samples then share their prompt's cells, and only flash attention is fast on those.
    *("--kv-unified", "--flash-attn", "on"),
    # Idle slots keep their prompts, instead of copying them out and back.
    *("--cache-ram", "0"),
    *("--n-gpu-layers", "0"),
    *("--log-verbosity", "1"),
]

# A request's samples read their prompt once, but wait until each has a free slot.
MOST_SAMPLES = 16


class LlamaServer:
    def __init__(self, gguf: str, command: list[str], folder: Path) -> None:
        self.address = str(folder / "llama.sock")
        server = subprocess.Popen(
            [
                command[0],
                *("--model", gguf, "--host", self.address),
                *("--threads", os.environ["OMP_NUM_THREADS"]),
                *("--slot-save-path", str(folder)),  # allows erasing a slot
                *FLAGS,
                *command[1:],
            ],
            stdin=subprocess.DEVNULL,
            env=os.environ | {"LD_PRELOAD": ""},
        )
        while server.poll() is None:
            try:
                self.slots: int = self.call("GET", "/props")["total_slots"]
                return
            except OSError:
                time.sleep(0.2)
        raise SystemExit("llama-server did not start")

    def call(self, method: str, path: str, body: object = None) -> Any:
        with closing(HTTPConnection("localhost")) as connection:
            connection.sock = socket.socket(socket.AF_UNIX)
            connection.sock.connect(self.address)
            connection.request(method, path, body=json.dumps(body) if body else None)
            response = connection.getresponse()
            if response.status != 200:
                raise OSError(f"{path}: {response.read().decode()}")
            return json.load(response)

    def sample(self, request: Request, policy: Policy) -> list[Sample]:
        body = {
            "prompt": request.prompt,
            "n_cmpl": request.n,
            "n_predict": request.limit,
            "samplers": ["temperature", "top_p"],
            "temperature": policy.temperature,
            "top_p": policy.top_p,
            "top_k": 0,
            "min_p": 0,
            "stop": policy.stop,
            "cache_prompt": True,
            "return_tokens": True,
            "response_fields": ["tokens", "stop_type"],
        }
        reply = self.call("POST", "/completion", body)
        results = reply if request.n > 1 else [reply]
        return [Sample(tuple(r["tokens"]), r["stop_type"] != "limit") for r in results]

    def generate(self, requests: list[Request], policy: Policy) -> list[list[Sample]]:
        most = min(MOST_SAMPLES, self.slots)
        with ThreadPoolExecutor(self.slots) as pool:
            parts = [
                [
                    pool.submit(self.sample, r._replace(n=min(most, left)), policy)
                    for left in range(r.n, 0, -most)
                ]
                for r in requests
            ]
        return [[s for part in request for s in part.result()] for request in parts]

    def forget(self) -> None:
        for slot in range(self.slots):
            self.call("POST", f"/slots/{slot}?action=erase")
