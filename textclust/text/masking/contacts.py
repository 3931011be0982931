"""Finding by their shape the e-mail addresses, phone numbers, handles and ids in a text."""

import re
from collections.abc import Iterator

from textclust.text.masking.spans import Span
from textclust.text.masking.words import Kind, kind_of

_LOCAL = r"(?<![A-Za-zÀ-ž0-9_.+'%-])[A-Za-zÀ-ž0-9_.+'%-]+"
_EMAIL = re.compile(rf"{_LOCAL} ?[@＠] ?[\w-]{{1,63}}(?:\.[A-Za-zÀ-ž0-9-]+)*\.[A-Za-z]{{2,}}")
_DOT = r"(?: dot | ?[(\[]dot[)\]] ?)"
_SPOKEN_EMAIL = re.compile(
    rf"{_LOCAL}(?:{_DOT}\w+){{0,3}}(?: at | ?[(\[]at[)\]] ?)(?:[\w-]+(?:{_DOT}|\.)){{1,4}}"
    r"(?:com|org|net|edu|gov|uk|cn|de|it|au|ca|nl|fr|es|ch)\b",
    re.IGNORECASE,
)
_HANDLE = re.compile(r"(?<![A-Za-z0-9.])[@＠](?!\d+(?:[ap]m|\b))\w[\w-]{1,29}(?:\.[A-Za-z0-9]+)*")
_PROFILE = re.compile(
    r"(?:(?:linkedin\.com/in|(?:facebook|instagram|twitter|github|weibo|\bx)\.com)/|/~)([\w.-]*\w)"
)
_ANNOUNCED = re.compile(
    r"(?=[nusilhmwcera'’学學工考账帐用微q身])"  # For speed.
    r"(?:\b(?:(?:net|user|student)?id|log-?in|user ?name|handle|matri[ck]\w+|wechat|skype|snap"
    r"|(?:student|candidate|staff|exam|registration|roll) (?:number|no|nr)|(?:am|['’]m) student)\b"
    r"|学号|學號|工号|考号|账号|帐号|用户名|微信号?|QQ号?|身份证号?)"
    r"\.?(?: is| was|是|为)?[ :：#.=]{0,3}([A-Za-z0-9]+(?:[-/_.][A-Za-z0-9]+)*)",
    re.IGNORECASE,
)
_CODE = re.compile(r"(?<![A-Za-z0-9])([A-Za-z]+(?:[._][A-Za-z]+)?)_?(\d+)[A-Za-z]?(?![A-Za-z0-9])")
_DIGIT_RUN = re.compile(
    r"(?<![\dA-Za-z])[+＋(（]{0,2}\d(?:[ \xa0\u202f.\-‐-—−－/()（）]{0,2}\d){6,}(?:[Xx]\b)?"
)
_YEAR = r"(?:19|20)\d\d"
_NO_PHONE = re.compile(
    rf"""\(?(?:
        {_YEAR}(?:[ .\-–/()]+{_YEAR})+(?:-\d)?     # 2019-2023
      | {_YEAR}[.\-/]\d\d?[.\-/]\d\d?(?:\ \d\d?)?  # 2024-06-04, perhaps with the hour
      | \d\d?[.\-/]\d\d?[.\-/]{_YEAR}(?:\ \d\d?)?
      | {_YEAR}/\d\d(?:[ \-–]+{_YEAR}/\d\d)+       # 2019/20-2023/24
      | \d\d?[.]\d\d\ ?[\-–]\ ?\d\d?[.]\d\d        # 10.15-12.00
      | \d{{1,2}}[.]\d+(?:[ \-–]+\d{{1,2}}[.]\d+)*
    )""",
    re.VERBOSE,
)
_CALLING = re.compile(
    r"(?:\b(?:call|ring|text|tel|(?:tele)?phone|mobile|cell|whatsapp|number|contact|reach)\b"
    r"|电话|電話|手机|手機|联系|号码)[^\d.;。]{0,16}\.? ?$",
    re.IGNORECASE,
)
_CURRENCY = re.compile(r"[$£€¥￥] ?$")
UNIT = re.compile(
    r" ?(?:%|(?:pound|dollar|euro|mark|point|word|page|student|pupil|row|record|byte)s\b"
    r"|people\b|yuan\b|[元名人个字分万])"
)
_SURELY_A_PHONE = re.compile(r"\+\d[\d -]{7,}\d|(?<!\d)(?:1[3-9]\d{9}|\d{3}-\d{3}-\d{4})(?!\d)")
_DIGIT = re.compile(r"\d")


