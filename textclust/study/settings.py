"""The declared options as plain descriptions, which the interfaces are built from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from textclust.errors import Fault, InputError
from textclust.options import ColumnOf, Mark, Offered, Options
from textclust.wording import flag

Kind = Literal["file", "files", "choice", "switch", "integer", "number", "text", "texts", "pairs"]
_KINDS: dict[Any, Kind] = {
    bool: "switch",
    int: "integer",
    float: "number",
    Sequence: "texts",
    dict: "pairs",
}
_LABELS = {"k": "Number of groups", "id": "ID"}
_EXPECTED = {
    **dict.fromkeys(("int_parsing", "int_from_float", "int_type"), "it should be a whole number"),
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), "it should be a number"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "it should be true or false"),
    "int_parsing_size": "it is too large",
    "dict_type": "it should be pairs like name=value",
}
"""In place of pydantic's words for programmers, by its type of error."""
INPUT = "files"
"""The option that every analysis takes first."""


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    kind: Kind
    help: str
    default: Any
    required: bool
    everyday: bool
    choices: tuple[str, ...]
    examples: tuple[str, ...]
    columns_of: str | None
    """The option whose files hold the columns that this one names."""
    marks: frozenset[Mark]
    offered: Offered | None = None

    @property
    def is_file(self) -> bool:
        return self.kind in ("file", "files")

    @property
    def is_on_page(self) -> bool:
        return self.is_typed and (Mark.LOCAL not in self.marks or self.offered is not None)

    @property
    def page_choices(self) -> dict[str, str]:
        """The label of each value in its drop-down."""
        return dict(self.offered.labels) if self.offered else {c: c for c in self.choices}

    @property
    def page_help(self) -> str:
        return self.offered.help if self.offered else self.help

    def is_safe(self, value: Any) -> bool:
        """Whether the page may pass this value on: it cannot name a path or a server."""
        if self.offered:
            return isinstance(value, str) and value in self.page_choices
        return not (self.is_file or self.marks & {Mark.LOCAL, Mark.PYTHON})

    @property
    def is_typed(self) -> bool:
        """Whether it can be given as a flag."""
        return not self.marks & {Mark.STUDY, Mark.PYTHON}


def settings_of(analysis: type[Options]) -> list[Setting]:
    """The input first, then the everyday options, the analysis's other ones, and the shared."""
    first = [INPUT, *analysis.everyday]
    shared = Options.model_fields
    names = dict.fromkeys([*first, *sorted(analysis.model_fields, key=shared.__contains__)])
    return [_setting(name, analysis.model_fields[name], name in first) for name in names]


def _setting(name: str, field: FieldInfo, everyday: bool) -> Setting:
    declared: Any = field.annotation
    if get_origin(declared) in (Union, UnionType):
        declared = next(option for option in get_args(declared) if option is not NoneType)
    marks = frozenset(mark for mark in field.metadata if isinstance(mark, Mark))
    choices = get_args(declared) if get_origin(declared) is Literal else ()
    kind = "choice" if choices else _KINDS.get(get_origin(declared) or declared, "text")
    if marks & {Mark.FILE, Mark.FILES}:
        kind = "file" if Mark.FILE in marks else "files"
    column = next((mark for mark in field.metadata if isinstance(mark, ColumnOf)), None)
    return Setting(
        name,
        field.title or _LABELS.get(name) or name.replace("_", " ").capitalize(),
        kind,
        field.description or "",
        None if field.is_required() else field.default,
        field.is_required(),
        everyday,
        choices,
        tuple(field.examples or ()),
        (column.option or INPUT) if column else None,
        marks,
        next((mark for mark in field.metadata if isinstance(mark, Offered)), None),
    )


def pairs_of(name: str, texts: Sequence[str]) -> dict[str, str]:
    """`["1=Lecturers"]`, as typed for an option, as a mapping."""
    for text in texts:
        if "=" not in text:
            raise InputError(
                f"{flag(name)} takes pairs like name=value, not '{text}'.", option=name
            )
    # A header may hold the sign, as in `Pace (1=slow)`, but a role does not.
    pairs = ((text.rpartition if name == "read" else text.partition)("=") for text in texts)
    return {key.strip(): value.strip() for key, _, value in pairs}


def options_from(analysis: type[Options], values: Mapping[str, Any]) -> Options:
    try:
        options = analysis.model_validate(values)
    except ValidationError as error:
        faults = (_fault(analysis, problem) for problem in error.errors())
        raise InputError(*dict.fromkeys(faults)) from None
    if analysis.model_fields[INPUT].is_required() and not getattr(options, INPUT):
        raise InputError("Give at least one file to analyse.", option=INPUT)
    return options


def _fault(analysis: type[Options], problem: Mapping[str, Any]) -> Fault:
    cause = problem["msg"].removeprefix("Value error, ").removesuffix(".")
    if not problem["loc"]:
        return Fault(f"{cause}.")
    name, *inside = map(str, problem["loc"])
    if name not in analysis.model_fields:
        close = get_close_matches(name, list(analysis.model_fields), 1)
        advice = f" Did you mean '{close[0]}'?" if close else ""
        return Fault(f"{analysis.analysis} has no option '{name}'.{advice}")
    if problem["type"] == "missing" and not inside:
        needed = (
            "Give at least one file to analyse." if name == INPUT else f"{flag(name)} is needed."
        )
        return Fault(needed, name)
    where = " ".join([flag(name), *inside]) if name != INPUT else "The input"
    value = problem["input"]
    shown = f" is {value!r}" if isinstance(value, str | int | float) else ""
    cause = _EXPECTED.get(problem["type"], cause)
    return Fault(f"{where}{shown}: {cause.replace('Input should', 'it should')}.", name)
