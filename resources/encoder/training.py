"""All that needs PyTorch: training a LoRA adapter with its heads, and reading in 32 bits."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from peft import LoraConfig, PeftModel, get_peft_model

from core.models.encoder.base import TOKENIZER_FILE, Pretrained
from core.models.encoder.network import MOST_TOKENS
from core.statistics.bootstrap import Floats

RANK = 8
BATCH = 16
LEARNING_RATE = 0.001
WARM_UP = 0.06
SEED = 0
MEDIAN_SENTENCES = 100
_SORTED_TOGETHER = 16 * BATCH
"""Batches of like length need little padding, and sorting only so many keeps them random."""


@dataclass(frozen=True)
class TrainingTask:
    name: str
    texts: Sequence[str]
    classes: Sequence[int]
    passes: int
    is_balanced: bool
    """Whether a rare class counts for as much as a common one."""

    def class_weights(self) -> torch.Tensor:
        sizes = torch.bincount(torch.tensor(self.classes)).float()
        return sizes.mean() / sizes if self.is_balanced else torch.ones(len(sizes))

    def batches(self, chance: random.Random) -> Iterator[list[int]]:
        for _ in range(self.passes):
            rows = chance.sample(range(len(self.texts)), len(self.texts))
            batches = []
            for start in range(0, len(rows), _SORTED_TOGETHER):
                alike = sorted(rows[start : start + _SORTED_TOGETHER], key=self._length)
                batches += [alike[at : at + BATCH] for at in range(0, len(alike), BATCH)]
            yield from chance.sample(batches, len(batches))

    def _length(self, row: int) -> int:
        return len(self.texts[row])


def best_precision() -> tuple[torch.device, torch.dtype]:
    """A GPU if there is one, and 16-bit numbers wherever the hardware computes in them."""
    if gpu := torch.accelerator.current_accelerator(check_available=True):
        is_bfloat = gpu.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        return gpu, torch.bfloat16 if is_bfloat else torch.float32
    abilities = torch.cpu.get_capabilities()
    is_bfloat = any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.device("cpu"), torch.bfloat16 if is_bfloat else torch.float32


def load_base(folder: Path, precision: torch.dtype) -> tuple[Any, Any]:
    """The tokenizer and the network, from safetensors and without a look at the hub."""
    # It would list the weights for predicting masked words, which go unused here.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / TOKENIZER_FILE), pad_token="<pad>"
    )
    network = transformers.AutoModel.from_pretrained(
        folder,
        dtype=precision,
        add_pooling_layer=False,
        local_files_only=True,
        use_safetensors=True,
    )
    return tokenizer, network


def read_exactly(model: Pretrained, adapter: Path, texts: Sequence[str]) -> tuple[Floats, Floats]:
    """The vector of each text's start, and the medians of every layer norm but the last."""
    tokenizer, network = load_base(model.folder, torch.float32)
    if model.is_adapted:
        network = PeftModel.from_pretrained(network, adapter, torch_device="cpu").merge_and_unload()
    norms = [each for each in network.modules() if isinstance(each, torch.nn.LayerNorm)]
    outputs: dict[Any, list[Any]] = {norm: [] for norm in norms[:-1]}

    def keep(norm: Any, _: Any, output: Any) -> None:
        if len(outputs[norm]) < MEDIAN_SENTENCES:
            outputs[norm].append(output[0])

    for norm in outputs:
        norm.register_forward_hook(keep)
    cut = {"truncation": True, "max_length": MOST_TOKENS, "return_tensors": "pt"}
    with torch.inference_mode():
        states = (network(tokenizer(it, **cut)["input_ids"]).last_hidden_state for it in texts)
        vectors = np.vstack([each.mean(dim=1).numpy() for each in states])
    return vectors, np.array([np.median(torch.cat(it).numpy(), axis=0) for it in outputs.values()])


def train(base: Path, tasks: Sequence[TrainingTask]) -> tuple[Any, torch.nn.ModuleDict]:
    """The adapted network and the heads, after one run in which the tasks are mixed."""
    torch.manual_seed(SEED)
    device, precision = best_precision()
    tokenizer, network = load_base(base, precision)
    lora = LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=["query", "value"])
    adapted = get_peft_model(network, lora).to(device).train()
    width = network.config.hidden_size
    heads = torch.nn.ModuleDict(
        {task.name: torch.nn.Linear(width, max(task.classes) + 1) for task in tasks}
    ).to(device)

    steps = _mixed(tasks)
    learned = [p for p in (*adapted.parameters(), *heads.parameters()) if p.requires_grad]
    optimizer = torch.optim.AdamW(learned, lr=LEARNING_RATE)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, int(WARM_UP * len(steps)), len(steps)
    )
    for step, (task, rows) in enumerate(steps, 1):
        tokens = tokenizer(
            [task.texts[row] for row in rows],
            padding=True,
            truncation=True,
            max_length=MOST_TOKENS,
            return_tensors="pt",
        ).to(device)
        states, mask = adapted(**tokens).last_hidden_state, tokens["attention_mask"][..., None]
        vectors = (states.float() * mask).sum(dim=1) / mask.sum(dim=1)
        loss = torch.nn.functional.cross_entropy(
            heads[task.name](vectors),
            torch.tensor([task.classes[row] for row in rows], device=device),
            weight=task.class_weights().to(device),
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned, 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 20 == 0:
            print(f"step {step} of {len(steps)}: {task.name} loss {loss.item():.2f}", flush=True)
    return adapted, heads


def _mixed(tasks: Sequence[TrainingTask]) -> list[tuple[TrainingTask, list[int]]]:
    """Every task's batches, spread evenly over the run."""
    chance = random.Random(SEED)
    placed = []
    for task in tasks:
        batches = list(task.batches(chance))
        placed += [(turn / len(batches), task, rows) for turn, rows in enumerate(batches, 1)]
    return [(task, rows) for _, task, rows in sorted(placed, key=lambda step: step[0])]
