"""What every run does: read, analyse, and record how."""

import platform
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from importlib import import_module, metadata
from pathlib import Path
from sys import modules
from types import ModuleType
from typing import Any

from textclust.analyses.known import read_known
from textclust.errors import InputError
from textclust.options import Options
from textclust.progress import announce
from textclust.readers.log import ImportLog
from textclust.readers.tables import TableReader
from textclust.result import Named, Result
from textclust.scoring.grouping import Known
from textclust.wording import listed

# The libraries whose version can change a figure, by the name that they are imported under.
LIBRARIES = {
    "sklearn": "scikit-learn",
    **{name: name for name in ("numpy", "scipy", "pandas", "duckdb", "pyspark")},
    **{name: name for name in ("spacy", "textblob", "jieba", "gensim", "ctranslate2")},
}


def read(options: Options, log: ImportLog) -> tuple[Any, Known]:
    """Read and check all the input. The log is filled as far as reading gets."""
    reader = TableReader(options.sheet, options.dates, options.decimal, log)
    try:
        data = _module(options).read(options, reader)
        known = read_known(options, reader)
    except InputError as error:
        raise InputError(*dict.fromkeys([*log.faults, *error.faults])) from error
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror or error}.") from error
    log.raise_faults()
    return data, known


def analyse(options: Options) -> Result:
    log = ImportLog()
    data, known = read(options, log)
    announce("Finding the groups")
    with ThreadPoolExecutor(1) as aside:  # A large log takes seconds to hash.
        digests = {file: aside.submit(digest) for file, digest in log.inputs.items()}
        result: Result = _module(options).analyse(data, options, known)
    versions = _versions()
    software = listed((f"{name} {number}" for name, number in versions.items()), most=20)
    study = options.model_dump(exclude_unset=True, exclude={"out", "named"})
    study["seed"] = options.seed
    # Listed names must be in no output. Other redactions would change what the study does.
    rename = log.redact if study.get("pseudonyms") is not None else str
    named = {"named": result.provenance["named"]} if "named" in result.provenance else {}
    return replace(
        result,
        tables=Named([*result.tables.entries.values(), log.table()]),
        methods=(*result.methods, f"The software was {software}, with seed {options.seed}."),
        provenance={
            **result.provenance,
            "options": _described(study, log),
            "seed": options.seed,
            "versions": versions,
            "inputs": [
                {"file": log.redact(Path(file).name), "sha256": digest.result()}
                for file, digest in digests.items()
            ],
        },
        study={name: _repeatable(value, rename) for name, value in study.items()} | named,
    )


def _module(options: Options) -> ModuleType:
    return import_module(type(options).__module__.removesuffix("options") + "analysis")


def _versions() -> dict[str, str]:
    versions = {"textclust": metadata.version("textclust"), "Python": platform.python_version()}
    for module, name in LIBRARIES.items():
        if module in modules:
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
    return versions


def _described(value: Any, log: ImportLog) -> Any:
    """Options as a report may show them: without folders, which tell of the user's machine."""
    match value:
        case Path():
            return log.redact(value.name)
        case str():
            return log.redact(Path(value).name if Path(value).is_absolute() else value)
        case dict():
            return {log.redact(str(key)): _described(item, log) for key, item in value.items()}
        case list() | tuple():
            return [_described(item, log) for item in value]
        case None | int() | float():
            return value
    return f"a {type(value).__name__}"


def _repeatable(value: Any, rename: Callable[[str], str]) -> Any:
    """Options for `study.toml`, with paths that hold from any working folder."""
    match value:
        case Path():
            return value.resolve().parent / rename(value.resolve().name)
        case str():
            return rename(value)
        case dict():
            return {key: _repeatable(item, rename) for key, item in value.items()}
        case list() | tuple():
            return [_repeatable(item, rename) for item in value]
    return value
