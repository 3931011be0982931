"""Coding sheets: what each teacher did, by skill and state.

A skill has either one column that holds a state, or a column per state that holds marks or counts.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from textclust.algorithms.bayes.network import Network
from textclust.codes import commonest_spellings
from textclust.readers import observations
from textclust.readers.layout import Layout
from textclust.readers.networks.vocabulary import Vocabulary
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.wording import quoted

CODINGS = Layout(
    "codings",
    one=("teacher", "interval", "coder", "intervals"),
    many=("skill", "lesson"),
    options={"teacher": "teacher", "interval": "interval"},
)
"""`skill:aids` holds states, and `skill:aids:relevant` marks. `lesson:order` sorts the lessons."""
_KEYS = ["teacher", "lesson order", "lesson", "interval"]


@dataclass(frozen=True)
class Codings:
    """A row per interval, by teacher and then by time."""

    teachers: list[str]
    starts: np.ndarray
    """Each teacher's first row."""
    findings: dict[str, np.ndarray]
    """By node, the number of findings of each state in each row."""
    timed: bool

    def counts(self) -> dict[str, np.ndarray]:
        return {name: np.add.reduceat(rows, self.starts) for name, rows in self.findings.items()}


def read_codings(options: Any, reader: TableReader, words: Vocabulary) -> Codings:
    skills = quoted(words.network.leaves())
    lacking = f"any of the skills {skills}. Name them with --read, or give your own --network"
    keys, findings = [], []
    for sheet, name in observations.named_sheets(
        reader, CODINGS, options, words, lacking, "network"
    ):
        found = _findings(sheet, words)
        keys.append(_without_repeats(sheet, _keys(sheet, found.sum(axis=1) > 0, name), found))
        findings.append(found.loc[sheet.cells.index])
        sheet.keep_labels(keys[-1]["teacher"])
    reader.log.raise_faults()
    rows = pd.concat(keys, ignore_index=True)
    spelt = commonest_spellings(rows["teacher"].tolist())
    reader.log.labels[:] = [labels.rename(spelt) for labels in reader.log.labels]
    rows["teacher"] = rows["teacher"].map(spelt)
    rows["coder"] = rows["coder"].map(commonest_spellings(rows["coder"].tolist()))
    return _by_interval(rows, pd.concat(findings).fillna(0), words.network)


def _findings(sheet: Sheet, words: Vocabulary) -> pd.DataFrame:
    """A column for each (node, state's position) that the sheet codes."""
    found: dict[tuple[str, int], np.ndarray] = {}
    for column in sheet.plan.having("skill"):
        node, state = words.meant(sheet.plan.detail(column)) or ("", None)
        if state is None:
            layout = "a state under each skill"
            codes, named = sheet.convert(
                column, partial(words.states_in, node), "states"
            ).factorize()
            new = {
                (node, at): np.array([*(at in states for states in named), False])[codes]
                for at in range(len(words.network[node].states))
            }
        else:
            layout = "marks or counts under each state"
            new = {(node, state): sheet.convert(column, observations.marks).to_numpy(float)}
        sheet.account.layouts[:] = dict.fromkeys([*sheet.account.layouts, layout])
        if found.keys() & new.keys():
            sheet.log.fault(f"{sheet.title}: column '{column}' repeats another column.", "files")
        found |= new
    for node in dict.fromkeys(node for node, _ in found):
        states = words.network[node].states
        if missing := [state for at, state in enumerate(states) if (node, at) not in found]:
            sheet.log.fault(
                f"{sheet.title} has no column for {quoted(missing)} of '{node}'. Add one, such as "
                f"'{node} {missing[0]}', even if it stays empty.",
                "states",
            )
    table = pd.DataFrame(found, sheet.cells.index, dtype=float)
    _check_counts(sheet, table)
    return table


def _check_counts(sheet: Sheet, found: pd.DataFrame) -> None:
    """Percentages would pass for a hundred findings of every skill."""
    totals = found.T.groupby(lambda column: column[0]).sum().to_numpy()
    totals = totals[totals > 0]
    is_whole = found.shape[1] > 2 and len(totals) > 3 and (abs(totals - 100) <= 2).all()
    if is_whole and not sheet.column("intervals"):
        sheet.log.fault(
            f"{sheet.title}: each skill's states add up to 100, so these look like percentages. "
            "Give how many times each was seen or, if these are counts, add a column 'Intervals'.",
            "files",
        )


