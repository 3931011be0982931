"""From one sheet to a row per session or interval, with whose it is and what else is known."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from textclust.codes import commonest_spellings, folded
from textclust.errors import InputError
from textclust.readers import dates, numbers, observations
from textclust.readers.copus import values
from textclust.readers.copus.layouts import CodeSheet
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

SESSION = ("session", "session id", "observation id", "obs id", "id", "observation", "lesson")
DATE = ("date", "observation date", "class date", "日期")
TAUGHT = (
    "course",
    "course id",
    "course code",
    "class",
    "instructor",
    "instructor id",
    "teacher",
    "instructor name",
    "course name",
    "section",
    "课程",
    "教师",
)
TEACHING = ("instructor", "instructor id", "teacher", "instructor name", "教师")
TERM = ("semester", "term", "quarter", "year", "week")
_COMMENT = re.compile(r"(comments?|notes?|remarks?|engagement)\b|[lmh]( \(|$)", re.I)


@dataclass(frozen=True)
class Choices:
    """The user's options."""

    id: str | None = None
    session: Sequence[str] = ()
    time: str | None = None
    observer: str | None = None
    attributes: Sequence[str] = ()
    codes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Records:
    """The frames have the same rows."""

    name: str
    keys: pd.DataFrame
    """`session`, `observer` and `time`, which is NaN in a row of percentages."""
    codes: pd.DataFrame
    """From 0 to 100."""
    attributes: pd.DataFrame
    """Text, or NaN."""


def records(found: CodeSheet, name: str, choices: Choices) -> Records:
    sheet = found.sheet
    observer = sheet.find(observations.OBSERVER, chosen=choices.observer, option="observer")
    time = _time_column(found, choices.time)
    if found.event:
        sheet.recognised("a row per code and interval (GORP)")
        codes = 100 * values.events(sheet, found.event, choices.codes)
    elif values.holds_ticks(found, time):
        sheet.recognised(
            "a column per interval, read as a row" if found.turned else "a row per interval"
        )
        _leave_out_totals(found, time)
        codes = 100 * values.ticks(found)
    else:
        sheet.recognised("a row of percentages per session")
        return _sessions(found, name, observer, choices)
    return _intervals(found, name, codes, time, observer, choices)


def _time_column(found: CodeSheet, chosen: str | None) -> str | None:
    """By its name or, as on a printed form, an unnamed column of times before the codes."""
    sheet = found.sheet
    if (
        column := sheet.find(chosen=chosen, option="time")
        if chosen
        else sheet.match(observations.TIME)
    ):
        return column
    first_code = min((sheet.positions[column] for column in found.codes.values()), default=0)
    for column in sheet.cells:
        if sheet.positions[column] < first_code and (found.turned or column.startswith("Column ")):
            times = sheet.text(column)[values.timed_rows(sheet, column)]
            if 2 * len(times) > len(sheet.cells) and times.is_unique:
                return column
    return None


def _leave_out_totals(found: CodeSheet, time: str | None) -> None:
    if time is None:
        return
    sheet, untimed = found.sheet, ~values.timed_rows(found.sheet, time)
    # On a transposed sheet, what follows the last interval is its own arithmetic.
    last = untimed[::-1].idxmin() if found.turned else None
    for row, cells in sheet.cells[untimed].loc[:last].iterrows():
        filled = set(cells[list(found.codes.values())]) - {"", "0"}
        if (
            filled
            and all(map(observations.is_tick, filled))
            and not values.TOTAL.search(cells[time])
        ):
            sheet.log.fault(f"{sheet.place(row, time)}: this interval has no time.", "time")
    sheet.leave_out(untimed, "not an interval")


def _attributes(found: CodeSheet, used: Sequence[str | None], choices: Choices) -> pd.DataFrame:
    sheet = found.sheet
    table = pd.DataFrame(found.details, index=sheet.cells.index, dtype="str")
    for column in sheet.columns:
        if column not in (*found.codes.values(), found.event, *used) and not _COMMENT.match(column):
            cells = sheet.cells[column].astype("str")
            if (cells := cells.mask(cells.str.lower().isin(numbers.MISSING))).notna().any():
                table[column] = cells.map(commonest_spellings(cells.dropna().tolist()))
    for option in ("id", "session", "attributes"):
        chosen = getattr(choices, option) or ()
        for column in [chosen] if isinstance(chosen, str) else chosen:
            if not named(table, [column]):
                sheet.find(chosen=column, option=option)
    return table


def named(table: pd.DataFrame, aliases: Sequence[str]) -> list[str]:
    """The columns with these names, in any spelling, in the order of the names."""
    return [column for alias in aliases for column in table if folded(column) == folded(alias)]


def _joined(table: pd.DataFrame) -> pd.Series:
    first, *others = (column.fillna("?") for _, column in table.items())
    return first.str.cat(others, sep=" / ") if others else first


def _sessions(found: CodeSheet, name: str, observer: str | None, choices: Choices) -> Records:
    sheet = found.sheet
    places = pd.Series(np.arange(1, len(sheet.cells) + 1), sheet.cells.index).astype("str")
    codes = values.percentages(found)
    attributes = _attributes(found, [observer], choices)
    keys = pd.DataFrame({"session": places, "time": np.nan}, index=codes.index)
    keys["observer"] = sheet.text(observer) if observer else ""
    own = named(attributes, SESSION)[:1] or list(attributes)[: found.turned]
    occasion = named(attributes, TAUGHT + TERM + DATE) * bool(own or named(attributes, DATE))
    for columns in filter(None, [named(attributes, choices.session), own, [*occasion, *own]]):
        candidate = keys.assign(session=_joined(attributes[columns]))
        identified = attributes[columns].notna().any(axis=1).all()
        if identified and (choices.session or not candidate.duplicated().any()):
            _use(sheet, columns)
            return Records(name, candidate, codes, attributes)
    # Row numbers say nothing of who observed the same session.
    return Records(name, keys.assign(observer=""), codes, attributes)


