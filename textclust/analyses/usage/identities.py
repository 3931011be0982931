"""Names are replaced by codes, so that a report can be passed on. Plain ids are kept."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import product

import pandas as pd
from pandas.api.types import is_numeric_dtype

from textclust.codes import folded, matching

_NAME_HEADER = re.compile("name|naam|nom|mail|姓名|全名|用户名")
_PHONE_HEADER = re.compile("phone|mobile|msisdn|whatsapp|telefon|cellulare|手机|电话")
_ID_HEADER = re.compile("(id|code|number|matricola|学号)$")
_NUMBER = r"\d+|(?:(?:[0-9a-fA-F]{4,}-){4}|[0-9a-fA-F]{12})[0-9a-fA-F]+"
_WORD = re.compile(r"[^\W_]+")
SHARED_FORM = 0.2
SOMEBODY = "[a user]"


def shown_ids(users: pd.Index, headers: Sequence[str]) -> pd.Index:
    """Codes follow the order given, so that order must not be by name."""
    hidden = ~_is_plain(users, [folded(header) for header in headers])
    prefix = "U"
    while users[~hidden].str.fullmatch(rf"{prefix}\d+", case=False).any():
        prefix += "U"
    numbers = hidden.cumsum().astype(str).str.zfill(len(str(hidden.sum())))
    return pd.Index((prefix + numbers).where(hidden, users.to_series(index=hidden.index)))


def hiding(users: Iterable[str]) -> Callable[[str], str]:
    """Takes names out of other text, as in the event `User: Ann Lee` or the file `ann_lee.csv`.

    A single Latin word, such as `admin`, is too likely to mean something else.
    """
    names, longest = _run_together(frozenset(users))

    def hidden(text: str) -> str:
        words = list(_WORD.finditer(text))
        for at, length in product(range(len(words)), range(longest, 0, -1)):
            run = words[at : at + length]
            if "".join(word[0] for word in run).casefold() in names:
                return text[: run[0].start()] + SOMEBODY + hidden(text[run[-1].end() :])
        return text

    return hidden


@lru_cache(1)
def _run_together(users: frozenset[str]) -> tuple[set[str], int]:
    """Each name without spaces, also with the surname first, and the most words that any has."""
    worded = (user for user in users if not (user.isascii() and user.isalnum()))
    parted = [_WORD.findall(user.casefold()) for user in worded]
    names = {"".join(name[at:] + name[:at]) for name in parted for at in range(len(name))}
    return names, max(map(len, parted), default=0)


def coded_profiles(
    profiles: pd.DataFrame, users: pd.Index, shown: pd.Index, skipped: Sequence[str]
) -> pd.DataFrame:
    """A variable may name users too, such as each student's tutor."""
    codes = {name: f"Skipped user {number}" for number, name in enumerate(skipped, 1)}
    codes |= {name: code for name, code in zip(users, shown, strict=True) if name != code}

    def coded(values: pd.Series) -> pd.Series:
        found = matching(values.dropna(), codes)
        return values.map(lambda value: codes[found[value]] if value in found else value)

    return profiles.apply(lambda values: values if is_numeric_dtype(values) else coded(values))


def _is_plain(users: pd.Index, headers: Sequence[str]) -> pd.Series:
    ids = pd.Series(users, dtype="str")
    plain = ids.str.fullmatch(_NUMBER) & (not any(map(_PHONE_HEADER.search, headers)))
    if any(_NAME_HEADER.search(text) or _PHONE_HEADER.search(text) for text in headers):
        return plain
    one_word = ids.str.fullmatch(r"[A-Za-z0-9_:-]+")
    # `s1024` and `user_17` share their form with many others; `jsmith2` does not.
    form = ids.str.replace(r"\d+", "0", regex=True)
    shared = form.map(form.value_counts(normalize=True)) >= SHARED_FORM
    has_digit = ids.str.contains(r"\d")
    numbered = has_digit & (shared | (form.str.len() <= 3))
    # Codes in letters alone have one length. Logins such as `jsmith` do not.
    even = ids[one_word & ~has_digit & ~plain].str.len().nunique() <= 1
    return plain | (one_word & (numbered | (even and all(map(_ID_HEADER.search, headers)))))
