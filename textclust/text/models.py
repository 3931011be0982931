"""Getting a pretrained model onto this computer, once, in a form that runs without torch."""

import hashlib
import json
import os
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

from textclust.errors import Fault, InputError
from textclust.progress import announce
from textclust.text.pooling import Fetch, Pooling
from textclust.wording import listed

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGE_ENGLISH = "sentence-transformers/all-mpnet-base-v2"
PINS = {
    ENGLISH: (
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    MULTILINGUAL: (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
    LARGE_ENGLISH: (
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
    ),
}
"""Each default model's commit and the SHA-256 of its weights, so that results can be repeated."""
NO_MODEL = "none"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
RECIPE = "recipe.json"
"""In a converted model: how to run it."""


def prepared(model: str) -> Path:
    """Return the folder of the converted model, from its name on the hub or its files' folder."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    folder = Path(model).expanduser()
    local = folder.is_dir()
    name = _fingerprint(folder) if local else _slug(model)
    # Earlier versions took every model to pool by the mean, which is right for these two.
    name += "" if model in (ENGLISH, MULTILINGUAL) else ".pooled"
    target = Path(HF_ASSETS_CACHE, "textclust", name)
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    if local:
        _convert_into(target, _in_folder(folder), model)
    else:
        _download_into(target, model)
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


def _download_into(target: Path, model: str) -> None:
    """Download and convert a model. The downloads are kept only while they are unfinished."""
    from filelock import FileLock

    from textclust.text.hub import DownloadError, HubModel, Pin

    downloads = target.with_name(f"{target.name}.download")
    source = HubModel(model, downloads, Pin(*PINS[model]) if model in PINS else None)
    with FileLock(f"{target}.lock"):
        if target.is_dir():  # Another process had the lock, and did the work.
            return
        try:
            for name in FILES:
                if source.fetch(name) is None:
                    raise DownloadError(f"the server has no {name} for it")
            _convert_into(target, source.fetch, model)
        except DownloadError as error:
            raise InputError(_no_download(model, error)) from error
        except InputError:  # A network's sign-in page may have come in place of a file.
            shutil.rmtree(downloads, ignore_errors=True)
            raise
        shutil.rmtree(downloads, ignore_errors=True)


def _no_download(model: str, cause: Exception) -> Fault:
    return Fault(
        f"The language model '{model}' could not be downloaded. Check the connection and run again,"
        " or give --model none to learn from your own texts alone, which is less accurate.",
        "model",
        terminal_advice=f"It is no folder on this computer either ({cause}). Check its name, or:\n"
        f"- copy its {listed(FILES)} into a folder, with any modules.json and the folders that "
        "it names, and give that as --model FOLDER;\n"
        "- set the environment variable HF_ENDPOINT to the address of a mirror, or HTTPS_PROXY "
        "to that of a proxy.",
    )


def _convert_into(target: Path, fetch: Fetch, model: str) -> None:
    """Convert a model. `target` appears whole or not at all, whatever interrupts this."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from textclust.text.bert import KINDS, save_for_ctranslate2

    config, tokenizer, weights = filter(None, map(fetch, FILES))
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        try:
            pooling = Pooling.named_by(fetch)
            announce(f"Preparing {model} (once)")
            settings = json.loads(config.read_bytes())
            by_position = save_for_ctranslate2(settings, load_file(weights), draft)
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The files of {model} are damaged or of a kind that cannot be run "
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
