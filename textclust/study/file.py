"""`study.toml`: an analysis and its options, with paths that count from the file's own folder."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from textclust.analyses import ANALYSES
from textclust.errors import InputError
from textclust.options import Options
from textclust.study.settings import options_from, settings_of
from textclust.wording import listed

NAME = "study.toml"
REAL_NAMES = "private/study-names.toml"
FORMAT = 1


def read_study(path: Path) -> Options:
    values = {key.lower().replace("-", "_"): value for key, value in _unmasked(path).items()}
    if values.pop("format", FORMAT) != FORMAT:
        raise InputError(f"{path.name} is in a newer format. Upgrade textclust to read it.")
    analysis = ANALYSES.get(str(values.pop("analysis", "")).lower())
    if analysis is None:
        known = listed(ANALYSES, last="or")
        raise InputError(f'{path.name} needs a line analysis = "NAME", with NAME {known}.')
    if unsaved := values.pop("given_in_python", None):
        raise InputError(
            f"{path.name} comes from a run that was given {listed(unsaved)} as Python objects."
            " Put files in their place, and delete the line given_in_python."
        )
    values.setdefault("out", "report")
    for name in ["out", *(setting.name for setting in settings_of(analysis) if setting.is_file)]:
        if name in values:
            values[name] = _beside(path, values[name])
    return options_from(analysis, values)


def _unmasked(path: Path) -> dict[str, Any]:
    """With people's real names again, in the options that have not been edited since."""
    values = parsed(path)
    if (real := path.parent / REAL_NAMES).is_file():
        for name, both in parsed(real).items():
            if name in values and isinstance(both, dict) and values[name] == both.get("masked"):
                values[name] = both.get("real")
    return values


def real_names_text(masked: str, real: str) -> str:
    """The options in which two study files differ, with both values."""
    shown = tomllib.loads(masked)
    return tomli_w.dumps(
        {
            name: {"masked": shown[name], "real": value}
            for name, value in tomllib.loads(real).items()
            if shown.get(name, value) != value
        }
    )


def parsed(path: Path) -> dict[str, Any]:
    """Return the keys of a study file as they are written."""
    from textclust.readers.files import files_at, read_text

    try:
        return tomllib.loads(read_text(files_at(path, [".toml"])[0]))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path.name} is not valid TOML: {error}. Text needs quotes, and a Windows path needs"
            " single ones or forward slashes."
        ) from error


def _beside(study: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_beside(study, item) for item in value]
    return study.parent / Path(value).expanduser() if isinstance(value, str) else value


def study_text(analysis: str, values: Mapping[str, Any], folder: Path) -> str:
    """The text of a study file that is to be saved in `folder`."""
    study: dict[str, Any] = {"format": FORMAT, "analysis": analysis}
    for name, value in values.items():
        try:
            if value is not None:
                study[name] = _plain(value, folder)
        except TypeError:
            study.setdefault("given_in_python", []).append(name)
    return f"# Repeat this analysis with: textclust run {NAME}\n{tomli_w.dumps(study)}"


def _plain(value: Any, folder: Path) -> Any:
    match value:
        case Path():
            path, folder = value.resolve(), folder.resolve()
            # On Windows no relative path leads to another drive.
            shown = os.path.relpath(path, folder) if path.drive == folder.drive else path
            return Path(shown).as_posix()
        case list() | tuple():
            return [_plain(item, folder) for item in value]
        case dict():
            return {key: _plain(item, folder) for key, item in value.items() if item is not None}
        case str() | int() | float():
            return value
    raise TypeError(type(value))
