"""Any table, from one sheet or several, as columns of ids, numbers or answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from textclust.analyses.cluster.ratings import numbered_ratings
from textclust.codes import commonest_spellings
from textclust.readers.identifiers import (
    is_bookkeeping,
    is_unnamed,
    lists_people,
    may_number_members,
    names_members,
)
from textclust.readers.numbers import MISSING, missing_codes
from textclust.readers.scales import means_no_answer, number_and_label, spelling
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

MOST_ANSWERS = 12
"""A column with more different values is not taken for a question with set answers."""
MOST_SPELLINGS = 100


@dataclass(frozen=True)
class Rows:
    """The sheets of one table. Each method gives a column of all their rows together."""

    sheets: list[Sheet]
    missing: Sequence[str] = ()

    @property
    def title(self) -> str:
        return self.sheets[0].title

    def find(self, chosen: str | None, option: str, aliases: Iterable[str] = ()) -> str:
        """The column's name in the first sheet. Every sheet must have it."""
        names = [sheet.require(aliases, chosen=chosen, option=option) for sheet in self.sheets]
        return names[0]

    def id_column(self, chosen: str | None) -> str | None:
        first = self.sheets[0]
        plain = first.match(["id"])
        if not chosen and plain in first.metadata:
            # A survey tool's own numbers are in no other file; those that it asked for are.
            for column in first.columns:
                if names_members(first.worded(column), False) and self._is_key(column):
                    return self.find(None, "id", [column])
        if chosen or plain:
            return self.find(chosen, "id", ["id"])
        for at, column in enumerate(first.cells):
            named = names_members(column, at == 0)
            if (named or may_number_members(column)) and not self._lists_people(column):
                ids = self.text(column)
                # A few repeats or blanks are slips, for `ids` to name. Many mean it is no id.
                if ids[ids != ""].nunique() >= (0.9 if named else 1) * len(ids):
                    return self.find(None, "id", [column])
        if is_unnamed(column := first.cells.columns[0]) and self._is_key(column):
            ids = self.text(column)
            # pandas' own numbers from 0 name nothing.
            if (ids != ids.index.astype(str)).any():
                return self.find(None, "id", [column])
        return None

    def ids(self, column: str | None) -> pd.Series:
        """The column's values or, without one, the rows' numbers from 1."""
        if column is None:
            return pd.Series(np.arange(1, sum(len(s.cells) for s in self.sheets) + 1)).astype(str)
        ids = self.text(column)
        advice = "Give each row its own id, or name another column with --id"
        self.refuse(column, ids == "", f"is no id. {advice}", "id")
        self.refuse(column, ids.duplicated() & (ids != ""), f"is used twice. {advice}", "id")
        return ids

    def refuse(self, column: str, faulty: pd.Series, cause: str, option: str) -> None:
        """Record a fault at the first row where the mask is true."""
        if faulty.any():
            places = [(s, name, row) for s, name in self._each(column) for row in s.cells.index]
            sheet, name, row = places[faulty.argmax()]
            value = f"'{sheet.cells.at[row, name]}'" if sheet.cells.at[row, name] else "a blank"
            sheet.log.fault(
                f"{sheet.place(row, name)}: {value} in column '{name}' {cause}.", option
            )

    def candidates(self, taken: Iterable[str | None]) -> list[str]:
        """The columns that may measure something: no ids, contact details or a tool's metadata."""
        first = self.sheets[0]
        return [
            column
            for column in self._columns
            if column not in taken
            and not any(
                is_bookkeeping(header, column == first.cells.columns[0])
                for header in (column, first.worded(column))
            )
            and self._values(column)
        ]

    def is_numeric(self, column: str) -> bool:
        return any(sheet.is_numeric(name) for sheet, name in self._each(column) if name)

    def is_rated(self, column: str) -> bool:
        """Whether it holds answers on a scale in words, like Agree, or SPSS's labelled codes."""
        return column in self._ratings or column in self.sheets[0].grid.value_labels

    def is_measured(self, column: str) -> bool:
        """Whether it holds numbers that are too varied to be the codes of answers."""
        return self.is_numeric(column) and len(self._values(column)) > MOST_ANSWERS

    def has_set_answers(self, column: str) -> bool:
        rows = sum(len(sheet.cells) for sheet in self.sheets)
        return len(self._values(column)) <= min(MOST_ANSWERS, max(rows / 3, 2))

    def text(self, column: str) -> pd.Series:
        parts = [
            sheet.text(name) if name else pd.Series("", sheet.cells.index)
            for sheet, name in self._each(column)
        ]
        return pd.concat(parts, ignore_index=True)

    def categories(self, column: str) -> pd.Series:
        """Text, each value in its commonest spelling. A blank or `NA` is missing."""
        texts, absent = self.text(column), MISSING | {spelling(code) for code in self.missing}
        usual = commonest_spellings(texts.tolist(), spelling)
        return texts.map(
            {v: same for v, same in usual.items() if not {v.lower(), spelling(v)} & absent}
        )

    def answers(self, column: str) -> pd.Series:
        """Categories, in their order if they have one."""
        if self.is_numeric(column):
            numbers = self.numbers(column).astype("category")
            return numbers.cat.rename_categories(lambda number: f"{number:.15g}")
        places = self.places(column)
        given = self.categories(column)
        given = given.where(given.isin(self._values(column)))
        order = sorted(given.dropna().unique(), key=lambda v: (places.get(v, np.inf), v))
        return pd.Series(pd.Categorical(given, order))

    def places(self, column: str) -> Mapping[str, float]:
        """The order of answers in words: by their scale, SPSS codes, or numbers as in `2 Well`."""
        if known := self._ratings.get(column) or self.sheets[0].grid.value_labels.get(column):
            return known
        numbers = {value: number_and_label(value)[0] for value in self._values(column)}
        return {value: int(n) for value, n in numbers.items()} if all(numbers.values()) else {}

    def numbers(self, column: str) -> pd.Series:
        """Floats. Answers in words count 1, 2, 3... from the worst that was given."""
        first = self.sheets[0]
        if steps := self._ratings.get(column):
            key = ", ".join(f"{value} = {step}" for value, step in steps.items())
            first.log.note(self.title, f"In '{column}', {key}.")
            texts = self.text(column)
            unknown = texts.isin(self._values(column) - set(steps))
            cause = "is not on the scale of the other answers. Correct it, or list it in --missing"
            self.refuse(column, unknown, cause, "missing")
            return texts.map(steps).astype(float)
        parts = [self._numbers(sheet, name) for sheet, name in self._each(column)]
        numbers = pd.concat(parts, ignore_index=True)
        if negative := missing_codes(numbers[numbers < 0]):
            codes = quoted(f"{code:g}" for code in sorted(negative))
            first.log.note(self.title, f"In '{column}', {codes} was read as missing.")
            return numbers.mask(numbers < 0)
        return numbers

    def use(self, columns: Iterable[str], role: str) -> None:
        for column in columns:
            for sheet, name in self._each(column):
                if name:
                    sheet.use(name, role)

    def _is_key(self, column: str) -> bool:
        ids = self.text(column)
        return ids.is_unique and (ids != "").all() and not self._lists_people(column)

    def _lists_people(self, column: str) -> bool:
        return lists_people(column, self.text(column).tolist())

    def _numbers(self, sheet: Sheet, name: str) -> pd.Series:
        if not name:
            return pd.Series(np.nan, sheet.cells.index)
        if self.missing:
            codes = [v for v in sheet.distinct(name) if spelling(v) in map(spelling, self.missing)]
            sheet.blank(name, codes)
        return sheet.numbers(name)

    def _each(self, column: str) -> list[tuple[Sheet, str]]:
        return [(s, column if column in s.cells else s.match([column]) or "") for s in self.sheets]

    def _values(self, column: str) -> set[str]:
        """The different answers in a column."""
        values = {v for sheet, name in self._each(column) if name for v in sheet.distinct(name)}
        if self._is_varied(column) or self.is_numeric(column):
            return values
        return {value for value in values if not means_no_answer(value, self.missing)}

    def _is_varied(self, column: str) -> bool:
        sheets = self._each(column)
        return any(sheet.cells[name].nunique() > MOST_SPELLINGS for sheet, name in sheets if name)

    @cached_property
    def _ratings(self) -> dict[str, dict[str, int]]:
        worded = (c for c in self._columns if not self._is_varied(c) and not self.is_numeric(c))
        return numbered_ratings({column: self._values(column) for column in worded})

    @property
    def _columns(self) -> list[str]:
        first = self.sheets[0]
        further = {c for sheet in self.sheets[1:] for c in sheet.columns if not first.match([c])}
        return [*first.columns, *sorted(further)]
