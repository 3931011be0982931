"""Getting a pretrained model onto this computer, once, in a form that runs without torch."""

import hashlib
import json
import os
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from textclust.errors import Fault, InputError
from textclust.progress import announce
from textclust.text.pooling import Fetch, Pooling
from textclust.wording import listed

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGE_ENGLISH = "sentence-transformers/all-mpnet-base-v2"
NO_MODEL = "none"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
RECIPE = "recipe.json"
"""In a converted model: how to run it."""


def prepared(model: str) -> Path:
    """The folder of the converted model, given its name on the hub or a folder of its files."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    folder = Path(model).expanduser()
    local = folder.is_dir()
    name = _fingerprint(folder) if local else _slug(model)
    # Earlier versions took every model to pool by the mean, which is right for these two.
    name += "" if model in (ENGLISH, MULTILINGUAL) else ".pooled"
    target = Path(HF_ASSETS_CACHE, "textclust", name)
    if not target.is_dir():
        _convert_into(target, _in_folder(folder) if local else _from_hub(model), model)
    return target


def _slug(model: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in model)


def _fingerprint(folder: Path) -> str:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise InputError(f"The model folder {folder} lacks {listed(missing)}.", option="model")
    weights = (folder / FILES[-1]).stat()
    settings = [path.read_bytes() for path in sorted(folder.glob("*/config.json"))]
    identity = f"{folder.resolve()} {weights.st_size} {weights.st_mtime_ns} {settings}"
    return hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]


def _in_folder(folder: Path) -> Fetch:
    return lambda name: folder / name if (folder / name).is_file() else None


def _from_hub(model: str) -> Fetch:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    step = f"Downloading {model} (once)"

    class Announcer(tqdm):
        def __init__(self, **settings: Any) -> None:
            super().__init__(total=settings.get("total"), disable=True)

        def update(self, n: float = 1) -> None:
            self.n += n
            announce(step, self.n / self.total if self.total else None)

    def fetch(name: str) -> Path | None:
        try:
            return Path(hf_hub_download(model, name, tqdm_class=Announcer))
        except Exception as error:  # The hub's transports share no narrower base class.
            # A file that could not be reached may exist, and may name another pooling.
            answer = getattr(error, "response", getattr(error.__cause__, "response", None))
            if name not in FILES and getattr(answer, "status_code", None) == 404:
                return None
            raise InputError(_no_download(model, error)) from error

    announce(step)
    return fetch


def _no_download(model: str, error: Exception) -> Fault:
    cause = str(error.__cause__ or error).strip().partition("\n")[0]
    return Fault(
        f"The language model '{model}' could not be downloaded. Check the connection and run again,"
        " or give --model none to learn from your own texts alone, which is less accurate.",
        "model",
        terminal_advice=f"It is no folder on this computer either ({cause}). Check its name, or:\n"
        f"- copy its {listed(FILES)} into a folder, with any modules.json and the folders that "
        "it names, and give that as --model FOLDER;\n"
        "- set the environment variable HF_ENDPOINT to the address of a mirror.",
    )


def _convert_into(target: Path, fetch: Fetch, model: str) -> None:
    """The folder appears whole or not at all, whatever interrupts or runs beside this."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from textclust.text.bert import KINDS, save_for_ctranslate2

    config, tokenizer, weights = filter(None, map(fetch, FILES))
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        try:
            pooling = Pooling.named_by(fetch)
            announce(f"Preparing {model} (once)")
            settings = json.loads(config.read_bytes())
            by_position = save_for_ctranslate2(settings, load_file(weights), draft)
        except InputError:
            raise
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The files in {weights.parent} are damaged or of a kind that cannot be run "
                f"({error}). Those that can are {listed(KINDS, most=9)}. For another, pass a "
                "function as `vectors` in Python.",
                option="model",
            ) from error
        recipe = {"by_position": by_position, **asdict(pooling)}
        (draft / RECIPE).write_text(json.dumps(recipe), "utf-8")
        shutil.copyfile(tokenizer, draft / "tokenizer.json")
        try:
            draft.rename(target)
        except OSError:
            if not target.is_dir():
                raise