def contacts(text: str) -> Iterator[Span]:
    """The surer kinds first, for a caller that keeps the first of those that overlap."""
    yield from _addresses(text)
    if "dot" in text or "at)" in text or "at]" in text:
        spoken = (match for match in _SPOKEN_EMAIL.finditer(text) if _is_spelt_out(match[0]))
        yield from (Span(*match.span(), "e-mail") for match in spoken)
    if "@" in text or "＠" in text:
        yield from (Span(*match.span(), "id") for match in _HANDLE.finditer(text))
    if "/" in text:
        yield from (Span(*match.span(1), "id") for match in _PROFILE.finditer(text))
    yield from (Span(*m.span(1), "id") for m in _ANNOUNCED.finditer(text) if _may_be_id(m[1]))
    if _DIGIT.search(text):
        yield from (Span(*m.span(), "id") for m in _CODE.finditer(text) if _is_login(m[1], m[2]))
        yield from (Span(*m.span(), "phone") for m in _DIGIT_RUN.finditer(text) if _is_phone(m))


def contacts_in_label(label: str) -> Iterator[Span]:
    """In the name of a file or a speaker, where a long number is more often a date or a code."""
    yield from _addresses(label)
    yield from (Span(*match.span(), "phone") for match in _SURELY_A_PHONE.finditer(label))


def _addresses(text: str) -> Iterator[Span]:
    if "@" in text or "＠" in text:
        yield from (Span(*match.span(), "e-mail") for match in _EMAIL.finditer(text))


def _is_spelt_out(address: str) -> bool:
    """Unlike `look at example.org`."""
    return bool(re.search(rf"{_DOT}|[(\[]at", address))


def _may_be_id(token: str) -> bool:
    if token.isalpha():
        return len(token) > 3 and kind_of(token) is Kind.RARE
    is_numbered = bool(_DIGIT.search(token)) and not re.fullmatch(_YEAR, token)
    return len(token) > 3 and (is_numbered or "_" in token)


def _is_login(letters: str, digits: str) -> bool:
    """`s482913` or `jsmith42`, but not `BIO101` or `covid19`."""
    if len(digits) >= 5:
        return len(letters) <= 3 or len(digits) > 5
    if letters.isupper():
        return False
    stems = (letters, letters[1:], letters[:-1], *re.split("[._]", letters))
    is_word = letters.isalpha() and kind_of(letters) in (Kind.WORD, Kind.THING)
    return not is_word and any(len(stem) > 3 and kind_of(stem) is Kind.NAME for stem in stems)


def _is_phone(match: re.Match[str]) -> bool:
    """Seven digits or more, unless they read as a date, an amount, a range or a list."""
    number, text = match[0], match.string
    before = text[max(match.start() - 30, 0) : match.start()]
    if _NO_PHONE.fullmatch(number) or _CURRENCY.search(before):
        return False
    if number.lstrip("(（")[0] in "+＋" or _CALLING.search(before):
        return True
    groups = re.findall(r"\d+", number)
    if groups[0][0] == "0" and len(groups[0]) > 1:
        return True
    digits = "".join(groups)
    is_amount = digits.endswith("000") and len(digits.rstrip("0")) <= 4
    is_round = len(groups) > 1 and all(int(group) % 10 == 0 for group in groups)
    is_marks = all(len(group) <= 2 or group == "100" for group in groups)
    # Course codes and pages come in runs: 135/136/137.
    is_run = {*map(len, groups)} == {3} and ("/" in number or len({g[0] for g in groups}) == 1)
    return not (is_amount or is_round or is_marks or is_run or UNIT.match(text, match.end()))
