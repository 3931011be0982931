"""Keeping people out of the outputs: contact details and listed names."""

import re
from collections.abc import Mapping

_EMAIL = re.compile(
    r"(?<![A-Za-zÀ-ž0-9_.+'%-])[A-Za-zÀ-ž0-9_.+'%-]+ ?[@＠] ?"
    r"[A-Za-zÀ-ž0-9-]+(?:\.[A-Za-zÀ-ž0-9-]+)*\.[A-Za-z]{2,}"
)
_DIGIT_RUN = re.compile(r"(?<![\dA-Za-z])[+＋(（]{0,2}\d(?:[ \xa0.\-–－/()（）]{0,2}\d){6,}")
_YEAR = r"(?:19|20)\d\d"
_NOT_A_PHONE = re.compile(
    rf"""\(?(?:
        {_YEAR}(?:[ .\-–/()]+{_YEAR})+(?:-\d)?     # 2019-2023
      | {_YEAR}[.\-/]\d\d?[.\-/]\d\d?(?:\ \d\d?)?  # 2024-06-04, perhaps with the hour
      | \d\d?[.\-/]\d\d?[.\-/]{_YEAR}(?:\ \d\d?)?
      | {_YEAR}/\d\d(?:[ \-–]+{_YEAR}/\d\d)+       # 2019/20-2023/24
      | \d\d?[.]\d\d\ ?[\-–]\ ?\d\d?[.]\d\d        # 10.15-12.00
      | \d{{1,2}}[.]\d+
      | [1-9]\d{{0,2}}(?:[ .\xa0]?000){{2,}}
    )""",
    re.VERBOSE,
)
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏͰ-ԯ"


def mask_contacts(text: str) -> str:
    """The text with `[e-mail]` and `[phone]` for addresses and numbers of seven digits or more."""
    return _DIGIT_RUN.sub(_phone, _EMAIL.sub("[e-mail]", text))


def _phone(match: re.Match[str]) -> str:
    return match[0] if _NOT_A_PHONE.fullmatch(match[0]) else "[phone]"
