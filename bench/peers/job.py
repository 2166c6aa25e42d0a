"""What one side is asked to do, as job.go writes it."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Policy:
    chat: bool
    stop: list[str]
    temperature: float
    top_p: float
    max_tokens: int


@dataclass(frozen=True)
class Labels:
    completions: int
    rollouts: int
    stride: int
    closing: str
    closed_tokens: int


@dataclass(frozen=True)
class Search:
    n: int
    trees: int
    beams: int
    width: int
    block: int


@dataclass(frozen=True)
class Problem:
    text: str
    answer: float


@dataclass(frozen=True)
class Job:
    task: str
    seed: int
    policy: Policy
    labels: Labels
    search: Search
    train: list[Problem]
    test: list[Problem]


def read_problems(path: Path) -> list[Problem]:
    with path.open() as lines:
        return [Problem(**json.loads(line)) for line in lines]


def read_job(folder: Path) -> Job:
    fields = json.loads((folder / "job.json").read_text())
    return Job(
        fields["task"],
        fields["seed"],
        Policy(**fields["policy"]),
        Labels(**fields["labels"]),
        Search(**fields["search"]),
        read_problems(folder / "train.jsonl"),
        read_problems(folder / "test.jsonl"),
    )
