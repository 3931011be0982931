"""From one sheet to a row per session or interval, with whose it is and what else is known."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.readers import dates, observations
from textclust.readers.copus import values
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

_HOLDS = {
    "events": (values.events, "a row per code and interval (GORP)"),
    "ticks": (values.ticks, "a row per interval"),
    "percentages": (values.percentages, "a row of percentages per session"),
}


@dataclass(frozen=True)
class Records:
    """The frames have the same rows."""

    keys: pd.DataFrame
    """`sheet`, `session`, `observer`, `owner`, `label`, and `time`, which percentages lack."""
    codes: pd.DataFrame
    attributes: pd.DataFrame
    taught: pd.DataFrame


def records(sheet: Sheet, name: str, options: Any) -> Records:
    holds, time = sheet.plan.settings["holds"], sheet.column("time")
    places = pd.Series(np.arange(1, len(sheet.cells) + 1), sheet.cells.index).astype("str")
    read, layout = _HOLDS[holds]
    is_turned = "codes run" in sheet.plan.settings
    sheet.account.layouts.append(layout + ", written as a column" * is_turned)
    codes = read(sheet)

    owner = sheet.named(options.id or "")
    keys = pd.DataFrame({"sheet": name, "observer": sheet.joined("observer"), "time": np.nan})
    keys["owner"] = observations.tidied(sheet.cells[owner]) if owner else None
    keys["label"] = observations.tidied(sheet.joined("label"))
    names = observations.texts(sheet, [*filter(None, sheet.plan.settings["session"].split("\n"))])
    if holds != "percentages":
        keys["time"] = codes.index.astype(float)
        if time and observations.has_dates(sheet, time):
            days, keys["time"] = dates.split_times(sheet.text(time))
            names = names.assign(**{time: days}) if time in names else names
        elif time:
            keys["time"] = observations.moments(sheet, time)
        sheet.log.raise_faults()
        keys = _in_sessions(sheet, keys, names)
        _leave_out_unobserved(sheet, keys, codes)
    elif names.columns.empty:  # Row numbers say nothing of who observed the same session.
        keys["session"], keys["observer"] = places, ""
    else:
        keys["session"] = observations.joined(names)
    usual = [column for column in sheet.plan.having("attribute") if column != owner]
    chosen = [
        c for c in map(sheet.named, options.attributes) if c and sheet.plan.role(c) != "label"
    ]
    attributes = observations.texts(sheet, chosen if options.attributes else usual)
    taught = observations.texts(sheet, sheet.plan.having("course", "teacher"))
    return Records(keys.loc[taught.index], codes.loc[taught.index], attributes, taught)


def _in_sessions(sheet: Sheet, keys: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    filled = observations.filled_down(names)
    if not filled.equals(names):
        sheet.log.note(sheet.title, "Rows that name no session belong to the one above.")
    is_named = filled.notna().any(axis=None)
    keys = keys.assign(session=observations.joined(filled) if is_named else keys["sheet"])
    keys["observer"] = observations.observers(keys["observer"], keys["session"], keys["time"])
    # A slip in one cell would make a session, and perhaps a style, of a single row.
    rows = keys.groupby("session")["time"].transform("nunique")
    if (stray := (rows == 1) & (rows.median() >= 10)).any():
        sheet.log.fault(
            f"{sheet.title}, row {stray.idxmax()} is the only interval of the session"
            f" '{keys['session'][stray.idxmax()]}'. Check its {quoted(names)}, or remove it.",
            "session",
        )
    twice = keys.duplicated(["session", "observer", "time"])
    if twice.any() and not sheet.column("event"):
        raise InputError(
            f"{sheet.place(twice.idxmax(), sheet.column('time') or '')}: this time comes twice in"
            " one session. Name the columns that tell the sessions apart with --session, or the"
            " observers with --observer.",
            option="session",
        )
    return keys


def _leave_out_unobserved(sheet: Sheet, keys: pd.DataFrame, codes: pd.DataFrame) -> None:
    """Forms have more intervals than the class. But without `L`, one with no tick may be real."""
    if "Student.L" in codes or keys["session"].nunique() == 1:
        ticked = keys["time"].where(codes.any(axis=1)).groupby([keys["session"], keys["observer"]])
        during = keys["time"].between(ticked.transform("min"), ticked.transform("max"))
        sheet.leave_out(~during, "empty interval before or after the class")
