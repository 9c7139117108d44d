"""The pretrained models under the encoders, and whether they are here. Light to import."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from core.base.errors import MissingData
from core.base.files import home

TOKENIZER_FILE, WEIGHTS_FILE = "tokenizer.json", "model.safetensors"
FILES = ("config.json", TOKENIZER_FILE, WEIGHTS_FILE)


@dataclass(frozen=True)
class Pretrained:
    """A BERT or a RoBERTa on the Hugging Face hub."""

    name: str
    """That of Aisle's sentence model."""
    repository: str
    revision: str
    megabytes: int
    digest: str
    epsilon: float
    """Of its layer norms."""
    first_position: int = 0
    attention_heads: int = 12
    is_adapted: bool = False
    """Whether Aisle ships an adapter for it, with heads that tell opinion from fact."""

    @property
    def folder(self) -> Path:
        return home() / self.name

    @property
    def is_fetched(self) -> bool:
        return all((self.folder / name).is_file() for name in FILES)

    def require(self) -> None:
        if not self.is_fetched:
            raise MissingData(
                f"{self.name} needs a download of {self.megabytes} MB, which “Choose…” on the "
                "Study page offers.",
                hint=f"Or run `aisle fetch {self.name}`.",
            )

    def is_in(self, folder: Path) -> bool:
        """Whether the folder's files are this model, and undamaged."""
        from safetensors import SafetensorError

        try:
            return contents_digest(folder) == self.digest
        except (FileNotFoundError, SafetensorError, ValueError, KeyError, TypeError):
            return False


ENCODER = Pretrained(
    "encoder",
    "distilbert/distilroberta-base",
    "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    megabytes=330,
    digest="3e06ee29f5d1c2d7c65d4b82408a1f916383b82de957f92740cd7bf7526c67f8",
    epsilon=1e-5,
    first_position=2,
    is_adapted=True,
)
MULTILINGUAL = Pretrained(
    "multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    megabytes=480,
    digest="ee857739fa4fa91d19e839c9db0efd32ae1eb4ba6fd323fda09abf83e2032490",
    epsilon=1e-12,
)
PRETRAINED = {each.name: each for each in (ENCODER, MULTILINGUAL)}


def contents_digest(folder: Path) -> str:
    """A hash of the weights and the vocabulary, which is the same whichever version saved them."""
    from safetensors import safe_open

    vocabulary = json.loads((folder / TOKENIZER_FILE).read_bytes())["model"]["vocab"]
    digest = hashlib.sha256(json.dumps(vocabulary, sort_keys=True).encode())
    with safe_open(folder / WEIGHTS_FILE, "numpy") as weights:
        keys = {key.removeprefix("roberta."): key for key in weights.keys()}  # noqa: SIM118
        for name in sorted(keys):
            if name.startswith(("embeddings.", "encoder.")) and name.endswith(("weight", "bias")):
                digest.update(weights.get_tensor(keys[name]))
    return digest.hexdigest()
