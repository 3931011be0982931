"""Names are replaced by codes, so that a report can be passed on. Plain ids are kept."""

import re
from collections.abc import Sequence

import pandas as pd

from textclust.codes import folded

_NAME_HEADER = re.compile("name|nom|mail|姓名|全名|用户名")
_ID_HEADER = re.compile("(id|code|number|matricola|学号)$")
_NUMBER = r"\d+|(?:(?:[0-9a-fA-F]{4,}-){4}|[0-9a-fA-F]{12})[0-9a-fA-F]+"
SHARED_FORM = 0.2


def shown_ids(users: pd.Index, headers: Sequence[str]) -> pd.Index:
    """Codes follow the order given, so that order must not be by name."""
    hidden = ~_is_plain(users, [folded(header) for header in headers])
    prefix = "U"
    while users[~hidden].str.fullmatch(rf"{prefix}\d+", case=False).any():
        prefix += "U"
    numbers = hidden.cumsum().astype(str).str.zfill(len(str(hidden.sum())))
    return pd.Index((prefix + numbers).where(hidden, users.to_series(index=hidden.index)))


def _is_plain(users: pd.Index, headers: Sequence[str]) -> pd.Series:
    ids = pd.Series(users, dtype="str")
    plain = ids.str.fullmatch(_NUMBER)
    if any(map(_NAME_HEADER.search, headers)):
        return plain
    one_word = ids.str.fullmatch(r"[A-Za-z0-9_:-]+")
    # `s1024` and `user_17` share their form with many others; `jsmith2` does not.
    form = ids.str.replace(r"\d+", "0", regex=True)
    shared = form.map(form.value_counts(normalize=True)) >= SHARED_FORM
    numbered = ids.str.contains(r"\d") & (shared | (form.str.len() <= 3))
    return plain | (one_word & (numbered | all(map(_ID_HEADER.search, headers))))
