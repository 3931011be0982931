"""Where in the passages each keyword is used."""

from collections.abc import Mapping, Sequence

import pandas as pd

from textclust.text.tokens import Tokens

COLUMNS = ["passage", "keyword", "start", "end", "within"]


def find_mentions(
    passages: Sequence[Tokens], keywords: Mapping[str, Sequence[int]]
) -> pd.DataFrame:
    """A row per use, in the order of the text. `keywords` has the numbers that a key stands for.

    `start` and `end` count characters. `within` is true where a longer keyword holds the use.
    """
    beginnings = {key[:end] for key in keywords for end in range(1, len(key) + 1)}
    rows = []
    for number, tokens in enumerate(passages):
        words, covered = tokens.words, 0
        for first in [at for at, word in enumerate(words) if word.key in beginnings]:
            key, matches = "", []
            for last in range(first, len(words)):
                key += words[last].key
                if key not in beginnings:
                    break
                if key in keywords:
                    matches.append((last + 1, key))
            for end, key in reversed(matches):
                span, within = tokens.span(first, end), end <= covered
                rows += [(number, keyword, *span, within) for keyword in keywords[key]]
                covered = max(covered, end)
    return pd.DataFrame(rows, columns=COLUMNS).astype(
        dict.fromkeys(COLUMNS, int) | {"within": bool}
    )
