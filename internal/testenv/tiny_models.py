"""Saves a tiny random model of each architecture under the folder given as an argument."""

import io
import json
import random
import sys
from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers
from tokenizers import (
    AddedToken,
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

TRAINED_TOKENS = 600
SHAPE = {
    "vocab_size": 640,  # above the tokenizer's size, as in Qwen
    "num_hidden_layers": 4,
    "hidden_size": 256,
    "intermediate_size": 256,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 4096,
}

WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|NUMBER"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

LLAMA_TEMPLATE = """\
{{ bos_token }}
{%- for message in messages %}
<|start_header_id|>{{ message['role'] }}<|end_header_id|>

{{ message['content'] | trim }}<|eot_id|>
{%- endfor %}
{% if add_generation_prompt %}
    {{- '<|start_header_id|>assistant<|end_header_id|>\\n\\n' }}
{%- endif %}
"""

MISTRAL_TEMPLATE = """\
{%- set system = messages[0]['content'] + '\\n\\n' if messages[0]['role'] == 'system' else '' %}
{{- bos_token + ' [INST] ' + system + messages[-1]['content'] + ' [/INST]' }}
"""

R1_TEMPLATE = """\
{%- set ns = namespace(system='') %}
{%- for message in messages if message['role'] == 'system' %}
    {%- set ns.system = message['content'] %}
{%- endfor %}
{{- bos_token }}{{ ns.system }}
{%- for message in messages %}
    {%- if message['role'] == 'user' %}{{ '<｜User｜>' + message['content'] }}{% endif %}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<｜Assistant｜><think>\\n' }}{% endif %}"""

QWEN3_TEMPLATE = """\
{%- if tools %}{{ raise_exception('no tools') }}{% endif %}
{%- for message in messages %}
    {{- '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}
{%- endfor %}
{%- if add_generation_prompt %}
    {{- '<|im_start|>assistant\\n' }}
    {%- if enable_thinking is defined and enable_thinking is false %}
        {{- '<think>\\n\\n</think>\\n\\n' }}
    {%- endif %}
{%- endif %}"""


def corpus() -> list[str]:
    """Returns lines with the digits, spaces and scripts that tell tokenizers apart."""
    rng = random.Random(0)
    text = (
        "The answer is therefore what we think, so let's add the numbers step by step. "
        "How many apples does she have? It's I'll DON'T user assistant system hello world "
        "café naïve Größe привет 数学 问题 🙂 \\boxed{x^2} (a+b)=c </s> $3.50"
    )
    words = text.split()
    gaps = [" "] * 12 + ["  ", "    ", "\n", "\n\n", " \n", ".\n\n", "\t", ""]
    return [
        "".join(
            rng.choice([*words, *[str(rng.randrange(2100))] * 8]) + rng.choice(gaps)
            for _ in range(30)
        )
        for _ in range(200)
    ]


def byte_level(number: str, size: int, **options: Any) -> Any:
    tokenizer = Tokenizer(models.BPE(**options))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(WORDS.replace("NUMBER", number)), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    trainer: Any = trainers.BpeTrainer
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(
        corpus(),
        trainer(vocab_size=size, initial_alphabet=alphabet, show_progress=False),
    )
    return tokenizer


def qwen_tokenizer(special: list[str], added: list[str]) -> Any:
    spec = json.loads(byte_level(r"\p{N}", TRAINED_TOKENS - 1).to_str())
    # Qwen has this ordinary token, which llama.cpp takes for an end of text.
    spec["model"]["vocab"]["</s>"] = TRAINED_TOKENS - 1
    tokenizer: Any = Tokenizer.from_str(json.dumps(spec))
    tokenizer.add_special_tokens(special)
    tokenizer.add_tokens([AddedToken(text, normalized=False) for text in added])
    tokenizer.normalizer = normalizers.NFC()
    return tokenizer


def sentence_piece() -> Any:
    """Trains as Llama 2 did. Every way to split a piece in two is a merge."""
    proto = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(" ".join(corpus()).replace("\t", " ").splitlines()),
        model_writer=proto,
        model_type="bpe",
        vocab_size=TRAINED_TOKENS,
        byte_fallback=True,
        split_digits=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        allow_whitespace_only_pieces=True,
        minloglevel=2,
    )
    trained = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
    vocab = {trained.id_to_piece(i): i for i in range(TRAINED_TOKENS)}
    merges = [
        (piece[:cut], piece[cut:])
        for piece in vocab
        for cut in range(1, len(piece))
        if piece[:cut] in vocab and piece[cut:] in vocab
    ]
    tokenizer = Tokenizer(
        models.BPE(vocab, merges, unk_token="<unk>", byte_fallback=True)
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace("▁", "first", split=False)
    tokenizer.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    )
    tokenizer.add_special_tokens(["<unk>", "<s>", "</s>"])
    return tokenizer


