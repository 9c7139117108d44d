"""Training a LoRA adapter together with a linear head for each task."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import get_linear_schedule_with_warmup

from core.models.encoder.network import MOST_TOKENS, best_precision, load_base

RANK = 8
BATCH = 16
LEARNING_RATE = 0.001
WARM_UP = 0.06
SEED = 0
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
    schedule = get_linear_schedule_with_warmup(optimizer, int(WARM_UP * len(steps)), len(steps))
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
