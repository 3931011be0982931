"""Who is behind each row, where no student id says. It serves to protect them, and no more."""

import re
from functools import reduce

import pandas as pd

from textclust.codes import folded
from textclust.readers.asking import asked_for
from textclust.readers.exports import ADDRESS, NAMES
from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import STAFF, TEACHER
from textclust.readers.sheet import Sheet

ANONYMOUS = ["", "anonymous", "anonym", "anonimo", "匿名", "n/a", "na", "-"]
STUDENT = "[student]"
MOST_ROWS_EACH = 8
_STAFF = "|".join(map(folded, (*STAFF, "docente", "教师")))
_LOGIN = (
    "(student|your|university|campus)?(username|login)(id)?"
    "|(net|s|u|user|uni|university|campus|college|banner|empl|person|sis(user|login)?)id(number)?"
)
_ADDRESS = rf"(?!.*({_STAFF}))(.{{0,20}}({ADDRESS})|{_LOGIN})"
_NAME = (
    r"(recipients?|respondents?|students?|学生|\d*)"
    rf"((first|{NAMES})(and|e)?)?({NAMES})(of(the)?student)?"
)
_ASIDE = re.compile(r"[(（][^)）]*[)）]")


def addresses(sheet: Sheet, rows: pd.DataFrame) -> pd.Series | str:
    """Each sender's e-mail address or login, so that one who sends two forms is one person."""
    found = _columns(sheet, rows, _ADDRESS)
    return found[0].str.lower() if found else ""


def candidates(sheet: Sheet, rows: pd.DataFrame) -> pd.Series | str:
    """Anything that tells who sat an exam, so that one who sat it twice is one person."""
    for header in ("id|candidate(id|name)?", _ADDRESS, _NAME):
        if found := _columns(sheet, rows, header):
            return reduce(lambda left, right: left + right, found).str.lower()
    return ""


def unsigned(texts: pd.Series, sheet: Sheet, rows: pd.DataFrame) -> pd.Series:
    """Comments without their own senders' names."""
    for names in _columns(sheet, rows, _NAME):
        masked = map(_without, names[texts.index], texts)
        texts = pd.Series(list(masked), texts.index, "str")
    return texts


def _without(name: str, text: str) -> str:
    if not (words := re.findall(r"[^\W\d_]{2,}", name)):
        return text
    # Chinese has no spaces, and `will` is not `Will`.
    word = "|".join(dict.fromkeys([*words, *map(str.title, words)]))
    whole = f"(?i:{re.escape(name)})" if len(words) > 1 else word
    return re.sub(rf"(?<![A-Za-z])(?:{whole}|{word})(?![A-Za-z])", STUDENT, text)


def _columns(sheet: Sheet, rows: pd.DataFrame, header: str) -> list[pd.Series]:
    """Students' differ within a class, while a teacher's or a clerk's stands on all its rows."""
    found, teacher = [], sheet.match(TEACHER)
    by = [*(rows[key] for key in KEY), *([sheet.cells[teacher].cat.codes] if teacher else [])]
    for name, cells in (*sheet.personal.items(), *sheet.cells.items()):
        wordings = (_ASIDE.sub("", text) for text in (name, sheet.worded(name)))
        is_named = any(re.fullmatch(header, asked_for(text)) for text in wordings)
        if is_named and name not in sheet.account.roles:
            texts = cells[rows.index].astype("str")
            texts = texts.mask(texts.str.lower().isin(ANONYMOUS), "")
            classes = texts[texts != ""].groupby(by).agg(["nunique", "size"])
            kinds, size = classes[classes["size"] > 1].to_numpy().T
            if 2 * (kinds > 1).sum() >= len(kinds) and size.sum() <= MOST_ROWS_EACH * kinds.sum():
                found.append(texts)
    return found
