"""COPUS classroom observations, in any of their usual layouts."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers.copus.codes import CODES
from textclust.readers.copus.records import Records, records
from textclust.readers.layout import Layout
from textclust.readers.observations import named_sheets
from textclust.readers.tables import TableReader

COPUS = Layout(
    "copus",
    one=("time", "observer", "event", "intervals"),
    many=("code", "session", "course", "teacher", "name", "attribute"),
    options={"time": "time", "observer": "observer"},
)
"""The plan's setting `session` lists the columns that make up a session's name. An `attribute`
may be among them; a `course`, `teacher` or other `name` is not compared unless the user asks."""


@dataclass(frozen=True)
class Observations:
    codes: pd.DataFrame
    """By session, observer and interval (from 1): 100 for a tick. A session that came as
    percentages has the one interval 0. A code that its sheet lacks is NaN."""
    attributes: pd.DataFrame
    """By session: what to compare the styles on, as text, where it is the same throughout."""
    taught: pd.DataFrame
    """Likewise, the columns that name a course or a teacher."""
    owners: pd.Series
    """By session: its one value in the column of `--id`. The series is named by that role."""
    labels: pd.Series
    """The labels in the sheets, by session."""


def read_copus(options: Any, reader: TableReader) -> Observations:
    lacking = "COPUS codes, such as L, Lec and PQ. If its codes have other names, give --codes"
    sheets = named_sheets(reader, COPUS, options, None, lacking, "codes")
    parts = [records(sheet, name, options) for sheet, name in sheets]
    reader.log.raise_faults()
    first = sheets[0][0]
    role = first.plan.role(first.named(options.id or "") or "")
    return _together([part for part in parts if len(part.keys)], role)


def _together(parts: list[Records], owners_role: str) -> Observations:
    if not parts:
        raise InputError("No code is ticked or filled in on any of the sheets.", option="files")
    keys = pd.concat([part.keys for part in parts], ignore_index=True)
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

    def by_session(table: Any) -> Any:
        rows = table.groupby(keys["session"])
        return rows.first().where(rows.nunique() == 1)

    attributes = by_session(_stacked([part.attributes for part in parts]))
    taught = by_session(_stacked([part.taught for part in parts]))
    owners = by_session(keys["owner"]).rename(owners_role)
    labels = keys.set_index("session")["label"].dropna()
    return Observations(merged, attributes, taught, owners, labels)


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """One below the other, under the first spelling of each header."""
    spelt: dict[str, str] = {}
    renamed = [table.rename(columns=lambda c: spelt.setdefault(folded(c), c)) for table in tables]
    return pd.concat([t.loc[:, ~t.columns.duplicated()] for t in renamed], ignore_index=True)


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
    by_record = keys.groupby(["session", "observer"])["time"]
    same_clock = session.transform("nunique") < 1.5 * by_record.transform("nunique").groupby(
        keys["session"]
    ).transform("max")
    numbers = session.rank("dense").where(same_clock, by_record.rank("dense"))
    return numbers.fillna(0).astype(int).rename("interval")
