"""What a survey tool adds to the answers, known by its headers or by the values of its columns."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from textclust.codes import folded
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column
from textclust.readers.propose.words import WORDS, is_value

_KINDS = {
    "number": lambda column: column.is_whole,
    "date": lambda column: column.is_date,
    "language": lambda column: column.share(r"[a-z]{2}(-[\w-]+)?") == 1,
    "sender": lambda column: column.share(r"\S+@\S+|(?i:an[oó]n\w+|匿名)") == 1,
}


def tool_of(headers: Sequence[str]) -> str | None:
    """The tool whose marks are all among the headers."""
    keys = [folded(header) for header in headers]
    for name, tool in WORDS["tools"].items():
        if all(any(re.fullmatch(mark, key) for key in keys) for mark in tool["marks"].split()):
            return str(name)
    return None


def apply_tool(draft: Draft) -> None:
    """Set the metadata aside, and mark the rows that are tests or were never sent."""
    columns, plan = list(draft.columns.values()), draft.plan
    headers = [text for column in columns for text in (column.header, column.wording)]
    name = tool_of([*headers, *([""] if plan.header[1:] else [])])  # A grid leaves blanks above.
    for other, tool in WORDS["tools"].items():
        if _starts_like(columns, tool):
            name, leading = other, columns[: len(tool["starts"].split())]
            draft.metadata |= {column.header for column in leading}
            if "sent" in tool:
                plan.leave_out.setdefault(leading[tool["sent"]].header, "")
            break
    tool = WORDS["tools"].get(name, {})
    metadata = "|".join(tool.get("metadata", "").split())
    for column in columns:
        keys = {folded(column.header), folded(column.wording)} - {""}
        is_contact = column.is_called("contact") and column.share(r"\d{1,3}") < 1
        if is_contact or any(re.fullmatch(metadata, key) for key in keys):
            draft.metadata.add(column.header)
        codes = tool.get("tests", []) if column.is_called("response type") else []
        marks = column.values if column.distinct < 9 else ()
        tests = [text for text in marks if text in codes or is_value("test answer", text)]
        if 0 < len(tests) < len(marks):  # A file of nothing else is somebody's trial.
            plan.leave_out[column.header] = "|".join(map(re.escape, tests))
            draft.metadata.add(column.header)
    for column in draft.called("sent")[: "sent" in tool]:
        plan.leave_out.setdefault(column.header, "")
    if name:
        plan.settings.setdefault("tool", name)
    if "blanks" in tool:
        plan.settings.setdefault("blanks", tool["blanks"])


def _starts_like(columns: Sequence[Column], tool: Mapping[str, Any]) -> bool:
    """Headers are translated, but the kinds of the first columns stay."""
    kinds = tool.get("starts", "").split()
    pairs = zip(kinds, columns, strict=False)
    return 0 < len(kinds) < len(columns) and all(_KINDS[kind](column) for kind, column in pairs)