def save_tokenizer(
    folder: Path, tokenizer: Any, template: str, bos: str | None, eos: str
) -> None:
    if bos:
        tokenizer.post_processor = processors.TemplateProcessing(
            single=f"{bos} $A", special_tokens=[(bos, tokenizer.token_to_id(bos))]
        )
    wrapper: Any = transformers.PreTrainedTokenizerFast
    wrapper(
        tokenizer_object=tokenizer, chat_template=template, bos_token=bos, eos_token=eos
    ).save_pretrained(folder)


def save_model(folder: Path, ends: list[int], shard: str = "1GB", **shape: Any) -> None:
    """Saves weights in which every tensor matters, with no norm of ones or bias of zeros."""
    config = transformers.AutoConfig.for_model(folder.name, **SHAPE | shape)
    auto: Any = transformers.AutoModelForCausalLM
    model = auto.from_config(config)
    for name, weight in model.named_parameters():
        if "norm" in name:
            weight.data.uniform_(0.5, 1.5)
        elif name.endswith("bias"):
            weight.data.normal_(std=0.5)
        else:
            weight.data.normal_(std=weight.shape[1] ** -0.5)
    model.generation_config.eos_token_id = ends
    model.save_pretrained(folder, max_shard_size=shard)


def llama(folder: Path) -> None:
    bos, eos = "<|begin_of_text|>", "<|eot_id|>"
    special = [bos, eos, "<|end_of_text|>", "<|start_header_id|>", "<|end_header_id|>"]
    tokenizer = byte_level(r"\p{N}{1,3}", TRAINED_TOKENS, ignore_merges=True)
    tokenizer.add_special_tokens(special)
    save_tokenizer(folder, tokenizer, LLAMA_TEMPLATE, bos, eos)
    rope = {
        "rope_type": "llama3",
        "rope_theta": 500000.0,
        "factor": 8.0,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
        "original_max_position_embeddings": 64,  # so that short texts feel it
    }
    save_model(folder, [tokenizer.token_to_id(eos)], "2MB", rope_parameters=rope)


def mistral(folder: Path) -> None:
    tokenizer = sentence_piece()
    save_tokenizer(folder, tokenizer, MISTRAL_TEMPLATE, "<s>", "</s>")
    save_model(folder, [tokenizer.token_to_id("</s>")], sliding_window=512)


def qwen2(folder: Path) -> None:
    bos, eos = "<｜begin▁of▁sentence｜>", "<｜end▁of▁sentence｜>"
    tokenizer = qwen_tokenizer(
        [bos, eos, "<think>", "</think>"], ["<｜User｜>", "<｜Assistant｜>"]
    )
    save_tokenizer(folder, tokenizer, R1_TEMPLATE, bos, eos)
    save_model(folder, [tokenizer.token_to_id(eos)])


def qwen3(folder: Path) -> None:
    ends = ["<|im_end|>", "<|endoftext|>"]
    tokenizer = qwen_tokenizer([*ends, "<|im_start|>"], ["<think>", "</think>"])
    save_tokenizer(folder, tokenizer, QWEN3_TEMPLATE, None, ends[0])
    save_model(
        folder,
        [tokenizer.token_to_id(end) for end in ends],
        num_attention_heads=6,  # wider than the state, as in Qwen3-0.6B
        head_dim=64,
        tie_word_embeddings=True,
        rope_parameters={"rope_type": "default", "rope_theta": 1000000.0},
    )


if __name__ == "__main__":
    torch.manual_seed(0)
    for build in (llama, mistral, qwen2, qwen3):
        build(Path(sys.argv[1]) / build.__name__)
