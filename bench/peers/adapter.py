"""The adapter in PyTorch, with the architecture and the training defaults of ivfx's."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, EPOCHS, BATCH = 32, 40, 32
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 5e-4, 0.1, 0.2


class Example(NamedTuple):
    states: Tensor  # steps × inputs
    targets: Tensor  # for each step; NaN where it has no label


class Adapter(nn.Module):
    def __init__(self, training_states: Tensor) -> None:
        super().__init__()
        deviation, self.mean = torch.std_mean(training_states, dim=0, correction=0)
        self.deviation = deviation.where(deviation >= 1e-6, 1)
        self.projection = nn.Linear(len(self.mean), WIDTH)
        self.attention_in = nn.Linear(WIDTH, 3 * WIDTH)
        self.attention_out = nn.Linear(WIDTH, WIDTH)
        self.head = nn.Linear(WIDTH, 2)

    def standardise(self, states: Tensor) -> Tensor:
        return (states - self.mean) / self.deviation

    def forward(self, standardised: Sequence[Tensor]) -> Tensor:
        """Returns the logit at each step of each sequence, end to end."""
        lengths = torch.tensor([len(states) for states in standardised])
        real = torch.arange(int(lengths.max())) < lengths[:, None]
        # Padding comes after the projection, which is most of the work.
        inputs = functional.dropout(torch.cat([*standardised]), DROPOUT, self.training)
        x = torch.zeros(*real.shape, WIDTH).index_put((real,), self.projection(inputs))
        query, key, value = self.attention_in(x)[:, None].chunk(3, dim=-1)
        mixed = functional.scaled_dot_product_attention(
            query, key, value, is_causal=True
        )
        gate, reward = self.head(x + self.attention_out(mixed[:, 0])).unbind(-1)
        gate = gate.sigmoid()
        logits: Tensor = (gate * reward).cumsum(1) / gate.cumsum(1).clamp(min=1e-8)
        return logits[real]

    def loss(self, standardised: Sequence[Example]) -> Tensor:
        logits = self([example.states for example in standardised])
        targets = torch.cat([example.targets for example in standardised])
        known = ~targets.isnan()
        return functional.binary_cross_entropy_with_logits(
            logits[known], targets[known]
        )

    @torch.no_grad()
    def score(self, sequences: Sequence[Tensor]) -> list[float]:
        ends = torch.tensor([len(states) for states in sequences]).cumsum(0) - 1
        logits: Tensor = self([self.standardise(states) for states in sequences])
        return logits[ends].sigmoid().tolist()


def train(training: Sequence[Example], validation: Sequence[Example]) -> Adapter:
    """Returns the adapter of the epoch with the least validation loss."""
    adapter = Adapter(torch.cat([example.states for example in training]))
    training, validation = (
        [Example(adapter.standardise(states), targets) for states, targets in examples]
        for examples in (training, validation)
    )
    optimiser = torch.optim.AdamW(
        adapter.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
    )
    best, least = adapter, float("inf")
    for _ in range(EPOCHS):
        adapter.train()
        for batch in torch.split(torch.randperm(len(training)), BATCH):
            optimiser.zero_grad()
            torch.autograd.backward(adapter.loss([training[i] for i in batch.tolist()]))
            optimiser.step()
        with torch.no_grad():
            loss = float(adapter.eval().loss(validation))
        if loss < least:
            best, least = deepcopy(adapter), loss
    return best
