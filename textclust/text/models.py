"""Getting a pretrained model onto this computer, once, in a form that runs without torch."""

import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from textclust.errors import InputError
from textclust.progress import announce
from textclust.wording import listed

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_MODEL = "none"
FILES = ("config.json", "tokenizer.json", "model.safetensors")


def prepared(model: str) -> Path:
    """The folder of the converted model, given its name on the hub or a folder of its files."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    folder = Path(model).expanduser()
    local = folder.is_dir()
    target = Path(HF_ASSETS_CACHE, "textclust", _fingerprint(folder) if local else _slug(model))
    if not target.is_dir():
        files = [folder / name for name in FILES] if local else _download(model)
        _convert_into(target, files, model)
    return target


def _slug(model: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in model)


def _fingerprint(folder: Path) -> str:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise InputError(f"The model folder {folder} lacks {listed(missing)}.", option="model")
    weights = (folder / FILES[-1]).stat()
    identity = f"{folder.resolve()} {weights.st_size} {weights.st_mtime_ns}"
    return hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]


def _download(model: str) -> list[Path]:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    step = f"Downloading {model} (once)"

    class Announcer(tqdm):
        def __init__(self, **settings: Any) -> None:
            super().__init__(total=settings.get("total"), disable=True)

        def update(self, n: float = 1) -> None:
            self.n += n
            announce(step, self.n / self.total if self.total else None)

    announce(step)
    try:
        return [Path(hf_hub_download(model, name, tqdm_class=Announcer)) for name in FILES]
    except Exception as error:  # The hub's transports share no narrower base class.
        raise InputError(_no_download(model, error), option="model") from error


def _no_download(model: str, error: Exception) -> str:
    cause = str(error.__cause__ or error).strip().partition("\n")[0]
    return (
        f"The language model '{model}' is no folder on this computer and could not be downloaded "
        f"({cause}). Check the name and the connection and run again, or:\n"
        f"- copy its {listed(FILES)} into a folder, and give that as --model FOLDER;\n"
        "- set the environment variable HF_ENDPOINT to the address of a mirror;\n"
        "- give --model none to learn from your own texts alone, which is less accurate."
    )


def _convert_into(target: Path, files: list[Path], model: str) -> None:
    """The folder appears whole or not at all, whatever interrupts or runs beside this."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from textclust.text.bert import save_for_ctranslate2

    announce(f"Preparing {model} (once)")
    config, tokenizer, weights = files
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        try:
            save_for_ctranslate2(json.loads(config.read_bytes()), load_file(weights), draft)
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The files in {weights.parent} are damaged or not those of a BERT model "
                f"({error}). For a model of another kind, pass a function as `vectors` in Python.",
                option="model",
            ) from error
        shutil.copyfile(tokenizer, draft / "tokenizer.json")
        try:
            draft.rename(target)
        except OSError:
            if not target.is_dir():
                raise
