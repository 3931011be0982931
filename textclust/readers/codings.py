"""Coding sheets: what each teacher did, by skill and state.

A skill has either one column that holds a state, or a column per state that holds marks or counts.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial, reduce
from itertools import pairwise, product

import numpy as np
import pandas as pd

from textclust.algorithms.bayes.network import Network
from textclust.codes import commonest_spellings, folded
from textclust.errors import InputError
from textclust.options import Sources
from textclust.readers import observations
from textclust.readers.grid import Grid
from textclust.readers.networks.vocabulary import Vocabulary
from textclust.readers.numbers import MISSING
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.wording import quoted

TEACHER = (
    "teacher",
    "teacher id",
    "ta",
    "ta id",
    "teaching assistant",
    "instructor",
    "trainee",
    "participant",
    "teacher name",
    "name",
    "id",
    "教师",
    "助教",
)
LESSON = ("date", "week", "lesson", "session", "课次")
_PERHAPS_LESSON = ("observation", "video", "recording", "visit", "course", "class", "topic")
_NOT_SEEN = {*MISSING, "none", "not observed", "not seen", "not applicable"}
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


def read_codings(
    files: Sources,
    reader: TableReader,
    words: Vocabulary,
    teacher: str | None = None,
    interval: str | None = None,
) -> Codings:
    grids = reader.grids(files, "files")
    headed = [found for grid in grids if (found := _headed(grid, words))]
    sheets = [sheet for grid in headed if (sheet := reader.sheet_of(grid, "files"))]
    read = [sheet.grid for sheet in sheets]
    if missing := observations.unread(files, grids, read, reader.log):
        raise InputError(
            f"{missing[0].file} has no rows under any of the skills "
            f"{quoted(words.network.leaves())}. Rename the columns, or give your own --network.",
            option="network",
        )
    parts = [
        (_findings(sheet, words), sheet, observations.sheet_name(sheet.grid, read))
        for sheet in sheets
    ]
    keys = [_keys(sheet, found, name, teacher, interval) for found, sheet, name in parts]
    reader.log.raise_faults()
    findings = [found.loc[its.index] for (found, _, _), its in zip(parts, keys, strict=True)]
    rows = pd.concat(keys, ignore_index=True)
    for person in ("teacher", "coder"):
        rows[person] = rows[person].map(commonest_spellings(rows[person].tolist()))
    return _by_interval(rows, pd.concat(findings).fillna(0), words.network)


def _headed(grid: Grid, words: Vocabulary) -> Grid | None:
    """The grid from its header on. A checklist's band of skills is joined to the states below."""
    rows = observations.top_rows(grid)
    for (upper, band), (lower, cells) in pairwise(rows.items()):
        skills = observations.spread_right(band)
        joined = [f"{skill} {cell}" for skill, cell in zip(skills, cells, strict=True)]
        marked = [
            bool(words.node(s) and words.marked(j)) for s, j in zip(skills, joined, strict=True)
        ]
        nodes = [
            words.node(skill) for skill, is_mark in zip(skills, marked, strict=True) if is_mark
        ]
        if len(set(nodes)) < len(nodes):
            names = np.where(marked, joined, [c or b for c, b in zip(cells, band, strict=True)])
            return observations.with_header(grid, [upper, lower], names.tolist())

    def named(row: int) -> int:
        known = {*map(folded, TEACHER + observations.TIME)}
        skills = sum(bool(words.node(cell) or words.marked(cell)) for cell in rows[row])
        return skills and skills + 9 * any(folded(cell) in known for cell in rows[row])

    # A row of data holds states too, so the header is the first row that names enough.
    best = max(map(named, rows), default=0)
    header = next((row for row in rows if 2 * named(row) > best), None)
    if header is None:
        return None
    down = max(_skills_in(column, words) for column in zip(*rows.values(), strict=True))
    is_key = down > max(1, _skills_in(rows[header], words))  # A sheet that explains the skills.
    return None if is_key else observations.with_header(grid, [header], rows[header])


def _skills_in(cells: Iterable[str], words: Vocabulary) -> int:
    return len(set(map(words.node, cells)) - {None})