def _intervals(
    found: CodeSheet,
    name: str,
    codes: pd.DataFrame,
    time: str | None,
    observer: str | None,
    choices: Choices,
) -> Records:
    sheet = found.sheet
    if time:
        sheet.use(time, "time")
        sheet.log.settle("time", time)
    attributes = _attributes(found, [time, observer], choices)
    keys = pd.DataFrame(index=codes.index)
    if time and observations.has_dates(sheet, time):
        days, keys["time"] = dates.split_times(sheet.text(time))
        attributes = attributes if named(attributes, DATE) else attributes.assign(Date=days)
    else:
        keys["time"] = observations.moments(sheet, time) if time else codes.index.astype(float)
    keys["observer"] = sheet.text(observer) if observer else found.details.get("Observer", "")
    sheet.log.raise_faults()
    attributes, keys = _filled_down(attributes, keys, found)
    columns = named(attributes, choices.session) or _session_columns(
        found, attributes, keys, choices
    )
    _use(sheet, columns)
    keys["session"] = _joined(attributes[columns]) if columns else name
    keys["observer"] = _observers(keys)
    _refuse_strays(sheet, keys, columns)
    if not found.event and (twice := keys.duplicated()).any():
        raise InputError(
            f"{sheet.place(twice.idxmax(), time or '')}: this time comes twice in one session. "
            "Name the columns that tell the sessions apart with --session, or the observers with "
            "--observer.",
            option="session",
        )
    _leave_out_unobserved(sheet, keys, codes)
    rows = sheet.cells.index
    return Records(name, keys.loc[rows], codes.loc[rows], attributes.loc[rows])


def _observers(keys: pd.DataFrame) -> pd.Series:
    """An observer may be named on their first row alone. A blank may also be another observer."""
    named = keys["observer"].replace("", None).groupby(keys["session"]).ffill()
    named = named.groupby(keys["session"]).bfill().fillna("")
    is_clear = keys.assign(observer=named).duplicated().sum() == keys.duplicated().sum()
    return named if is_clear else keys["observer"]


def _refuse_strays(sheet: Sheet, keys: pd.DataFrame, columns: Sequence[str]) -> None:
    """A slip in one cell would make a session, and perhaps a style, of a single row."""
    rows = keys.groupby("session")["time"].transform("nunique")
    if (stray := (rows == 1) & (rows.median() >= 10)).any():
        sheet.log.fault(
            f"{sheet.title}, row {stray.idxmax()} is the only interval of the session"
            f" '{keys['session'][stray.idxmax()]}'. Check its {quoted(columns)}, or remove it.",
            "session",
        )


def _filled_down(
    attributes: pd.DataFrame, keys: pd.DataFrame, found: CodeSheet
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """People often write a session's details on its first row alone."""
    written = attributes.drop(columns=list(found.details))
    columns = named(written, SESSION + DATE + TAUGHT)
    blank = written[columns].isna().all(axis=1) & bool(columns)
    if not blank.any() or blank.all():
        return attributes, keys
    found.sheet.log.note(found.sheet.title, "Rows that name no session belong to the one above.")
    runs = (~blank).cumsum()
    observers = keys["observer"].replace("", None).groupby(runs).ffill().fillna("")
    return attributes.groupby(runs).ffill(), keys.assign(observer=observers)


def _session_columns(
    found: CodeSheet, attributes: pd.DataFrame, keys: pd.DataFrame, choices: Choices
) -> list[str]:
    """The columns with usual names, and one more if that is what makes each time occur once."""

    def separate(columns: list[str]) -> bool:
        return not keys.assign(session=_joined(attributes[columns])).duplicated().any()

    # A form's heading names the session only where another observer's form may have to be matched.
    heading = [] if {"Date", "Observer"} <= found.details.keys() else list(found.details)
    most = max(1, len(keys) // 3)
    usable = attributes.drop(columns=heading).loc[:, lambda table: table.nunique() <= most]
    own = named(usable, SESSION)[:1]
    usual = named(usable, (*TAUGHT, *TERM, *DATE, *SESSION, *filter(None, [choices.id])))
    usual = list(dict.fromkeys(usual))
    if own:
        varies = (usable.groupby(own, dropna=False)[usual].nunique() > 1).any()
        # Somebody else may take over the teaching in the middle of a session.
        is_relay = not keys[["time"]].join(usable[own]).duplicated().any()
        if not varies.drop(named(usable, TEACHING) if is_relay else []).any():
            usual = own
    if found.event or (separate(usual) if usual else not keys.duplicated().any()):
        is_named = own or (named(usable, DATE) and keys["observer"].ne("").any())
        return usual if is_named or usable[usual].nunique().max() > 1 else []
    others = sorted(usable.columns.difference(usual), key=lambda c: usable[c].nunique())
    return next(([*usual, other] for other in others if separate([*usual, other])), usual)


def _leave_out_unobserved(sheet: Sheet, keys: pd.DataFrame, codes: pd.DataFrame) -> None:
    """Forms have more intervals than the class. But without `L`, one with no tick may be real."""
    if "Student.L" in codes or keys["session"].nunique() == 1:
        ticked = keys["time"].where(codes.any(axis=1)).groupby([keys["session"], keys["observer"]])
        during = keys["time"].between(ticked.transform("min"), ticked.transform("max"))
        sheet.leave_out(~during, "empty interval before or after the class")


def _use(sheet: Sheet, columns: Sequence[str]) -> None:
    for column in filter(sheet.cells.__contains__, columns):
        sheet.use(column, "session")
