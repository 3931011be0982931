"""Short labels for the long headers of survey exports."""

import re
from collections import Counter

from textclust.findings.naming import told_apart
from textclust.readers.scales import GRID_ROW

LONGEST = 40
DASHED_ROW = re.compile(r".*\S(?: [-–] |—)(.+)")


def short_labels(headers: list[str]) -> dict[str, str]:
    """Return a distinct label for each header: a grid's row, or a long question's two ends."""
    labels = [_ends(_row(header)) for header in headers]
    uses = Counter(labels)
    labels = [
        label if uses[label] == 1 else _ends(re.sub(r"[][]", "", header), LONGEST + 20)
        for header, label in zip(headers, labels, strict=True)
    ]
    return dict(zip(headers, told_apart(labels), strict=True))


def _row(header: str) -> str:
    row = GRID_ROW.fullmatch(header) or DASHED_ROW.fullmatch(header)
    return row[1] if row and len(header) > LONGEST else header


def _ends(text: str, longest: int = LONGEST) -> str:
    if len(text) <= longest:
        return text
    start, end = text[: longest // 3], text[-2 * longest // 3 :]
    return f"{start.rsplit(' ', 1)[0]}… {end.split(' ', 1)[-1]}"
