"""The transformer that turns a sentence into a vector. Importing it takes seconds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from peft import PeftModel

from core.base.progress import Progress, silent
from core.models.encoder.base import keep_tqdm_in_process
from core.statistics.bootstrap import Floats

MOST_TOKENS = 128
"""About 95 words. The rest of a longer sentence is not read."""

READING = "The encoder is reading"

_CPU_BATCH_TOKENS = 768
_GPU_BATCH_TOKENS = 16_384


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
    keep_tqdm_in_process()
    # It would list the weights for predicting masked words, which go unused here.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
    network = transformers.AutoModel.from_pretrained(
        folder,
        dtype=precision,
        add_pooling_layer=False,
        local_files_only=True,
        use_safetensors=True,
    )
    return tokenizer, network


class EncoderNetwork:
    """The base model with an adapter merged into its weights, so that the adapter costs no time."""

    def __init__(self, base: Path, adapter: Path) -> None:
        self._device, precision = best_precision()
        self._tokenizer, network = load_base(base, torch.float32)
        merged = PeftModel.from_pretrained(network, adapter, torch_device="cpu").merge_and_unload()
        self._network = merged.to(self._device, precision).eval()
        is_plain = (self._device.type, precision) == ("cpu", torch.float32)
        if is_plain and torch.backends.mkldnn.is_available():
            from torch.utils.mkldnn import to_mkldnn

            # PyTorch takes oneDNN unasked only for 16 bits, though it can be twice as fast.
            self._network.encoder = to_mkldnn(self._network.encoder)

    def read(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """For each text, the mean of its tokens in the last layer."""
        vectors = np.zeros((len(texts), self._network.config.hidden_size))
        if not texts:
            return vectors
        tokens = self._tokenizer(list(texts), truncation=True, max_length=MOST_TOKENS)["input_ids"]
        done = 0
        for rows in self._batches(tokens):
            progress(READING, done, len(texts))
            batch = torch.tensor([tokens[row] for row in rows], device=self._device)
            with torch.inference_mode():
                states = self._network(input_ids=batch).last_hidden_state
                vectors[rows] = states.float().mean(dim=1).cpu().numpy()
            done += len(rows)
        return vectors

    def _batches(self, tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        """Rows of one length. Padding would cost time, and let a neighbour change the rounding."""
        most = _CPU_BATCH_TOKENS if self._device.type == "cpu" else _GPU_BATCH_TOKENS
        by_length = defaultdict(list)
        for row, each in enumerate(tokens):
            by_length[len(each)].append(row)
        for length, rows in by_length.items():
            size = most // length
            yield from (rows[start : start + size] for start in range(0, len(rows), size))


@lru_cache(maxsize=1)
def loaded_network(base: Path, adapter: Path) -> EncoderNetwork:
    return EncoderNetwork(base, adapter)
