"""The C-like syntax that BIF and .dne share: statements, some with a block of further ones."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from textclust.errors import InputError


@dataclass
class Statement:
    """The words up to a semicolon, or those before a block and its statements."""

    line: int
    words: list[str] = field(default_factory=list)
    """Without quotation marks, brackets and separators."""
    bracketed: bool = False
    """It starts with a round bracket."""
    block: "list[Statement]" = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.words[0] if self.words and not self.bracketed else ""

    def fault(self, cause: str) -> InputError:
        """Return an error that names this statement's line."""
        return InputError(f"Line {self.line}: {cause}")

    def numbers(self, start: int = 1, unknown: Iterable[str] = ()) -> np.ndarray:
        """Return the words from `start` as numbers; NaN for those in `unknown`."""
        values = []
        for word in self.words[start:]:
            try:
                values.append(math.nan if word in unknown else float(word))
            except ValueError:
                raise self.fault(f"'{word[:40]}' is not a probability.") from None
        return np.array(values)


def statements(text: str, separators: str) -> list[Statement]:
    """Parse text into its top-level statements. `separators` part words, like spaces."""
    token = re.compile(
        r'(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|"(?P<string>(?:[^"\\]|\\.)*+)"'
        rf'|(?P<word>(?:[^\s(){{}};"/{separators}]|/(?![/*]))++)|(?P<mark>\S)',
        re.DOTALL,
    )
    blocks: list[list[Statement]] = [[]]
    current: Statement | None = None
    line, position = 1, 0
    for found in token.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        mark = found["mark"]
        if mark == '"' or (mark == "}" and len(blocks) == 1):
            raise Statement(line).fault(f"there is a stray {mark}.")
        if mark in (";", "}"):
            current = None
            if mark == "}":
                blocks.pop()
        elif found.lastgroup != "comment":
            if current is None:
                blocks[-1].append(current := Statement(line, bracketed=mark == "("))
            if mark == "{":
                blocks.append(current.block)
                current = None
            elif mark is None:
                current.words.append(found["word"] or found["string"])
    if len(blocks) > 1:
        raise InputError("The file is cut short: a { is never closed.")
    return blocks[0]
