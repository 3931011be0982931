"""COPUS classroom observations, in any of their usual layouts."""

from dataclasses import dataclass, replace

import pandas as pd

from textclust.codes import folded
from textclust.errors import InputError
from textclust.options import Sources
from textclust.readers.copus.codes import CODES, meanings
from textclust.readers.copus.layouts import code_sheet
from textclust.readers.copus.records import Choices, Records, records
from textclust.readers.observations import sheet_name, unread
from textclust.readers.tables import TableReader


@dataclass(frozen=True)
class Observations:
    codes: pd.DataFrame
    """By session, observer and interval (from 1): 100 for a tick. A session that came as
    percentages has the one interval 0. A code that its sheet lacks is NaN."""
    attributes: pd.DataFrame
    """By session: the other columns, as text, where they are the same throughout the session."""


def read_copus(files: Sources, reader: TableReader, choices: Choices) -> Observations:
    for header, code in choices.codes.items():
        if len(meanings(code)) != 1:
            raise InputError(
                f"--codes {header}={code}: '{code}' is not one COPUS code. Write it like Lec, "
                "Student.AnQ or Instructor.W.",
                option="codes",
            )
    choices = replace(choices, codes={folded(k): code for k, code in choices.codes.items()})
    grids = reader.grids(files, "files")
    sheets = [found for grid in grids if (found := code_sheet(grid, reader, choices.codes))]
    read = [found.sheet.grid for found in sheets]
    for grid in unread(files, grids, read, reader.log):
        reader.log.fault(
            f"{grid.file} has no rows under COPUS codes, such as L, Lec and PQ. If its codes have "
            "other names, say what they are with --codes.",
            "codes",
        )
    parts = [records(found, sheet_name(found.sheet.grid, read), choices) for found in sheets]
    reader.log.raise_faults()
    return _together([part for part in parts if len(part.keys)])


def _together(parts: list[Records]) -> Observations:
    if not parts:
        raise InputError("No code is ticked or filled in on any of the sheets.", option="files")
    keys = pd.concat([part.keys.assign(sheet=part.name) for part in parts], ignore_index=True)
    # Sheets share a session only as different observers' records of it.
    if (keys.groupby(["session", "observer"])["sheet"].nunique() > 1).any():
        sheets = keys["sheet"]
        keys["session"] = sheets.where(sheets == keys["session"], sheets + " / " + keys["session"])
    keys["observer"] = keys["observer"].mask(keys["session"].isin(_handed_over(keys)), "")
    codes = pd.concat([part.codes for part in parts], ignore_index=True).dropna(axis=1, how="all")
    by = [keys["session"], keys["observer"], _interval_numbers(keys)]
    codes = codes[[name for name in CODES if name in codes]]
    # The events of one interval add up to its ticks; repeated rows of percentages are averaged.
    merged = codes.groupby(by).max()
    merged.update(codes[keys["time"].isna()].groupby(by).mean())

    spelt: dict[str, str] = {}
    renamed = [p.attributes.rename(columns=lambda c: spelt.setdefault(folded(c), c)) for p in parts]
    others = pd.concat([t.loc[:, ~t.columns.duplicated()] for t in renamed], ignore_index=True)
    by_session = others.groupby(keys["session"])
    return Observations(merged, by_session.first().where(by_session.nunique() == 1))


def _handed_over(keys: pd.DataFrame) -> list[str]:
    """The sessions in which each observer went on where another stopped: one record, not two."""
    spans = keys.groupby(["session", "observer"])["time"].agg(["min", "max", "nunique"])
    spans = spans.sort_values("min")
    step = (spans["max"] - spans["min"]) / (spans["nunique"] - 1)
    pause = (spans["min"] - spans["max"].groupby("session").shift()).dropna()
    follows = ((pause > 0) & (pause <= 2 * step[pause.index])).groupby("session").all()
    return follows.index[follows].tolist()


def _interval_numbers(keys: pd.DataFrame) -> pd.Series:
    """Observers' intervals are matched by time or, if their clocks differ, by order."""
    session = keys.groupby("session")["time"]
    own = keys.groupby(["session", "observer"])["time"]
    same_clock = session.transform("nunique") < 1.5 * own.transform("nunique").groupby(
        keys["session"]
    ).transform("max")
    numbers = session.rank("dense").where(same_clock, own.rank("dense"))
    return numbers.fillna(0).astype(int).rename("interval")