def _keys(sheet: Sheet, coded: pd.Series, name: str) -> pd.DataFrame:
    """Whose each row is, and when. A sheet without a teacher column is one teacher's lesson."""
    who, time = sheet.column("teacher"), sheet.column("interval")
    keys = pd.DataFrame({"teacher": sheet.text(who) if who else name}, sheet.cells.index)
    keys["sheet"], keys["interval"] = name, observations.moments(sheet, time) if time else np.nan
    unnamed = keys["teacher"] == ""
    # A few blanks are slips, but many mean that a teacher is named on their first row alone.
    if 2 * (unnamed & coded).sum() >= coded.sum() > 0:
        sheet.log.note(sheet.title, "Rows that name no teacher belong to the one above.")
        keys["teacher"] = keys["teacher"].mask(unnamed).ffill().fillna("")
    keys["lesson"], keys["lesson order"] = _lessons(sheet, keys["teacher"])
    lessons = keys.groupby(["teacher", "lesson"]).ngroup()
    keys["coder"] = observations.observers(sheet.joined("coder"), lessons, keys["interval"])
    starts_again = keys.groupby([lessons, "coder"])["interval"].diff() < 0
    nobodys = unnamed & (starts_again | (coded & (keys["teacher"] == "")))
    if who and nobodys.any():
        place = sheet.place(nobodys.idxmax(), who)
        sheet.log.fault(f"{place}: the teacher is missing. Fill the column down.", "teacher")
    untimed = keys["interval"].isna() & coded
    if time and untimed.any() and keys["interval"].notna().any():
        place = sheet.place(untimed.idxmax(), time)
        sheet.log.fault(f"{place}: this interval has no time.", "interval")
    is_idle = unnamed & ~coded & ((keys["teacher"] == "") | keys["interval"].isna())
    sheet.leave_out(is_idle, "no teacher and nothing coded")
    return keys[~is_idle]


def _lessons(sheet: Sheet, teachers: pd.Series) -> tuple[pd.Series | str, pd.Series | float]:
    """What tells a teacher's lessons apart, and a number for their order."""
    columns = sorted(sheet.plan.having("lesson"), key=lambda c: sheet.plan.detail(c) != "order")
    if not columns:
        number = sheet.plan.files[sheet.title].get("lesson", "")
        return number, observations.moment_of(number)
    written = observations.texts(sheet, columns)
    filled = observations.filled_down(written)
    filled = filled.where(written.groupby(teachers).ffill().notna())
    order = observations.moments(sheet, columns[0]).groupby(filled[columns[0]]).transform("first")
    return observations.joined(filled), order


def _without_repeats(sheet: Sheet, keys: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """Rows that were pasted twice. In two lessons, some rows of the same time would differ."""
    same_time = keys.duplicated() & keys["interval"].notna()
    if same_time.any():
        repeats = keys.join(found.set_axis(range(found.shape[1]), axis=1)).duplicated() & same_time
        differs = (same_time & ~repeats).groupby(keys["teacher"]).transform("any")
        sheet.leave_out(repeats & ~differs, "repeats an earlier row")
    return keys.loc[sheet.cells.index]


def _by_interval(keys: pd.DataFrame, findings: pd.DataFrame, network: Network) -> Codings:
    """Rows of one interval are added up, and averaged over the coders who coded it."""
    sheets = keys.groupby([*_KEYS, "coder"], dropna=False)["sheet"].nunique()
    if (sheets > 1).any():  # The intervals start again on each sheet, so each is a lesson.
        order = keys["lesson order"].fillna(keys["sheet"].map(observations.moment_of))
        keys = keys.assign(lesson=keys["sheet"] + keys["lesson"], **{"lesson order": order})
    by = [keys[key].to_numpy() for key in _KEYS]
    coders = keys["coder"].groupby(by, dropna=False).nunique()
    rows = findings.groupby(by, dropna=False).sum().round(9) / coders.to_numpy()[:, None]
    teachers, starts = np.unique(rows.index.get_level_values(0), return_index=True)
    by_node = {name: rows[name].sort_index(axis=1).to_numpy() for name in network if name in rows}
    timed = bool(keys["interval"].notna().any())
    return Codings(teachers.tolist(), starts, by_node, timed)
