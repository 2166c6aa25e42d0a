"""The second pass: transformers rereads samples for their states."""

from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import Any

import torch
from sampler import Node, Tokens
from torch import Tensor
from transformers import AutoConfig, AutoModel

PACK_TOKENS = 512  # attention over a pack is quadratic
BATCH_TOKENS = 2048


def steps(length: int, stride: int) -> list[int]:
    """Returns the tokens, from 1, whose states stand for a completion."""
    return sorted({1, *range(stride, length, stride), length})


def fed(node: Node) -> Tokens:
    """A token's state is the one from which it was sampled, so the last is not read."""
    return node.prompt + node.tokens[:-1]


class Reader:
    def __init__(self, folder: str, share_prefixes: bool) -> None:
        layer = AutoConfig.from_pretrained(folder).num_hidden_layers // 2 + 1
        self.model: Any = AutoModel.from_pretrained(folder, dtype=torch.bfloat16)
        del self.model.layers[layer:]
        self.model.norm = torch.nn.Identity()
        self.read = self.packed if share_prefixes else self.padded

    @torch.no_grad()
    def states(self, nodes: Sequence[Node], stride: int) -> list[Tensor]:
        """Returns each node's states, as steps × width. Equal samples are read once."""
        hidden = dict(self.read({fed(node) for node in nodes}))
        return [
            hidden[fed(node)][
                [len(node.prompt) + t - 2 for t in steps(len(node.tokens), stride)]
            ].float()
            for node in nodes
        ]

    def padded(self, distinct: set[Tokens]) -> Iterator[tuple[Tokens, Tensor]]:
        """Reads rows whole, in batches of like length. Padding on the right needs no mask."""
        rows = sorted(distinct, key=len, reverse=True)
        while rows:
            longest = len(rows[0])
            count = max(1, BATCH_TOKENS // longest)
            batch, rows = rows[:count], rows[count:]
            ids = torch.tensor([row + (0,) * (longest - len(row)) for row in batch])
            yield from zip(batch, self.model(ids, use_cache=False).last_hidden_state)

    def packed(self, distinct: set[Tokens]) -> Iterator[tuple[Tokens, Tensor]]:
        """Reads rows as trees with no padding, so a shared prefix is read once in a pack."""
        rows = sorted(distinct, reverse=True)
        while rows:
            ids: list[int] = []
            positions: list[int] = []
            paths: dict[
                Tokens, list[int]
            ] = {}  # where each row's tokens are in the pack
            last: Tokens = ()
            while rows and len(ids) < PACK_TOKENS:
                row = rows.pop()
                shared = len(commonprefix([last, row]))
                added = range(len(ids), len(ids) + len(row) - shared)
                paths[row] = [*paths.get(last, [])[:shared], *added]
                ids += row[shared:]
                positions += range(shared, len(row))
                last = row
            on_path = torch.zeros(len(paths), len(ids))
            for marks, path in zip(on_path, paths.values()):
                marks[path] = 1
            hidden = self.model(
                torch.tensor([ids]),
                position_ids=torch.tensor([positions]),
                attention_mask=(on_path.T @ on_path > 0).tril()[None, None],
                use_cache=False,
            ).last_hidden_state[0]
            yield from ((row, hidden[path]) for row, path in paths.items())
