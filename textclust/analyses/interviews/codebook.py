"""Keywords with the user's own themes: a plain list, or an earlier report that was corrected."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from textclust.analyses.interviews.options import ThemeOptions
from textclust.codes import commonest_spellings, folded, tidied
from textclust.options import Source
from textclust.readers.tables import TableReader
from textclust.readers.wordlists import CODEBOOK, Entry, in_list, read_entries

FOUND_IN = "found_in"
"""The column of a report that keeps each keyword's theme as it was, to tell what was changed."""
_FOUND = re.compile(r"(\d+)\. (.*)")


def found_in(number: int, name: str) -> str:
    return f"{number}. {name}"


def read_codebook(options: ThemeOptions, reader: TableReader) -> dict[str, str]:
    """Each keyword's theme. One without a theme is left for the analysis to place."""
    entries = read_entries(options, "codebook", reader, CODEBOOK)
    if options.codebook is None or not entries:
        return {}
    if "found in" in entries[0].cells:
        themes = _corrected(entries, _names_on_themes_sheet(options.codebook, reader))
    else:
        entries = _one_to_a_row(entries)
        themes = [entry.cells["theme"] for entry in entries]
    spelling = commonest_spellings(themes)
    codebook: dict[str, str] = {}
    for entry, typed in zip(entries, themes, strict=True):
        theme = spelling[typed]
        if not theme:
            entry.account.leave_out(1, "no theme", [f"row {entry.row}"])
        elif codebook.setdefault(entry.word, theme) != theme:
            reader.log.fault(
                f"{entry.place}: '{entry.word}' is in both '{codebook[entry.word]}' and '{theme}'."
                " A keyword has one theme.",
                "codebook",
            )
    if not codebook:
        reader.log.fault(
            f"{entries[0].account.file} gives no themes. It needs the columns keyword and theme.",
            "codebook",
        )
    return codebook


def _one_to_a_row(entries: list[Entry]) -> list[Entry]:
    """A theme's keywords may share a cell."""
    themes = [entry.cells["theme"] for entry in entries]
    if len(set(themes)) < len(themes):
        return entries
    return [replace(entry, word=word) for entry in entries for word in in_list(entry.word)]


def _corrected(entries: Sequence[Entry], renamed: dict[str, str]) -> list[str]:
    """A keyword is moved by changing either its theme's number or its theme's name."""
    rows = []
    original: dict[str, str] = {}
    for entry in entries:
        found = _FOUND.fullmatch(entry.cells["found in"])
        was_number, was_name = found.groups() if found else ("", "")
        original[was_number] = was_name
        rows.append(
            (entry.cells.get("group") or was_number, entry.cells["theme"], was_number, was_name)
        )
    renamed = {n: name for n, name in renamed.items() if name and name != original.get(n)}
    new_name = {original[n]: name for n, name in renamed.items() if n in original}
    # A number stands for what most of the keywords that kept it are now called.
    stayed: dict[str, Counter[str]] = defaultdict(Counter)
    for number, name, was_number, _ in rows:
        if number == was_number:
            stayed[number][name] += 1
    called = original | {
        n: max(sorted(names), key=names.__getitem__) for n, names in stayed.items()
    }
    themes = [
        called.get(number, f"Theme {number}") if number != was_number and name == was_name else name
        for number, name, was_number, was_name in rows
    ]
    return [new_name.get(theme, theme) for theme in themes]


def _names_on_themes_sheet(source: Source, reader: TableReader) -> dict[str, str]:
    sheets = [grid for grid in reader.grids(source, "codebook") if grid.name == "Themes"]
    rows = [list(map(tidied, row)) for grid in sheets for row in grid.cells.to_numpy().tolist()]
    for at, cells in enumerate(rows):
        headers = [folded(cell) for cell in cells]
        if {"group", "name"} <= set(headers):
            number, name = headers.index("group"), headers.index("name")
            return {cells[number]: cells[name] for cells in rows[at + 1 :]}
    return {}
