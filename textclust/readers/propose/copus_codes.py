"""The ways in which sheets spell the COPUS codes, and where on a sheet the codes are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any

from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers.copus.codes import CODES, FEWEST_CODES, INSTRUCTOR, STUDENT
from textclust.readers.grid import MOST_COLUMNS, Grid, cells_of, text_column
from textclust.readers.numbers import is_number
from textclust.readers.observations import is_tick
from textclust.readers.propose import forms, words
from textclust.readers.propose.header import Expected

_DECORATION = re.compile(r"^(?:pct|percent(?:age)?)[ _.]|[ _.(]+(?:pct|percent(?:age)?)\)?$", re.I)


@cache
def _spellings() -> dict[str, tuple[str, ...]]:
    """The codes that each folded word can mean. A bare word wins over a side and a word."""
    bare: dict[str, tuple[str, ...]] = {}
    sided: dict[str, tuple[str, ...]] = {}
    for name, code in CODES.items():
        sides = words.WORDS["copus"][code.side].split()
        for spelling in [name.split(".")[1], *words.WORDS["copus"][name].split()]:
            word = folded(spelling)
            for form in {word, f"{word}s" if len(word) > 5 else word}:
                if not spelling.endswith("*"):
                    bare[form] = (*bare.get(form, ()), name)
                sided |= {side + form: (name,) for side in sides}
                sided |= {form + side: (name,) for side in sides[:3]}
    return sided | bare


def meanings(text: str, aliases: Mapping[str, str] | None = None) -> tuple[str, ...]:
    """Return the codes that a header can mean: two for `AnQ`, `W` and `O`."""
    text = _DECORATION.sub("", aliases.get(folded(text), text) if aliases else text)
    # As in `Lec (lecturing)`; and R and pandas number a repeated header, as in `W.1`.
    for form in (text, re.split(r" \(| - |: ", text)[0], re.sub(r"[._]+\d+$", "", text)):
        if found := _spellings().get(folded(form)):
            return found
    return ()


def one_code(header: str, code: str, option: str) -> str:
    """The full name of the code that the user gives a header."""
    if len(meanings(code)) != 1:
        raise InputError(
            f"'{header}': '{code}' is not one COPUS code. Write it like Lec, Student.AnQ or"
            " Instructor.W.",
            option=option,
        )
    return meanings(code)[0]


def code_aliases(options: Any) -> dict[str, str]:
    return {folded(text): one_code(text, code, "codes") for text, code in options.codes.items()}


def resolved(headers: Sequence[str], aliases: Mapping[str, str]) -> list[tuple[str, ...]]:
    """Each header's code, none, or two where its neighbours do not tell which."""
    found = [
        () if [*map(folded, headers[at : at + 2])] == ["l", "m"] else meanings(header, aliases)
        for at, header in enumerate(headers)  # L before M is low engagement.
    ]
    certain = {codes[0] for codes in found if len(codes) == 1}
    sides = [CODES[codes[0]].side for codes in found if len(codes) == 1]
    side = sides[0] if 0 < len(list(groupby(sides))) <= 2 else None
    for at, codes in enumerate(found):
        if len(codes) == 1:
            side = side and CODES[codes[0]].side
        elif codes:
            free = tuple(code for code in codes if code not in certain)
            beside = tuple(code for code in codes if CODES[code].side == side)
            found[at] = free if len(free) == 1 else beside or codes
            certain.update(found[at] if len(found[at]) == 1 else ())
    return found


def lists_events(header: str, cells: Sequence[str], aliases: Mapping[str, str]) -> bool:
    """Whether a column names a code in each row, as in a GORP export."""
    codes = [meant for cell in cells[:500] if (meant := meanings(cell, aliases))]
    is_most = len(set(codes)) >= FEWEST_CODES and 2 * len(codes) > len(cells[:500])
    return is_most or bool(codes and words.rank("copus event", header) is not None)


def form_in(grid: Grid, expect: Expected, options: Any, _: None) -> forms.Form | None:
    """The table of codes, whether they run across, run down, or fill a column of events."""
    aliases, user_headers, rows = (
        code_aliases(options),
        forms.headers_with_role("code", options),
        forms.top_rows(grid),
    )

    def coded(cells: Sequence[str]) -> list[object]:
        return [
            meant
            for c in cells
            if (meant := meanings(c, aliases) or (folded(c) in user_headers and c))
        ]

    across = max((len(set(coded(cells))) for cells in rows), default=0)
    left = grid.cells.iloc[:, :6].items() if len(grid.cells) <= MOST_COLUMNS else ()
    down = max((coded(cells.tolist()) for _, cells in left), key=len, default=[])
    # Events come again and again, or beside a time, unlike the codes of a transposed sheet.
    turned = max(across, FEWEST_CODES - 1) < len(set(down)) > len(down) / 1.5 and not any(
        Expected((), ["copus event"]).among(cells) and Expected((), ["interval"]).among(cells)
        for cells in rows
    )
    if turned:
        columns = [text_column(row) for row in grid.cells.to_numpy(dtype=object)]
        grid = Grid(grid.file, cells_of(columns), grid.name, grid.path)
    form = forms.form_of(grid, expect, lambda cell: coded([cell]), _under_band)
    if form is None:
        return None
    table = [cells.tolist() for _, cells in form.cells.head(MOST_COLUMNS).items()]
    under_codes = [cells for header, *cells in table if coded([header])]
    # A key to the codes has no figures, nor has a form that was not filled in.
    is_filled = any(is_number(t) or is_tick(t) for cells in under_codes for t in set(cells))
    if (under_codes[1:] and is_filled) or any(
        lists_events(h, cells, aliases) for h, *cells in table
    ):
        return replace(form, turned=turned, heading=_heading(rows))
    return None


def _under_band(band: list[str], cells: list[str]) -> list[str] | None:
    """Under a band such as `1. Students doing`, the cells that need it are named with it."""
    parts = ("Engagement", STUDENT, INSTRUCTOR)
    sides = [next((part for part in parts if words.mentions(part, text)), "") for text in band]
    if len(set(sides) - {""}) < 2 or any(map(meanings, band)) or not any(map(meanings, cells)):
        return None
    return [
        f"{side} {cell}".strip() if len(meanings(cell)) > (side != parts[0]) else cell
        for side, cell in zip(sides, cells, strict=True)
    ]


def _heading(rows: list[list[str]]) -> dict[str, str]:
    labels, found = words.pattern("mentions", "form's heading").pattern, {}
    for filled in [[*filter(None, cells)] for cells in rows if any(cells)][:8]:
        for cell, following in zip(filled, [*filled[1:], ""], strict=True):
            if detail := re.fullmatch(rf"(?i)({labels}) ?[:：] ?(.*)", cell):
                value = detail[2].strip("_ ") or ("" if ":" in following else following)
                found[detail[1].split()[0].capitalize()] = value
    return {label: value for label, value in found.items() if value}
