"""The pretrained model under the adapter: whether it is here, and getting it. Light to import."""

import errno
import hashlib
import json
import shutil
import threading
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.base.errors import Cancelled, MissingData, Refusal
from core.base.files import home
from core.base.progress import Progress
from core.base.wording import listed

NAME = "distilbert/distilroberta-base"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
MEGABYTES = 330
DIGEST = "3e06ee29f5d1c2d7c65d4b82408a1f916383b82de957f92740cd7bf7526c67f8"

NEEDS_EXTRA = (
    "The encoder needs PyTorch and Transformers, which Aisle does not install by default. "
    "To add them, run “make encoder” in Aisle's folder, or “pip install '.[encoder]'” there."
)


def has_extra() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers", "peft"))


def base_folder() -> Path:
    return home() / "encoder"


def has_base() -> bool:
    return all((base_folder() / name).is_file() for name in FILES)


def require_encoder() -> None:
    if not has_extra():
        raise MissingData(NEEDS_EXTRA)
    if not has_base():
        raise MissingData(
            f"The encoder's base model, of {MEGABYTES} MB, has not been downloaded.",
            hint="Run `aisle fetch encoder`.",
        )


def fetch_base(source: str | None, progress: Progress) -> Path:
    """Get it from a folder, from a mirror of the hub or from the hub, unless it is here already."""
    if not has_extra():
        raise Refusal(NEEDS_EXTRA)
    folder = base_folder()
    if has_base() and _is_sound(folder):
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".aisle-", dir=home()) as scratch:
            draft = Path(scratch)
            if source and not source.startswith(("http://", "https://")):
                _copy(Path(source).expanduser(), draft, progress)
            else:
                _download(source, draft, progress)
            progress("Checking the encoder", 0, 0)
            if not _is_sound(draft):
                raise Refusal(
                    f"What came from {source or 'the Hugging Face hub'} is damaged, or is not "
                    f"{NAME}. The encoder's adapter fits no other model."
                )
            for name in FILES:
                (draft / name).replace(folder / name)
    except OSError as error:
        raise Refusal(f"The encoder can't be saved in {folder}: {error.strerror}.") from error
    return folder


def contents_digest(folder: Path) -> str:
    """A hash of the weights and the vocabulary, which is the same whichever version saved them."""
    from safetensors import safe_open

    vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    digest = hashlib.sha256(json.dumps(vocabulary, sort_keys=True).encode())
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        keys = {key.removeprefix("roberta."): key for key in weights.keys()}  # noqa: SIM118
        for name in sorted(keys):
            if name.startswith(("embeddings.", "encoder.")) and name.endswith(("weight", "bias")):
                digest.update(weights.get_tensor(keys[name]))
    return digest.hexdigest()


def _is_sound(folder: Path) -> bool:
    from safetensors import SafetensorError

    try:
        is_roberta = json.loads((folder / "config.json").read_bytes())["model_type"] == "roberta"
        return bool(is_roberta) and contents_digest(folder) == DIGEST
    except (SafetensorError, ValueError, KeyError, TypeError):
        return False


def _copy(source: Path, draft: Path, progress: Progress) -> None:
    if missing := [name for name in FILES if not (source / name).is_file()]:
        raise Refusal(f"{source} is not a folder of {NAME}: it lacks {listed(missing)}.")
    progress("Copying the encoder", 0, 0)
    for name in FILES:
        shutil.copyfile(source / name, draft / name)


def keep_tqdm_in_process() -> None:
    """By default even a hidden bar makes a thread, and a semaphore that a killed worker leaks."""
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())
    tqdm.monitor_interval = 0


def _download(mirror: str | None, draft: Path, progress: Progress) -> None:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    keep_tqdm_in_process()

    class Bar(tqdm):  # type: ignore[misc]
        """Passes on to `progress` what the hub's client would draw."""

        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float = 1) -> None:
            self.n += n
            progress("Downloading the encoder", int(self.n), self.total or 0)

    progress("Downloading the encoder", 0, 0)
    try:
        for name in FILES:
            hf_hub_download(
                NAME, name, local_dir=draft, endpoint=mirror, token=False, tqdm_class=Bar
            )
    except Cancelled:
        raise
    except Exception as error:  # the client passes on the errors of several libraries
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise Refusal(
            f"{NAME} could not be downloaded. Check the connection and try again, or get its "
            f"{listed(FILES)} some other way and take them from their folder.",
            hint="Name the folder with --from.",
        ) from error
