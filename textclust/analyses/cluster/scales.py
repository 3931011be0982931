"""Items averaged into named scores, and how reliable those are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pydantic import BaseModel

from textclust.algorithms import reliability
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.rows import MOST_ANSWERS, StackedSheets
from textclust.errors import InputError
from textclust.readers.sheet import Sheet
from textclust.result import PRIVATE, About, Column, Groups, Result, Table, alike, verbatim
from textclust.wording import argument, counted, in_full, listed, quoted

ACCEPTABLE = 0.7
STRAY_STEPS = 3
"""A value this many steps beyond the other answers is taken for a code, like 9 or 99."""


class Scale(BaseModel, frozen=True):
    """The mean of some items, for those who answer at least half of them."""

    name: str
    items: list[str]
    reversed: list[str]
    low: float
    high: float

    def keyed(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the items, with the reversed ones turned round."""
        items = table[self.items].copy()
        items[self.reversed] = self.low + self.high - items[self.reversed]
        return items

    def scores(self, table: pd.DataFrame) -> pd.Series:
        items = self.keyed(table)
        # Rounding keeps equal sums equal, whatever the order of their terms.
        return items.mean(axis=1).round(12).where(2 * items.count(axis=1) >= len(self.items))


def columns_in(text: str, sheet: Sheet, option: str) -> list[str]:
    """Find the columns in `a+b`, `a,b`, `first..last` or `stem*`. A header may hold such signs."""
    pieces, columns = re.split(r"([+,])", text), list[str]()
    while pieces:
        for end in range(len(pieces), 0, -2):
            if found := _columns_called("".join(pieces[:end]).strip(), sheet, end == 1):
                columns, pieces = columns + found, pieces[end + 1 :]
                break
        else:
            raise InputError(
                f"{sheet.title} has no column '{pieces[0].strip()}'. Its columns are "
                f"{quoted(sheet.cells, 12)}.",
                option=option,
            )
    return list(dict.fromkeys(columns))


def _columns_called(name: str, sheet: Sheet, is_single: bool) -> list[str]:
    headers = list(sheet.cells)
    if name in headers:
        return [name]
    if is_single and "*" in name:
        pattern = re.compile(".*".join(map(re.escape, name.split("*"))), re.IGNORECASE | re.DOTALL)
        return [header for header in headers if pattern.fullmatch(header)]
    first, dots, last = name.partition("..")
    if is_single and dots and (start := sheet.named(first)) and (end := sheet.named(last)):
        return headers[headers.index(start) : headers.index(end) + 1]
    return [column] if (column := sheet.named(name)) else []


def read_scales(
    rows: StackedSheets, items_of: Mapping[str, Sequence[str]], options: ClusterOptions
) -> tuple[list[Scale], pd.DataFrame]:
    """Return the scales and their items' numbers. A stray code or opposed item stops the run."""
    names = list(dict.fromkeys(item for items in items_of.values() for item in items))
    table = pd.DataFrame({name: rows.numbers(name) for name in names})
    turned = [c for text in options.reverse for c in columns_in(text, rows.sheets[0], "reverse")]
    if strays := [column for column in turned if column not in table]:
        message = f"--reverse names {quoted(strays)}, which no scale in --scales has."
        raise InputError(message, option="reverse")
    scales = []
    for name, items in items_of.items():
        if table[items].isna().all().any():
            empty = quoted(item for item in items if table[item].isna().all())
            raise InputError(f"{rows.title} has no answers in {empty}.", option="scales")
        low, high = stated_range(options.item_range) or _used_range(table[items])
        reverse = [item for item in items if item in turned]
        scales.append(Scale(name=name, items=list(items), reversed=reverse, low=low, high=high))
        _check_range(rows, scales[-1], table)
    rows.sheets[0].log.raise_faults()
    for scale in scales:
        _check_direction(scale, table)
    return scales, table


def _check_range(rows: StackedSheets, scale: Scale, table: pd.DataFrame) -> None:
    cause = (
        f"is outside the answers to '{scale.name}', {scale.low:g} to {scale.high:g}. List it in "
        "--missing, or give the true ends with --item-range"
    )
    for item in scale.items:
        outside = (table[item] < scale.low) | (table[item] > scale.high)
        rows.refuse(rows.named(item, "scales"), outside, cause, "missing")


def stated_range(text: str | None) -> tuple[float, float] | None:
    """Return the ends that --item-range gives."""
    if text is None:
        return None
    ends = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*(?:\.\.|-|–|to)\s*(-?\d+(?:\.\d+)?)\s*", text)
    if not ends or float(ends[1]) >= float(ends[2]):
        message = f"--item-range is '{text}', and should be like 1..5."
        raise InputError(message, option="item_range")
    return float(ends[1]), float(ends[2])


