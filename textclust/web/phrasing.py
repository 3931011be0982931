"""Puts the project's sentences in the page's words.

Everywhere else an option is written as its flag. All that a worker has to say, as a fault or in a
report, passes through here: a flag becomes the label of its field, and a clause that needs anything
the page lacks is left out. So no message has a wording of its own for the page.
"""

import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from textclust.analyses import ANALYSES
from textclust.options import Options
from textclust.result import About, Named, Result, Table
from textclust.study.settings import Setting, settings_of

_QUOTED = r"""(?<!\w)'.*?'(?!\w)|“.*?”"""
"""Users' own words, which stay as they are."""
_FLAG = r"(?<![\w-])--(?P<name>[a-z][a-z0-9]*(?:-[a-z0-9]+)*)(?![\w-])"
_VALUE = re.compile(r""" ("[^"]*"|'[^']*'(?!\w)|[^\s()]*(?:\.\.\.|[^\s().,;:]))""")
_TERMINAL = r"environment variable|\b(?:HF|TEXTCLUST)_[A-Z]|\bpip install|\bin study\.toml"
_WORDS = re.compile(f"{_QUOTED}|{_FLAG}|(?P<terminal>{_TERMINAL})")
_CLAUSE = re.compile(rf"(?:{_QUOTED}|.)+?(?:[.;](?=\s)|$)\s*", re.DOTALL)
_UNSAID = "This cannot be done on the page."


@cache
def _all_options() -> frozenset[str]:
    return frozenset(name for analysis in ANALYSES.values() for name in analysis.model_fields)


class Phrasing:
    """`shelf` is the folder of the uploads, which no message is to spell out."""

    def __init__(self, analysis: type[Options], shelf: Path | None = None) -> None:
        self._settings = {s.name: s for s in settings_of(analysis) if s.is_on_page}
        self._folders = [f"{shelf / name}{os.sep}" for name in self._settings if shelf]

    def message(self, text: str) -> str:
        """Like `text`, for what must not come out empty."""
        for folder in self._folders:
            text = text.replace(folder, "")
        return self.text(text) or _UNSAID

    def text(self, text: str) -> str:
        if not any(word["name"] or word["terminal"] for word in _WORDS.finditer(text)):
            return text
        clauses = filter(None, map(self._clause, _CLAUSE.findall(text)))
        return re.sub(r";$", ".", "".join(clauses).strip())

    def _clause(self, clause: str) -> str:
        spoken, at = "", 0
        while word := _WORDS.search(clause, at):
            spoken, at = spoken + clause[at : word.start()], word.end()
            flag = (word["name"] or "").replace("-", "_")
            name = flag if flag in _all_options() else flag.removeprefix("no_")
            if setting := self._settings.get(name):
                value = _VALUE.match(clause, at)
                is_value = value is not None and _is_value(setting, value[1])
                phrase = _phrase(setting, value[1] if value and is_value else "", name != flag)
                if not phrase:
                    return ""
                is_first = not spoken and clause[0] == "-" and phrase.startswith("the ")
                spoken += f"T{phrase[1:]}" if is_first else phrase
                at = value.end() if value and is_value else at
            elif word["terminal"] or name in _all_options():
                return ""
            else:
                spoken += word[0]
        return spoken + clause[at:]

    def result(self, result: Result) -> Result:
        """Return the result with all its own sentences in the page's words."""

        def texts(sentences: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(filter(None, map(self.text, sentences)))

        scores = result.scores.entries.values()
        return replace(
            result,
            summary=texts(result.summary),
            notes=texts(result.notes),
            methods=texts(result.methods),
            scores=Named(replace(score, reading=self.text(score.reading)) for score in scores),
            tables=Named(map(self._table, result.tables.entries.values())),
            charts=tuple(replace(chart, note=self.text(chart.note)) for chart in result.charts),
            parts={name: self.result(part) for name, part in result.parts.items()},
            handouts={name: self.result(part) for name, part in result.handouts.items()},
            attachments={
                name: self._table(file) if isinstance(file, Table) else file
                for name, file in result.attachments.items()
            },
        )

    def _table(self, table: Table) -> Table:
        """The cells of a table on the method are the project's words, and others may be users'."""
        frame = table.value
        if table.reader == "checks" and table.about is About.NOBODY:
            frame = frame.copy()
            for name in frame.select_dtypes(["str", "object"]):
                frame[name] = frame[name].map(self._cell).astype(frame[name].dtype)
        return replace(table, value=frame, note=self.text(table.note))

    def _cell(self, value: Any) -> Any:
        return self.text(value) if isinstance(value, str) else value


def _is_value(setting: Setting, word: str) -> bool:
    """Whether the word after a flag is its value, as in `--k 3`, and not prose, as in `--k is`."""
    is_plain = re.fullmatch("[a-z]+", word) and word not in (*setting.page_choices, "all")
    return setting.kind != "switch" and not is_plain


def _phrase(setting: Setting, value: str, is_off: bool) -> str:
    """Return the words for a flag and its value, or none if the page does not offer that value."""
    label, value = f"“{setting.label}”", value[1:-1] if value[:1] in ("'", '"') else value
    if setting.offered and value not in ("", *setting.page_choices):
        return ""
    if setting.name == "read" and "=" in value:
        key, _, role = value.rpartition("=")
        is_any = key.rpartition(":")[2] in ("HEADER", "QUESTION", "SPEAKER", "NAME", "*")
        if is_any and ":" in role:  # A role's details have fields of their own.
            return "the fields beside it in the preview"
        return f"the role “{role}” " + ("in the preview" if is_any else f"to “{key}”")
    if setting.name == "read":
        return "the preview"
    value = "" if value.isalpha() and value.isupper() else value  # It stands for any value.
    if setting.columns_of:
        return f"“{value}” as " * bool(value) + f"{label} in the preview"
    if is_off:
        return f"{label} switched off"
    return f"“{value}” under {label}" if value else label
