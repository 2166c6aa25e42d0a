"""Labels completions, and trains adapters on them."""

import random
from dataclasses import replace

import torch
from adapter import Adapter, Example, train
from grader import rewards
from job import Job
from reader import Reader, steps
from sampler import Node, Sampler


def train_adapters(
    job: Job, sampler: Sampler, reader: Reader, kinds: list[str]
) -> list[Adapter]:
    """Returns an adapter for each of "rim", "on_policy" and "early_stop" in kinds.

    They share their completions, cuts and states, and all roll-outs are one batch.
    """
    labels = job.labels
    completions = sampler.complete(job.train, labels.completions)
    outcomes = rewards(sampler, completions)
    states = reader.states(completions, labels.stride)
    targets = {
        kind: [torch.full([len(s)], torch.nan) for s in states] for kind in kinds
    }
    endings = {
        "on_policy": ((), job.policy.max_tokens),
        "early_stop": (sampler.encode(labels.closing), labels.closed_tokens),
    }

    orders: list[tuple[Node, int]] = []
    places: list[tuple[torch.Tensor, int]] = []
    for i, node in enumerate(completions):
        cuts = range(labels.stride, len(node.tokens), labels.stride)
        cut = random.choice(cuts) if cuts else 0
        for kind in kinds:
            targets[kind][i][-1] = float(outcomes[i])
            if cut and kind in endings:
                closing, limit = endings[kind]
                roll_in = replace(
                    node, tokens=node.tokens[:cut] + closing, stopped=False
                )
                orders += [(roll_in, limit)] * labels.rollouts
                places.append((targets[kind][i], len(steps(cut, labels.stride)) - 1))
    values = (
        rewards(sampler, sampler.extend(orders)).reshape(-1, labels.rollouts).mean(1)
    )
    for (target, step), value in zip(places, values, strict=True):
        target[step] = float(value)

    held_out = max(1, len(job.train) * 15 // 100) * labels.completions
    corpora = ([*map(Example, states, targets[kind])] for kind in kinds)
    return [train(corpus[held_out:], corpus[:held_out]) for corpus in corpora]
