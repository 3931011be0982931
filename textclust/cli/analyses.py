"""A command for each analysis, made from its declared options."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from textclust.cli.display import show_result, showing_progress
from textclust.cli.questions import asking
from textclust.cli.wildcards import expand
from textclust.options import Options
from textclust.study.running import carry_out
from textclust.study.settings import INPUT, Setting, options_from, pairs_of, settings_of

_TYPES = {
    "file": Path,
    "files": list[Path],
    "switch": bool,
    "integer": int,
    "number": float,
    "text": str,
    "texts": list[str],
    "pairs": list[str],
}
_EVERYDAY = Group("Options", sort_key=1)
_RARE = Group("More options", sort_key=2)


def command_for(analysis: type[Options]) -> Callable[..., None]:
    """Return a function that runs the analysis, with a signature that cyclopts can read."""
    settings = {setting.name: setting for setting in settings_of(analysis) if setting.is_typed}

    def command(*files: Path, **typed: Any) -> None:
        values: dict[str, Any] = {
            name: _value(settings[name], value)
            for name, value in typed.items()
            if value is not None
        }
        out = Path(values.setdefault("out", f"{analysis.analysis}-report"))
        options = options_from(analysis, {INPUT: tuple(expand(files)), **values})
        show_result(asking(options, showing_progress()(carry_out)), out)

    parameters = [_parameter(setting) for setting in settings.values()]
    command.__doc__ = analysis.__doc__
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(command)["__signature__"] = inspect.Signature(parameters)
    return command


def _value(setting: Setting, typed: Any) -> Any:
    """Return an option's value from what was typed for it."""
    if setting.kind == "pairs":
        return pairs_of(setting.name, typed)
    if setting.kind == "files":
        return expand(typed)
    if setting.kind == "file" and len(matches := expand([typed])) == 1:
        return matches[0]
    return typed


def _parameter(setting: Setting) -> inspect.Parameter:
    if setting.name == INPUT:
        about = Parameter(help=setting.help)
        return inspect.Parameter(
            INPUT, inspect.Parameter.VAR_POSITIONAL, annotation=Annotated[Path, about]
        )
    literal: Any = Literal
    kind: Any = literal[setting.choices] if setting.choices else _TYPES[setting.kind]
    default = setting.default if isinstance(setting.default, str | int | float) else None
    about = Parameter(
        help=setting.help,
        group=_EVERYDAY if setting.everyday or setting.name == "out" else _RARE,
        consume_multiple=setting.kind in ("files", "texts", "pairs"),
        allow_leading_hyphen=setting.kind == "text",  # As in --answers -2..2.
        negative=None if default is True else (),
        show_default=default is not None and default is not False,
    )
    return inspect.Parameter(
        setting.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind | None, about],
    )
