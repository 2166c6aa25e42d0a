"""Continues completions on either engine, a whole stage in one batch."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from job import Policy, Problem

Tokens = tuple[int, ...]


class Request(NamedTuple):
    prompt: Tokens
    limit: int
    n: int


class Sample(NamedTuple):
    tokens: Tokens
    stopped: bool  # by the end of text or a stop string


class Engine(Protocol):
    def generate(self, requests: list[Request], policy: Policy) -> list[list[Sample]]:
        """Returns the n samples of each request."""

    def forget(self) -> None:
        """Empties the prefix cache."""


@dataclass(frozen=True)
class Node:
    """A completion, or the start of one."""

    prompt: Tokens
    gold: float
    tokens: Tokens = ()
    stopped: bool = False


class Sampler:
    def __init__(self, engine: Engine, tokenizer: Any, policy: Policy) -> None:
        self.engine, self.tokenizer, self.policy = engine, tokenizer, policy
        self.sampled = 0
        self.seconds = 0.0  # inside the engine

    def encode(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False))

    def root(self, problem: Problem) -> Node:
        text = problem.text
        if self.policy.chat:
            text = self.tokenizer.apply_chat_template(
                [{"role": "user", "content": text}],
                add_generation_prompt=True,
                tokenize=False,
            )
        return Node(self.encode(text), problem.answer)

    def finished(self, node: Node) -> bool:
        return node.stopped or len(node.tokens) >= self.policy.max_tokens

    def complete(self, problems: Sequence[Problem], n: int) -> list[Node]:
        """Returns n completions of the first problem, then of the second, and so on."""
        roots = map(self.root, problems)
        return self.extend(
            [(r, self.policy.max_tokens) for r in roots for _ in range(n)]
        )

    def extend(self, orders: Sequence[tuple[Node, int]]) -> list[Node]:
        """Adds up to so many tokens to each node. Equal orders share a request."""
        keys = [
            (node.prompt + node.tokens, min(limit, self.room(node)))
            for node, limit in orders
        ]
        # Sorted prompts find their neighbours' prefixes in the cache.
        counts = sorted(Counter(keys).items())
        requests = [Request(*key, n) for key, n in counts]
        began = time.perf_counter()
        replies = self.engine.generate(requests, self.policy)
        self.seconds += time.perf_counter() - began
        unused = {key: reply for (key, _), reply in zip(counts, replies, strict=True)}
        samples = [unused[key].pop() for key in keys]
        self.sampled += sum(len(sample.tokens) for sample in samples)
        return [
            Node(node.prompt, node.gold, node.tokens + sample.tokens, sample.stopped)
            for (node, _), sample in zip(orders, samples, strict=True)
        ]

    def room(self, node: Node) -> int:
        return max(1, self.policy.max_tokens - len(node.tokens))

    def texts(self, nodes: Sequence[Node]) -> list[str]:
        texts: list[str] = self.tokenizer.backend_tokenizer.decode_batch(
            [node.tokens for node in nodes]
        )
        return texts
