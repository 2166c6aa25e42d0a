"""Answers the queries of oracle.go with transformers: JSON in, JSON out."""

import base64
import json
import sys
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast

CHAT, PLAIN, CONTINUATION = range(3)


def without_space_prefix(tokenizer: Any) -> Any:
    """Returns a copy that puts no space before a text, as SentencePiece would."""
    spec = json.loads(tokenizer.backend_tokenizer.to_str())
    if spec["model"]["byte_fallback"]:
        spec["pre_tokenizer"] = None
        spec["normalizer"] = {
            "type": "Replace",
            "pattern": {"String": " "},
            "content": "▁",
        }
    return Tokenizer.from_str(json.dumps(spec))


def encode(folder: str, prompts: list[dict[str, Any]]) -> list[list[int]]:
    if not prompts:
        return []
    # This class obeys tokenizer.json. Those that AutoTokenizer picks put their own
    # pre-tokenizer in its place, which need not be what the model was trained with.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
    bare = without_space_prefix(tokenizer)

    def ids(prompt: dict[str, Any]) -> Any:
        if prompt["Form"] == PLAIN:
            return tokenizer(prompt["Text"])["input_ids"]
        if prompt["Form"] == CONTINUATION:
            return bare.encode(prompt["Text"], add_special_tokens=False).ids
        messages = [{"role": "user", "content": prompt["Text"]}]
        if prompt["System"]:
            messages.insert(0, {"role": "system", "content": prompt["System"]})
        return tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_dict=False
        )

    return [ids(prompt) for prompt in prompts]


def rows(batch: torch.Tensor, start: int) -> list[str]:
    return [
        base64.b64encode(row.numpy().tobytes()).decode() for row in batch[0, start:]
    ]


def read(folder: str, sequences: list[dict[str, Any]]) -> list[dict[str, Any]]:
    if not sequences:
        return []
    model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    before_norm: list[torch.Tensor] = []
    model.model.norm.register_forward_pre_hook(lambda _, x: before_norm.append(x[0]))

    def outputs(sequence: dict[str, Any]) -> dict[str, Any]:
        result = model(torch.tensor([sequence["Tokens"]]), output_hidden_states=True)
        states = [*result.hidden_states[:-1], before_norm.pop()]
        start = sequence["From"]
        return {
            "Logits": rows(result.logits, start),
            "States": {k: rows(states[k], start) for k in sequence.get("Layers", [])},
        }

    with torch.no_grad():
        return [outputs(sequence) for sequence in sequences]


def main() -> None:
    torch.set_num_threads(1)  # its threads spin, and tests run side by side
    replies = [
        {
            "Prompts": encode(query["Folder"], query.get("Prompts", [])),
            "Sequences": read(query["Folder"], query.get("Sequences", [])),
        }
        for query in json.load(sys.stdin.buffer)
    ]
    json.dump(replies, sys.stdout)


if __name__ == "__main__":
    main()