def _findings(sheet: Sheet, words: Vocabulary) -> pd.DataFrame:
    """A column for each (node, state's position) that the sheet codes."""
    found: dict[tuple[str, int], np.ndarray] = {}
    unread = []
    for column in sheet.cells:
        header = re.sub(r" \(column [A-Z]+\)$", "", column)
        if node := words.node(header):
            sheet.recognised("a state under each skill")
            codes, named = sheet.convert(
                column, partial(_states_in, words, node), "states"
            ).factorize()
            new = {
                (node, at): np.array([*(at in states for states in named), False])[codes]
                for at in range(len(words.network[node].states))
            }
        elif mark := words.marked(header):
            sheet.recognised("marks or counts under each state")
            new = {mark: sheet.convert(column, observations.marks).to_numpy(float)}
        else:
            unread.append(column)
            continue
        sheet.use(column, "skill")
        if found.keys() & new.keys():
            sheet.log.fault(f"{sheet.title}: column '{column}' repeats another column.", "files")
        found |= new
    _check_unread(sheet, unread, words, {node for node, _ in found})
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
    if (
        found.shape[1] > 2
        and len(totals) > 3
        and (abs(totals - 100) <= 2).all()
        and not (sheet.match(observations.INTERVALS))
    ):
        sheet.log.fault(
            f"{sheet.title}: each skill's states add up to 100, so these look like percentages. "
            "Give how many times each was seen or, if these are counts, add a column 'Intervals'.",
            "files",
        )


def _check_unread(sheet: Sheet, columns: list[str], words: Vocabulary, coded: set[str]) -> None:
    """A column that is named much like a skill that the sheet lacks, and holds its states."""
    for node, column in product(sorted(set(words.network.leaves()) - coded), columns):
        name, header = folded(node), folded(column)
        if name in header or get_close_matches(header, [name], cutoff=0.75):
            held = {
                folded(text) for text in sheet.distinct(column) if text.casefold() not in _NOT_SEEN
            }
            if held and held <= set(map(folded, words.network[node].states)):
                sheet.log.fault(
                    f"{sheet.title}: column '{column}' holds states of '{node}'. If it is that "
                    f"skill, rename it '{node}'. If not, remove it or give your own --network.",
                    "files",
                )


def _states_in(words: Vocabulary, node: str, text: str) -> frozenset[int]:
    try:
        return frozenset([words.state(node, text)])
    except ValueError as unknown:
        if text.casefold() in _NOT_SEEN:
            return frozenset()
        if len(parts := re.split(r" *[,;+&] *| and ", text)) > 1 and all(parts):
            return frozenset(at for part in parts for at in _states_in(words, node, part))
        raise ValueError(f"{unknown}. Correct it, or say which it means with --states") from None


def _keys(
    sheet: Sheet, found: pd.DataFrame, name: str, teacher: str | None, interval: str | None
) -> pd.DataFrame:
    """Whose each row is, and when. A sheet without a teacher column is one teacher's lesson."""
    coded = found.sum(axis=1) > 0
    time = sheet.find(observations.TIME, chosen=interval, option="interval")
    one_lesson = time is not None and sheet.text(time)[coded].is_unique
    who = sheet.find(TEACHER, chosen=teacher, option="teacher", required=not one_lesson)
    if who:
        sheet.leave_out((sheet.text(who) == "") & ~coded, "no teacher and nothing coded")
    keys = pd.DataFrame({"teacher": sheet.text(who) if who else name}, index=sheet.cells.index)
    keys["interval"] = observations.moments(sheet, time) if time else np.nan
    keys["lesson"], keys["lesson order"] = _lessons(sheet, name, keys)
    keys["sheet"], coder = name, sheet.find(observations.OBSERVER)
    keys["coder"] = sheet.text(coder) if coder else ""
    if who and (blank := keys["teacher"] == "").any():
        sheet.log.fault(
            f"{sheet.place(blank.idxmax(), who)}: the teacher is missing, in {blank.sum():,} of "
            "the rows. Fill the column down.",
            "teacher",
        )
    untimed = keys["interval"].isna() & coded.loc[keys.index]
    if time and untimed.any() and keys["interval"].notna().any():
        place = sheet.place(untimed.idxmax(), time)
        sheet.log.fault(f"{place}: this interval has no time.", "interval")
    return _without_repeats(sheet, keys, found)


def _lessons(
    sheet: Sheet, name: str, keys: pd.DataFrame
) -> tuple[pd.Series | str, pd.Series | float]:
    """What tells a teacher's lessons apart, and a number for their order."""
    columns = [column for word in LESSON if (column := sheet.find([word], role="lesson"))]
    is_open = not columns and keys.dropna().duplicated().any()  # A teacher's times start again.
    for column in filter(None, (sheet.match([word]) for word in _PERHAPS_LESSON if is_open)):
        # A note on each interval changes too often, and the course of all lessons never.
        texts = sheet.text(column)
        kinds = texts.groupby(keys["teacher"]).nunique()
        if (texts != "").all() and len(kinds) < kinds.sum() <= len(texts) / 3:
            sheet.use(column, "lesson")
            columns.append(column)
    if columns:
        texts = reduce(lambda left, right: left + " " + right, map(sheet.text, columns))
        return texts, observations.moments(sheet, columns[0])
    named = re.search(rf"(?i)(?:{'|'.join(LESSON)})[ _-]?(\d+)", name)
    return (named[1], float(named[1])) if named else ("", np.nan)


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