def _used_range(items: pd.DataFrame) -> tuple[float, float]:
    """Return the ends of the answers, without values that lie far off a short scale."""
    used = np.unique(items.stack().dropna())
    if 3 < len(used) <= MOST_ANSWERS + 3:
        steps = np.diff(used)
        runs = np.split(used, np.flatnonzero(steps > STRAY_STEPS * np.median(steps)) + 1)
        used = max(runs, key=len)
    return float(used[0]), float(used[-1])


def _check_direction(scale: Scale, table: pd.DataFrame) -> None:
    items = scale.keyed(table)
    covariance = reliability.pairwise_covariance(items.to_numpy(), np.ones(len(items)))
    opposed = items.columns[reliability.opposed_items(covariance, items.count().min())]
    if len(opposed):
        reverse = [item for item in scale.items if (item in opposed) != (item in scale.reversed)]
        advice = (
            f"give --reverse {' '.join(map(argument, reverse))}"
            if reverse
            else "reverse none of its items"
        )
        raise InputError(
            f"In '{scale.name}', the answers to {quoted(opposed)} run against the others, so their "
            f"mean would measure nothing. If the others point the way of the name, {advice}.",
            option="reverse",
        )


def _described(scale: Scale) -> str:
    turned = f"; {in_full(scale.reversed)} reversed" if scale.reversed else ""
    items = counted(len(scale.items), "item")
    return f"{scale.name} ({items} from {scale.low:g} to {scale.high:g}{turned})"


def with_scales(
    result: Result,
    scales: Sequence[Scale],
    table: pd.DataFrame,
    weights: np.ndarray,
    min_people: int,
) -> Result:
    """Add the scales' reliability. `table` holds the items, in the order of the members."""
    if not scales:
        return result
    rows, item_rows, groups = [], [], result.members["group"].fillna(0).to_numpy(int)
    for scale in scales:
        items, scores = scale.keyed(table), scale.scores(table)
        covariance = reliability.pairwise_covariance(items.to_numpy(), weights)
        # A small group's mean would follow from the overall one and the other groups'.
        shown = scores.where(scores.groupby(groups).transform("count") >= min_people)
        variance = reliability.pairwise_covariance(shown.to_numpy()[:, None], weights).item()
        total = weights @ shown.notna()
        rows.append(
            {
                "scale": scale.name,
                "items": len(scale.items),
                "answers": f"{scale.low:g} to {scale.high:g}",
                "people": int(shown.count()),
                "mean": weights @ shown.fillna(0) / total if total else np.nan,
                "sd": np.sqrt(max(variance, 0)),
                "alpha": reliability.alpha(covariance),
                "omega": reliability.omega(covariance),
            }
        )
        for at, rest in enumerate(reliability.rest_correlations(covariance)):
            without = reliability.alpha(np.delete(np.delete(covariance, at, 0), at, 1))
            item, mark = scale.items[at], "yes" * (scale.items[at] in scale.reversed)
            item_rows.append((scale.name, item, mark, int(items[item].count()), rest, without))
    frame = pd.DataFrame(rows)
    item_columns = ["scale", "item", "reversed", "people", "item_rest", "alpha_without"]
    tables = [
        Table(
            "scales",
            "Scales",
            frame,
            "A score is the mean of the items, for those who answered at least half. Alpha and "
            f"omega run up to 1; under {ACCEPTABLE}, much of the score is noise.",
            columns=[
                Column("sd", "SD"),
                Column("alpha", "Cronbach's alpha"),
                Column("omega", "McDonald's omega"),
                *frame,
            ],
            about=Groups("people", keys=("scale", "items", "answers")),
        ),
        Table(
            "scale_items",
            "Scales, items",
            pd.DataFrame(item_rows, columns=item_columns),
            "An item that correlates under 0.3 with the rest of its scale adds little to it.",
            columns=[
                Column("item_rest", "Correlation with the rest"),
                Column("alpha_without", "Alpha without it"),
                *item_columns,
            ],
            about=Groups("people", keys=("scale", "item", "reversed")),
            reader="checks",
        ),
    ]
    known = frame[(frame["people"] >= min_people) & frame["alpha"].notna()]
    alphas = [f"{row.scale} {row.alpha:.2f}" for row in known.itertuples()]
    weak = known.loc[known["alpha"] < ACCEPTABLE, "scale"]
    caution = f" Under {ACCEPTABLE}, as for {listed(weak)}, scores are noisy." * bool(len(weak))
    result = result.extended(
        summary=[f"The scales' reliability (alpha) is: {listed(alphas)}.{caution}"] * bool(alphas),
        tables=tables,
        last=True,
    ).extended(
        methods=[
            f"Scores for {in_full(map(_described, scales))} were the means of their items where at "
            "least half were answered."
        ],
    )
    scores = pd.DataFrame({f"{scale.name} score": scale.scores(table) for scale in scales})
    listing = Table(
        "scale_scores",
        "Scale scores",
        pd.concat([result.members[["id", "group"]], scores], axis=1),
        columns=["id", "group", *alike(verbatim(scores))],
        about=About.MEMBERS,
    )
    return replace(result, attachments={**result.attachments, f"{PRIVATE}scores.xlsx": listing})
