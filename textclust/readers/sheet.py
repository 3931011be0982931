"""A table that has been found in a file, and its columns as text, numbers or dates."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers import dates, numbers
from textclust.readers.grid import Grid
from textclust.readers.log import Account, ImportLog
from textclust.wording import counted, flag, quoted

VALUES_NAMED = 5


@dataclass
class Sheet:
    """`cells` is categorical text, `""` when blank, indexed by each row's number in the file."""

    grid: Grid
    cells: pd.DataFrame
    positions: Mapping[str, int]
    header_row: int
    """The number of the header's last row."""
    account: Account
    log: ImportLog
    export: str | None = None
    """The survey tool that wrote it."""
    metadata: frozenset[str] = frozenset()
    """Columns that are never questions or features, such as time stamps."""
    wording: Mapping[str, str] = field(default_factory=dict)
    """The question behind a column's short name, as in Qualtrics and SPSS files."""
    date_order: str | None = None
    decimal: str | None = None
    personal: pd.DataFrame = field(default_factory=pd.DataFrame)
    """An export's names and addresses, which are kept out of `cells`."""

    @property
    def title(self) -> str:
        return self.grid.title

    @property
    def columns(self) -> list[str]:
        """The columns that are not metadata."""
        return [column for column in self.cells if column not in self.metadata]

    def worded(self, column: str) -> str:
        """The question behind a column's short name, or else the name."""
        return " ".join(self.wording.get(column, column).split())

    def place(self, row: int, column: str) -> str:
        return self.grid.place(row, self.positions[column])

    def match(self, aliases: Iterable[str]) -> str | None:
        """The column with the first of these names that any has, in any spelling."""
        names = {folded(text): column for column, text in self.wording.items()}
        names |= {folded(column): column for column in reversed(self.cells.columns)}
        names.pop("", None)
        for alias in aliases:
            if found := alias if alias in self.cells else names.get(folded(alias)):
                return found
        return None

    def find(
        self,
        aliases: Iterable[str] = (),
        *,
        chosen: str | None = None,
        option: str | None = None,
        required: bool = False,
        role: str | None = None,
    ) -> str | None:
        """The column that the user chose through `option`, or else one with a usual name."""
        aliases = list(aliases)
        role = role or (option or next(iter(aliases), "chosen")).replace("_", " ")
        column = self.match([chosen] if chosen else aliases)
        if column is not None:
            self.use(column, role)
            if option and not chosen:
                self.log.settle(option, column)
        elif chosen or required:
            missing = f"column '{chosen}'" if chosen else f"{role} column"
            advice = f"Name the right one with {flag(option)}." if option else ""
            self.log.fault(
                f"{self.title} has no {missing}. Its columns are"
                f" {quoted(self.cells.columns, 12)}. {advice}".strip(),
                option or self.account.option,
            )
        return column

    def require(self, aliases: Iterable[str] = (), **how: Any) -> str:
        """Like `find`, but without the column reading stops here."""
        column = self.find(aliases, required=True, **how)
        if column is None:
            raise InputError(*self.log.faults)
        return column

    def use(self, column: str, role: str) -> None:
        self.account.roles[column] = role

    def recognised(self, layout: str) -> None:
        if layout not in self.account.layouts:
            self.account.layouts.append(layout)
        self.log.recognised = True

    def leave_out(self, rows: pd.Series | np.ndarray, reason: str) -> None:
        """Remove the rows where the mask is true, and account for them."""
        if isinstance(rows, pd.Series):
            rows = rows.reindex(self.cells.index, fill_value=False)
        mask = np.asarray(rows, dtype=bool)
        if mask.any():
            places = (f"row {row}" for row in self.cells.index[mask])
            self.account.leave_out(int(mask.sum()), reason, places)
            self.cells = self.cells[~mask]

    def blank(self, column: str, values: Collection[str]) -> None:
        """Empty the cells that hold one of these values, which stand for no answer."""
        if values:
            cells = self.cells[column]
            cells = cells if "" in cells.cat.categories else cells.cat.add_categories("")
            self.cells[column] = cells.mask(cells.isin(values), "")

    def distinct(self, column: str) -> list[str]:
        """The column's values, without the blank."""
        cells = self.cells[column].array
        texts = cells.categories.tolist()
        return [texts[code] for code in pd.unique(cells.codes).tolist() if texts[code]]

    def text(self, column: str) -> pd.Series:
        codes, texts = self._coded(column)
        self._refuse_errors(column, texts)
        return pd.Series(texts.take(codes), self.cells.index, name=column)

    def convert(
        self, column: str, function: Callable[[str], Any], option: str | None = None
    ) -> pd.Series:
        """Apply `function` once to each distinct value, the blank included.

        Its `ValueError("is not a grade")` becomes a fault with the cell and the value, and None.
        """
        codes, texts = self._coded(column)
        errors = self._refuse_errors(column, texts)
        values = self._converted(column, texts.where(~errors, ""), codes, function, option)
        return pd.Series(values).take(codes).set_axis(self.cells.index).rename(column)

    def is_numeric(self, column: str) -> bool:
        """Whether most values are numbers. The others are then faults for `numbers` to name."""
        codes, texts = self._coded(column)
        counts = np.bincount(codes, minlength=len(texts)) * ~texts.str.lower().isin(numbers.MISSING)
        numeric = np.array(texts.str.fullmatch(numbers.PLAIN))
        numeric[~numeric] = [numbers.is_number(text) for text in texts[~numeric].tolist()]
        return bool(2 * counts[numeric].sum() > counts.sum())

    def numbers(self, column: str) -> pd.Series:
        """Floats, NaN when blank. A column of SPSS labels gives its codes."""
        if labels := self.grid.value_labels.get(column):
            return self.convert(column, labels.get).astype(float)
        codes, texts = self._coded(column)
        texts = texts.where(~self._refuse_errors(column, texts), "")
        plain = texts.str.fullmatch(numbers.PLAIN)
        odd = texts.where(~plain, "")
        mark = self._mark(texts) if any(map(numbers.needs_mark, odd[~plain].tolist())) else "."
        convert = partial(numbers.number_of, mark=mark)
        values = np.array(
            self._converted(column, odd, codes, convert, None if mark else "decimal"), dtype=float
        )
        values[plain] = texts[plain].astype("double[pyarrow]").to_numpy(float)
        return pd.Series(values[codes], self.cells.index, name=column)

    def dates(self, column: str, *, yearless: bool = False, utc: bool = False) -> pd.Series:
        """Moments, NaT when blank: by the clock that the file shows, or in UTC."""
        codes, texts = self._coded(column)
        blank = self._refuse_errors(column, texts) | texts.str.lower().isin(numbers.MISSING)
        day_texts, seconds = dates.split_times(pd.Series(texts.where(~blank, "")), utc)
        day_codes, distinct = pd.factorize(day_texts)
        order = self.date_order or dates.order_shown(distinct.tolist())
        if order and not self.date_order:
            self.log.note(self.title, f"The dates in '{column}' are {order.replace('-', ' ')}.")

        if real := dates.unswapped(distinct.tolist()):
            self.log.note(self.title, dates.SWAPPED)

        def convert(text: str) -> object:
            return dates.day_of(real.get(text, text), order, yearless) if text else None

        days = self._converted(column, distinct, day_codes[codes], convert, None)
        moments = pd.to_datetime(days).take(day_codes) + pd.to_timedelta(seconds.to_numpy(), "s")
        return pd.Series(moments.take(codes), self.cells.index, name=column)

    def _coded(self, column: str) -> tuple[np.ndarray, pd.Index]:
        cells = self.cells[column].array
        codes, used = pd.factorize(cells.codes)
        return codes, cells.categories.take(used)

    def _converted(
        self,
        column: str,
        texts: pd.Index,
        codes: np.ndarray,
        function: Callable[[str], Any],
        option: str | None,
    ) -> list[Any]:
        values: dict[str, Any] = {}
        refused: list[tuple[str, ValueError]] = []
        for text in texts.unique().tolist():
            try:
                values[text] = function(text)
            except ValueError as error:
                refused.append((text, error))
        # One answer settles a whole column of dates, so one message is enough.
        open_order = [pair for pair in refused if isinstance(pair[1], dates.OpenOrderError)]
        for text, cause in open_order[:1] or refused[:VALUES_NAMED]:
            rows = (texts == text)[codes]
            self._fault(column, rows, str(cause), "dates" if open_order else option)
        if len(refused) > VALUES_NAMED and not open_order:
            rest = quoted(text for text, _ in refused[VALUES_NAMED:])
            self.log.fault(
                f"{self.title}: column '{column}' also holds {rest}.", option or self.account.option
            )
        return [values.get(text) for text in texts.tolist()]

    def _fault(self, column: str, rows: np.ndarray, cause: str, option: str | None) -> None:
        row, others = self.cells.index[rows.argmax()], int(rows.sum()) - 1
        also = f" (and in {counted(others, 'more row')})" if others else ""
        value = self.cells.at[row, column] or "a blank"
        self.log.fault(
            f"{self.place(row, column)}{also}: '{value[:80]}' in column '{column}' {cause}.",
            option or self.account.option,
        )

    def _refuse_errors(self, column: str, texts: pd.Index) -> np.ndarray:
        errors: np.ndarray = texts.str.fullmatch(numbers.FORMULA_ERROR.pattern)
        for text in texts[errors]:
            rows = (self.cells[column] == text).to_numpy()
            self._fault(column, rows, "is a formula error: correct it or empty the cell", None)
        return errors

    def _mark(self, texts: pd.Index) -> str | None:
        """The decimal mark, by the user's word, the column, the file's kind or the whole sheet."""
        dialect = self.grid.dialect
        pointed = not texts.str.contains(",", regex=False).any()
        if self.decimal and (dialect or not pointed):
            return numbers.MARKS[self.decimal]
        if mark := numbers.decimal_mark(texts.tolist()):
            # In a workbook, 1.234 beside a typed "2,5" may be a real number or typed thousands.
            mixed = dialect is None and mark == "," and texts.str.fullmatch(r"\d+\.\d+").any()
            return None if mixed else mark
        if pointed and (dialect is None or dialect.separator == ","):
            return "."
        others = (cells.cat.categories[:1000].tolist() for _, cells in self.cells.items())
        mark = numbers.decimal_mark(text for column in others for text in column)
        return mark or ("." if pointed and dialect and dialect.separator != ";" else None)
