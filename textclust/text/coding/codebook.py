"""A code as its user describes it, and the search for its keywords."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from textclust.codes import loosely
from textclust.text.tokens import HAN, has_chinese

_LETTER = rf"[^\W_{HAN}]"


@dataclass(frozen=True)
class Code:
    name: str
    definition: str = ""
    keywords: tuple[str, ...] = ()
    """A text that holds one always gets the code. `*` stands for any further letters."""
    examples: tuple[str, ...] = ()

    @property
    def has_meaning(self) -> bool:
        """False for a bare `code 12` or `B3`."""
        is_worded = has_chinese(self.name) or re.search(r"[^\W\d]{2}", self.name)
        is_numbered = re.fullmatch(r"(?i)(code|theme|topic|category|类别|主题)\W*\d+", self.name)
        is_described = self.definition or self.keywords or self.examples
        return bool(is_described or (is_worded and not is_numbered))

    def holds(self, text: str) -> bool:
        """Whether the text has one of the keywords, in any case and with any usual ending."""
        return bool(self.keywords and self._pattern.search(unicodedata.normalize("NFKC", text)))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(_pattern_of, self.keywords)), re.IGNORECASE)


def key_of(name: str) -> str:
    """What the spellings of one code's name share. `C++` and `C#`, or `1.1` and `11`, differ."""
    return re.sub(r"[\s_-]+(?=\w)", " ", loosely(name)).strip()


def _pattern_of(keyword: str) -> str:
    keyword = unicodedata.normalize("NFKC", keyword).strip()
    pattern = r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", keyword)))
    pattern = re.sub("['’]", "['’]?", pattern).replace(r"\*", f"{_LETTER}*")
    if re.search("[a-z]{3}$", keyword, re.IGNORECASE):
        stem, last = pattern[:-1], keyword[-1].lower()
        endings = {"y": "y|ys|ies|ied|yed|ying", "e": "e|es|ed|ing"}
        pattern = f"{stem}(?:{endings.get(last, f'{last}(?:s|es|{last}?ed|{last}?ing)?')})"
    before = f"(?<!{_LETTER})" if re.match(_LETTER, keyword) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, keyword[-1:]) else ""
    return before + pattern + after
