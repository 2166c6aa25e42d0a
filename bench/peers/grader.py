"""Reads numeric answers, and votes on them."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sampler import Node, Sampler

NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
STATED = re.compile(rf"(?:answer is|\\boxed\{{)[\s:$*]*({NUMBER})", re.IGNORECASE)
ANY = re.compile(NUMBER)
RESAMPLES = 2**15


def answer(text: str, stopped: bool) -> float:
    """Returns the stated answer, else a whole completion's last number, else NaN."""
    found = STATED.findall(text) or (ANY.findall(text) if stopped else [])
    return float(found[-1].replace(",", "")) if found else np.nan


def answers(sampler: Sampler, nodes: Sequence[Node]) -> NDArray[np.float64]:
    texts = sampler.texts(nodes)
    return np.array([answer(t, n.stopped) for t, n in zip(texts, nodes, strict=True)])


def rewards(sampler: Sampler, nodes: Sequence[Node]) -> NDArray[np.bool_]:
    return np.isclose(answers(sampler, nodes), [node.gold for node in nodes])


def vote(
    found: NDArray[np.float64], weights: ArrayLike, golds: ArrayLike
) -> list[float]:
    """Returns the accuracy of a weighted vote, in percent, and its interval over problems.

    found and weights hold the same number of samples for each problem, in order.
    """
    gold = np.asarray(golds)[:, None]
    found = found.reshape(len(gold), -1)
    alike = found[:, :, None] == found[:, None, :]
    support = (alike * np.reshape(weights, (len(gold), 1, -1))).sum(2)
    leading = support == support.max(1, keepdims=True)
    scores = (np.isclose(found, gold) & leading).sum(1) / leading.sum(1)
    resampled = np.random.default_rng(0).choice(scores, (RESAMPLES, len(gold))).mean(1)
    return [
        100 * float(x) for x in (scores.mean(), *np.quantile(resampled, [0.025, 0.975]))
    ]
