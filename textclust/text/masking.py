"""Keeping people out of the outputs: e-mail addresses and phone numbers."""

import re

_EMAIL = re.compile(
    r"(?<![A-Za-zÀ-ž0-9_.+'%-])[A-Za-zÀ-ž0-9_.+'%-]+ ?[@＠] ?"
    r"[\w-]{1,63}(?:\.[A-Za-zÀ-ž0-9-]+)*\.[A-Za-z]{2,}"
)
_DIGIT_RUN = re.compile(
    r"(?<![\dA-Za-z])[+＋(（]{0,2}\d(?:[ \xa0\u202f.\-‐-—−－/()（）]{0,2}\d){6,}"
)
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
_SURELY_A_PHONE = re.compile(r"\+\d[\d -]{7,}\d|(?<!\d)(?:1[3-9]\d{9}|\d{3}-\d{3}-\d{4})(?!\d)")


def mask_contacts(text: str) -> str:
    """The text with `[e-mail]` and `[phone]` for addresses and numbers of seven digits or more."""
    return _DIGIT_RUN.sub(_phone, _without_addresses(text))


def mask_contacts_in_name(name: str) -> str:
    """The same for the name of a file or a speaker, where a long number is more often an id."""
    return _SURELY_A_PHONE.sub("[phone]", _without_addresses(name))


def _without_addresses(text: str) -> str:
    return _EMAIL.sub("[e-mail]", text) if "@" in text or "＠" in text else text


def _phone(match: re.Match[str]) -> str:
    return match[0] if _NOT_A_PHONE.fullmatch(match[0]) else "[phone]"
