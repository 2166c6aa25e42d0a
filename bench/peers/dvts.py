"""Diverse verifier tree search, with each round of all trees in one batch."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from adapter import Adapter
from job import Job
from reader import Reader
from sampler import Node, Sampler

Scored = tuple[float, Node]


@dataclass
class Tree:
    live: list[Node]
    finished: list[Scored] = field(default_factory=list)

    def keep_best(self, children: list[Scored], sampler: Sampler) -> None:
        random.shuffle(children)
        kept = sorted(children, key=lambda child: -child[0])[: len(self.live)]
        self.finished += [child for child in kept if sampler.finished(child[1])]
        self.live = [node for _, node in kept if not sampler.finished(node)]


def dvts(
    job: Job, sampler: Sampler, reader: Reader, adapters: Sequence[Adapter]
) -> list[list[Scored]]:
    """Searches with each adapter, and returns its finished completions by problem."""
    search = job.search
    roots = [sampler.root(problem) for problem in job.test]
    prefixes = search.beams // search.width
    forests = [
        [Tree([root] * prefixes) for root in roots for _ in range(search.trees)]
        for _ in adapters
    ]
    while live := [node for trees in forests for tree in trees for node in tree.live]:
        children = sampler.extend(
            [(node, search.block) for node in live for _ in range(search.width)]
        )
        unscored = zip(reader.states(children, job.labels.stride), children)
        for adapter, trees in zip(adapters, forests, strict=True):
            counts = [len(tree.live) * search.width for tree in trees]
            if not any(counts):
                continue
            states, nodes = zip(*islice(unscored, sum(counts)))
            scored = zip(adapter.score(states), nodes)
            for tree, count in zip(trees, counts, strict=True):
                tree.keep_best([*islice(scored, count)], sampler)
    return [[done for tree in trees for done in tree.finished] for trees in forests]
