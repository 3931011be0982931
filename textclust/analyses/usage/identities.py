"""Names are replaced by codes, so that a report can be passed on. Plain ids are kept."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import product
from zlib import crc32

import pandas as pd
from pandas.api.types import is_numeric_dtype

from textclust.codes import matching
from textclust.plan import Plan

_HASH = r"(?:(?:[0-9a-fA-F]{4,}-){4}|[0-9a-fA-F]{12})[0-9a-fA-F]+"
_WORD = re.compile(r"[^\W_]+")
SHARED_FORM = 0.2
SOMEBODY = "[a user]"


def id_kinds(plans: Iterable[Plan]) -> frozenset[str]:
    return frozenset(plan.detail(column) for plan in plans for column in plan.having("user"))


def shown_ids(users: pd.Index, kinds: Collection[str] = ()) -> pd.Index:
    """Replace names by codes. These follow the order given, which must not be by name."""
    hidden = ~_is_plain(users, set(kinds))
    prefix = "U"
    while users[~hidden].str.fullmatch(rf"{prefix}\d+", case=False).any():
        prefix += "U"
    numbers = hidden.cumsum().astype(str).str.zfill(len(str(hidden.sum())))
    return pd.Index((prefix + numbers).where(hidden, users.to_series(index=hidden.index)))


def inactive_among(class_list: pd.Index, users: pd.Index, left_out: Sequence[str]) -> pd.Index:
    """Find the people on a class list who are not users, in an order that tells nothing of names.

    A list that shares few ids with the log names people in another way, and gives nobody.
    """
    listed = class_list.tolist()
    found = matching(listed, users.tolist())
    if 2 * len(found) < min(len(users), len(class_list)):
        return users[:0]
    absent = set(listed) - set(found) - set(matching(listed, left_out))
    return pd.Index(sorted(absent, key=lambda name: crc32(name.encode())), dtype="str")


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


def without_names(plans: Iterable[Plan], users: Iterable[str]) -> None:
    """Take users' names, as of a file or a JSON key, out of the plans for `study.toml`."""
    everyone = frozenset(users)
    hidden, logins = hiding(everyone), {user.casefold() for user in everyone if not user.isdigit()}
    for plan in plans:
        plan.columns = {hidden(header): role for header, role in plan.columns.items()}
        plan.files = {
            title: facts
            for title, facts in plan.files.items()
            if hidden(title) == title and logins.isdisjoint(_WORD.findall(title.casefold()))
        }


def coded_profiles(
    profiles: pd.DataFrame, users: pd.Index, shown: pd.Index, skipped: Sequence[str]
) -> pd.DataFrame:
    """Replace names by codes in variables that name users, such as each student's tutor."""
    codes = {name: f"Skipped user {number}" for number, name in enumerate(skipped, 1)}
    codes |= {name: code for name, code in zip(users, shown, strict=True) if name != code}

    def coded(values: pd.Series) -> pd.Series:
        found = matching(values.dropna(), codes)
        return values.map(lambda value: codes[found[value]] if value in found else value)

    return profiles.apply(lambda values: values if is_numeric_dtype(values) else coded(values))


def _is_plain(users: pd.Index, kinds: set[str]) -> pd.Series:
    ids = pd.Series(users, dtype="str")
    is_id, is_number = kinds == {"id"}, ids.str.fullmatch(r"\d+")
    # A long number may be a phone's.
    is_short = ids.str.len() < (7 if "personal" in kinds else 9)
    plain = (is_short | is_id).where(is_number, ids.str.fullmatch(_HASH))
    if "personal" in kinds:
        return plain
    one_word = ids.str.fullmatch(r"[A-Za-z0-9_:-]+") & ~is_number
    # `s1024` and `user_17` share their form with many others; `jsmith2` does not.
    form = ids.str.replace(r"\d+", "0", regex=True)
    shared = form.map(form.value_counts(normalize=True)) >= SHARED_FORM
    has_digit = ids.str.contains(r"\d")
    numbered = has_digit & (shared | (form.str.len() <= 3))
    # Codes in letters alone have one length. Logins such as `jsmith` do not.
    even = ids[one_word & ~has_digit & ~plain].str.len().nunique() <= 1
    return plain | (one_word & (numbered | (even and is_id)))
