"""Trains the adapter with PyTorch in F32, on the job in its argument and the examples on its input."""

import json
import os
import sys
import time
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

job: dict[str, Any] = json.loads(sys.argv[1])
settings: dict[str, Any] = job["defaults"]


class Adapter(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(inputs, width)
        self.attention_in = nn.Linear(width, 3 * width)
        self.attention_out = nn.Linear(width, width)
        self.head = nn.Linear(width, 2)

    def forward(self, x: Tensor) -> Tensor:
        """Returns the logit after each step."""
        scale = 1 / (1 - settings["dropout"]) if self.training else 1
        h = functional.linear(x, scale * self.projection.weight, self.projection.bias)
        q, k, v = self.attention_in(h).unsqueeze(1).chunk(3, -1)
        mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        out: Tensor = self.head(h + self.attention_out(mixed.squeeze(1)))
        gates, rewards = out[..., 0].sigmoid(), out[..., 1]
        return (gates * rewards).cumsum(1) / gates.cumsum(1).clamp(min=1e-8)


class Batches:
    """Standardised batches. States in F32 are standardised once, and others as they are read."""

    def __init__(self, states: Tensor, training: int) -> None:
        self.states = states
        self.buffer = torch.empty(settings["batch_size"], *states.shape[1:])
        sums = torch.zeros(2, states.shape[2], dtype=torch.float64)
        for chunk in states[:training].chunk(max(1, training // 8)):
            x = chunk.flatten(0, 1).float()
            sums += torch.stack([x.sum(0), x.square().sum(0)])
        mean, square = sums / (training * states.shape[1])
        self.mean, self.deviation = mean.float(), (square - mean**2).sqrt().float()
        if states.dtype == torch.float32:
            states.sub_(self.mean).div_(self.deviation)

    def read(self, rows: Tensor) -> Tensor:
        x = self.buffer[: len(rows)]
        if self.states.dtype == torch.float32:
            return torch.index_select(self.states, 0, rows, out=x)
        x.copy_(self.states.index_select(0, rows))
        return x.sub_(self.mean).div_(self.deviation)


class Dropout:
    """Draws 16 bits for each value, and leaves the scaling to the projection.

    functional.dropout would take several times as long as all the rest of a step.
    """

    def __init__(self, largest: Tensor) -> None:
        self.bits = torch.empty_like(largest, dtype=torch.int16)
        self.kept = torch.empty_like(largest)

    def hide(self, x: Tensor) -> Tensor:
        bits, kept = self.bits[: len(x)], self.kept[: len(x)]
        bits.view(torch.int64).random_(-(2**63), None)
        return x.mul_(kept.copy_(bits).ge_(int(settings["dropout"] * 2**16) - 2**15))


def receive() -> tuple[Tensor, Tensor]:
    count, steps, inputs = job["shape"]
    states = torch.empty(count, steps, inputs, dtype=getattr(torch, job["hold"]))
    labels = torch.empty(count, len(job["labelled"]))

    def take(into: Tensor, dtype: torch.dtype) -> None:
        data = bytearray(sys.stdin.buffer.read(into.numel() * dtype.itemsize))
        into.copy_(torch.frombuffer(data, dtype=dtype).view_as(into))

    for i in range(count):
        take(labels[i], torch.float32)
        take(states[i], torch.bfloat16)
    return states, labels


def train(model: Adapter, optimizer: torch.optim.Optimizer) -> float:
    """Returns the least validation loss of an epoch."""
    training = len(states) - job["held_out"]
    batches = Batches(states, training)
    dropout, losses = Dropout(batches.buffer), []

    def loss(x: Tensor, rows: Tensor) -> Tensor:
        logits = model(x)[:, job["labelled"]]
        return functional.binary_cross_entropy_with_logits(logits, labels[rows])

    def split(rows: Tensor) -> list[Tensor]:
        return list(torch.split(rows, settings["batch_size"]))

    for _ in range(job["epochs"]):
        model.train()
        for rows in split(torch.randperm(training)):
            x = dropout.hide(batches.read(rows))
            optimizer.zero_grad()
            torch.autograd.backward(loss(x, rows))
            optimizer.step()
        model.eval()
        with torch.no_grad():
            held_out = split(torch.arange(training, len(states)))
            total = sum(len(r) * loss(batches.read(r), r).item() for r in held_out)
        losses.append(total / job["held_out"])
    return float(min(losses))


torch.set_num_threads(int(os.environ.get("GOMAXPROCS", torch.get_num_threads())))
torch.manual_seed(job["seed"])
states, labels = receive()
adapter = Adapter(states.shape[2], settings["width"])
adamw = torch.optim.AdamW(  # before the clock starts, since it imports much
    adapter.parameters(),
    lr=settings["learning_rate"],
    weight_decay=settings["weight_decay"],
    fused=True,
)
wall, cpu = time.perf_counter(), time.process_time()
least = train(adapter, adamw)
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
json.dump({"Wall": wall, "CPU": cpu, "Loss": least}, sys.stdout)
